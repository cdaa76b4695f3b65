// Collects what the fixes do to the atoms, and does it in one pass over memory.
//
// The second half of one step, the first half of the next and the test for a rebuild usually
// become a single kernel.
#pragma once

#include <array>
#include <vector>

#include "core/launch.h"
#include "dynamics/state.h"

namespace gale {

class OperationQueue {
 public:
  explicit OperationQueue(const StateArrays &state) : state_(state) {}

  int add_bath(const std::vector<double> &coupling, bool tally);
  const Buffer<Vec3d> &bath_forces(int slot) const { return baths_[slot].last_force; }

  void push(const Operation &operation);
  void clear() { queued_.clear(); }

  // `forces_spent` says that the forces are about to be computed anew, and need not be saved.
  void flush(bool forces_spent);
  std::array<double, 6> measure(const Measure &measure);
  bool moved_beyond(const Buffer<Vec3d> &listed, double distance);

 private:
  struct Bath {
    Buffer<double> coupling{"Langevin scales"};
    Buffer<Vec3d> last_force{"Langevin forces"};
    bool tally = false;
  };

  struct Extra {
    bool forces_spent = false;
    const Measure *measure = nullptr;
    const Buffer<Vec3d> *listed = nullptr;
    double distance = 0;
  };
  void run(const Extra &extra);

  StateArrays state_;
  std::vector<Operation> queued_;
  std::vector<Bath> baths_;
  Reduction<6> sums_;
  Flag moved_;
};

}  // namespace gale
