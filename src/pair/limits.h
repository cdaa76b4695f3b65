// Refuses a system that is beyond GALE's limits, before LAMMPS spends minutes and all memory on its
// ghosts. The engine holds to the same limits exactly; these are estimates, made to err low.
#pragma once

#include <utility>
#include <vector>

#include "base/settings.h"
#include "interface/system.h"
#include "pointers.h"

namespace gale {

// LAMMPS has no hook between finding the cutoffs and making the ghosts, so this follows
// Pair::init() through the pairs of types.
class SizeLimits : protected LAMMPS_NS::Pointers {
 public:
  using Pointers::Pointers;

  // Collective. `device` is where the style is to run.
  void begin(Device device);
  // Takes a result of init_one(), and returns it.
  double admit(int i, int j, double cutoff);

 private:
  void check_ghosts(double reach) const;
  void check_neighbors(int type, double reach) const;
  double share_within(double reach) const;

  bool armed_ = false, on_engine_ = false, counts_neighbors_ = false;
  Box box_{};
  Vec3d extent_{};                 // of the atoms, if an axis is open
  std::vector<double> atoms_;      // by type
  std::vector<double> neighbors_;  // of an atom of each type, from the pairs so far
  std::pair<int, int> last_pair_;
  double longest_ = 0, last_reach_ = 0, last_share_ = 0;
};

}  // namespace gale
