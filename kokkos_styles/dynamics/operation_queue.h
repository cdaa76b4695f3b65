// Collects what the fixes do to the atoms, and does it in one pass over memory.
//
// The second half of one step, the first half of the next, the test for a rebuild and the update of
// the sites usually become a single kernel.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/launch.h"
#include "dynamics/state.h"
#include "neighbors/sites.h"

namespace gale {

class OperationQueue {
 public:
  OperationQueue(const StateArrays &state, SiteTable &table) : state_(state), table_(table) {}

  int add_bath(const std::vector<double> &coupling, bool tally);
  const Buffer<Vec3d> &bath_forces(int slot) const { return baths_[slot].last_force; }

  void push(const Operation &operation);
  // For when the atoms have been replaced or reordered.
  void clear() {
    queued_.clear();
    kinetic_.reset();
    sites_ = Sites::unfit;
  }

  // For when the sites have been refreshed since.
  void trust_sites() { sites_ = Sites::fresh; }

  // `forces_spent` says that the forces are about to be computed anew, and need not be saved.
  void flush(bool forces_spent);
  std::array<double, 6> measure(const Measure &measure);
  bool moved_beyond(const Box &box, const Buffer<Vec3d> &listed, double distance);
  // Flushes, and leaves the sites ready for the forces.
  void place_sites(const Box &box);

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
    const Box *box = nullptr;  // given if the forces come next
  };
  void run(const Extra &extra);

  struct Kinetic {
    Measure measure;
    std::array<double, 6> sums;
  };
  void follow_kinetic(const Operation &operation);

  enum class Sites : std::uint8_t { unfit, behind, fresh };  // `behind` in the positions alone

  StateArrays state_;
  SiteTable &table_;
  Sites sites_ = Sites::unfit;
  std::vector<Operation> queued_;
  std::vector<Bath> baths_;
  Reduction<6> sums_;
  std::optional<Kinetic> kinetic_;  // as it will be after the queued operations
  Flag moved_;
};

}  // namespace gale
