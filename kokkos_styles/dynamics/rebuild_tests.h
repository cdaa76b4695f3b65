// The tests for a rebuild, whose verdicts stay on the device until a kernel tells the host.
#pragma once

#include <optional>

#include "potentials/potential.h"

namespace gale {

class RebuildTests {
 public:
  explicit RebuildTests(Workspace &work) : work_(work) { failed_.zeroed(2); }

  // For a kernel that leaves the atoms where the next forces will find them.
  DisplacementTest make(double distance) {
    forget();
    made_ = distance;
    return of_word(word_, distance);
  }
  // For one that begins the next step while the last verdict is still read. It counts after land().
  DisplacementTest make_ahead(std::optional<double> distance) const {
    return distance ? of_word(1 - word_, *distance) : DisplacementTest{};
  }
  void land(std::optional<double> distance) {
    forget();
    word_ = 1 - word_;
    made_ = distance;
  }
  bool is_made(double distance) const { return made_ == distance; }
  // For when the atoms have moved since.
  void forget() {
    if (std::exchange(made_, std::nullopt)) clear_word();
  }

  // For kernels that make a test of another kind. open() must follow.
  int *word() {
    forget();
    return failed_.data() + word_;
  }

  // From here on the sweeps sit out if the test has failed, and the first tells the host.
  void open() {
    work_.verdict = {{failed_.data() + word_, 1}, signal_.expect()};
    made_.reset();
  }
  // For when no such sweep comes next.
  void tell() {
    if (work_.verdict.for_host) launch("gale::tell_verdict", 1, work_.verdict);
    work_.verdict.for_host = {};
  }
  // For kernels that are to run whatever the verdict.
  void stand_aside() {
    tell();
    work_.verdict = {};
  }
  // On any engine. What a leap has found in the meantime is then void.
  bool has_failed() {
    stand_aside();
    const bool failed = work_.peers.any(signal_.hear() == Verdict::rebuild);
    if (failed) failed_.zeroed(2);
    return failed;
  }

 private:
  void clear_word() { runtime::zero(failed_.data() + word_, sizeof(int)); }
  DisplacementTest of_word(int word, double distance) const {
    return {work_.atoms.listed.view(), distance, {failed_.data() + word, 1}};
  }

  Workspace &work_;
  Buffer<int> failed_{"tests for a rebuild"};
  int word_ = 0;
  std::optional<double> made_;  // the distance of a test that has not been opened
  Signal signal_;
};

}  // namespace gale
