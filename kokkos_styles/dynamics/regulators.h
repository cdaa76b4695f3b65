// Keeps the regulators of interface/regulator.h, and works their regulations off in one kernel.
#pragma once

#include <map>
#include <vector>

#include "interface/regulator.h"
#include "potentials/potential.h"

namespace gale {

class DeviceRegulators {
 public:
  explicit DeviceRegulators(const Workspace &work) : work_(work) {}

  void set(const void *owner, const RegulatorState &state);
  // A measure comes with new `sums`, and the number of their results, unless the regulator has
  // followed the last ones. They are the trace and then the tensor, and have to stay until flush().
  void push(const Regulation &regulation, const ShareStore *sums = nullptr, int results = 0);
  // The kernel changes nothing if the word `halt` is set.
  void flush(Span<const int> halt = {});
  // The same where the host is not going to ask.
  void flush_quietly() { launch_pending(box_owner_ != nullptr && box_owner_ == owner_); }
  Regulator read(const void *owner);

  const void *last_owner() const { return owner_; }  // of the regulation that was pushed last
  const Findings *last_findings() const { return slots_.at(owner_).found; }  // its, on the device
  // On the device, while the host has not heard how the box has moved; else null.
  const Findings *with_new_box() const {
    return box_owner_ != nullptr ? slots_.at(box_owner_).found : nullptr;
  }

 private:
  struct Slot {
    Buffer<Regulator> own{"thermostats and barostats"};
    Pinned<Regulator> for_host{"thermostats and barostats"};
    const Findings *found = nullptr;  // within `own`
    Signal signal;
    bool told = false;  // whether the host's copy is current, or on its way
  };

  void descend();  // at once
  void launch_pending(bool tells, Span<const int> halt = {});

  const Workspace &work_;
  std::map<const void *, Slot> slots_;
  const void *owner_ = nullptr, *box_owner_ = nullptr;
  std::vector<Regulation> pending_;  // all of `owner_`; only the first may have new sums
  Partials kinetic_;
  int kinetic_results_ = 0;
  double energy_unit_ = 0;
  std::vector<Partials> virials_;
};

}  // namespace gale
