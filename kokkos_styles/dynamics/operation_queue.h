// Collects what the fixes do to the atoms, and does it in one pass over memory.
//
// The second half of one step, the first half of the next, the test for a rebuild and the update of
// the sites usually become a single kernel. At constant energy the pair sweep may do them instead.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/launch.h"
#include "interface/dynamics.h"
#include "potentials/leap.h"

namespace gale {

class OperationQueue {
 public:
  OperationQueue(Particles &atoms, SiteTable &table, Peers &peers)
      : atoms_(atoms), table_(table), peers_(peers) {}

  void push(const Operation &operation);
  // For a kernel that does the last operation itself, after a flush of the others. It must be one
  // that moves no atom.
  const Operation *last() const { return queued_.empty() ? nullptr : &queued_.back(); }
  void drop_last() { queued_.pop_back(); }
  // For when the atoms have been replaced or reordered.
  void clear() {
    queued_.clear();
    kinetic_.reset();
    sites_ = Sites::unfit;
    forces_ = Forces::touched;
  }

  void distrust_sites() { sites_ = Sites::unfit; }
  // For when the sites have been refreshed since.
  void trust_sites(const Box &box) {
    sites_ = Sites::fresh;
    placed_in_ = box.edges;
  }
  // For when something other than the queue, which must be empty, has written to the atoms.
  void note_changes(Columns changed);

  // `forces_spent` says that the forces are about to be computed anew, and need not be saved.
  void flush(bool forces_spent);
  std::array<double, 6> kinetic(const KineticSum &sum);
  bool moved_beyond(const Box &box, double distance, const std::function<void()> &meanwhile);
  Verdict open_verdict() const {
    return {testing_ ? last_failed_.span() : Span<std::int64_t>{}, open_test_};
  }
  // Flushes, and leaves the sites ready for the forces.
  void place_sites(const Box &box);

  // Between these two the forces are queued. The leap is empty unless the last step was a stride.
  Leap offer_leap(const Box &box);
  void note_forces(bool with_leap) { forces_ = with_leap ? Forces::leapt : Forces::new_made; }

 private:
  struct Extra {
    bool forces_spent = false;
    const KineticSum *sum = nullptr;
    std::optional<double> distance{};  // for the displacement test
    const Box *box = nullptr;          // given if the forces come next
  };
  void run(Extra extra);
  void launch_step(const Extra &extra);
  DisplacementTest new_test(std::optional<double> distance);

  std::optional<Stride> queued_stride() const;
  void land(Extra &extra);

  struct Kinetic {
    KineticSum of;
    std::array<double, 6> sums;
  };
  void follow_kinetic(const Operation &operation);

  enum class Sites : std::uint8_t { unfit, behind, fresh };  // `behind` in the positions alone

  Particles &atoms_;
  SiteTable &table_;
  Peers &peers_;
  Sites sites_ = Sites::unfit;
  Triangular placed_in_{};  // the box of the ghosts' sites
  std::vector<Operation> queued_;
  Reduction<6> sums_;
  std::optional<Kinetic> kinetic_;  // as it will be after the queued operations

  Pinned<std::int64_t> failed_{"tests for a rebuild"};
  Buffer<std::int64_t> last_failed_{"tests for a rebuild"};
  std::int64_t tests_ = 0, open_test_ = 0;
  bool testing_ = false;

  // `touched` once anything may have read or written the atoms since the forces were found.
  enum class Forces : std::uint8_t { touched, new_made, leapt };
  Forces forces_ = Forces::touched;
  std::optional<Stride> stride_;  // of the last step, and so of the leap
  std::optional<double> last_distance_, leap_distance_;
  std::int64_t leap_test_ = 0;
  Buffer<Vec3d> next_x_{"next positions"}, next_v_{"next velocities"};
};

}  // namespace gale
