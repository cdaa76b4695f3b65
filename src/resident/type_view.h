// Serves the sub-styles that the host computes with the atoms of their types alone, on one rank.
//
// The atoms keep their places in the host's arrays, and the others there are out of date meanwhile.
// After a rebuild the host makes ghosts and lists for these atoms alone. If something else has it
// make them for all, those serve until the next rebuild.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "resident/residence.h"

namespace gale {

// The atoms that such a visit would move, or nothing if all have to come.
std::optional<std::vector<int>> atoms_of_host_types(LAMMPS_NS::LAMMPS *lmp, const PairParts &parts);

class TypeView {
 public:
  explicit TypeView(LAMMPS_NS::LAMMPS *lmp) : lmp_(lmp) {}

  // Brings the atoms' positions and clears their forces. Returns false if all atoms have to come.
  // Per-atom `tallies` fall on ghosts too, and whoever reads them expects all the ghosts.
  bool fetch(Residence &residence, bool tallies, const std::string &cause);
  // Adds the forces on the atoms and their ghosts to the device's.
  void add_forces(Residence &residence);

 private:
  void choose(Residence &residence, std::optional<std::vector<int>> members);
  bool list_members_alone(Residence &residence, const PairParts &parts);
  void fetch_positions(Residence &residence);

  LAMMPS_NS::LAMMPS *lmp_;
  std::int64_t listing_ = -1;  // of the system, when the members were chosen
  std::optional<std::vector<int>> members_;
  std::vector<Vec3d> forces_;
};

}  // namespace gale
