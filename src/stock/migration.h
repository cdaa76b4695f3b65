// Hands the host's atoms to the ranks in whose subdomains they lie, however far away those are.
#pragma once

#include <vector>

#include "interface/peers.h"
#include "lammps.h"

namespace gale {

// Takes each atom's home along, and returns those of the rank's new atoms, which it has sorted by
// them. The velocities, the ghosts and the atom map are lost. Collective.
std::vector<Home> migrate_atoms(LAMMPS_NS::LAMMPS *lmp, const std::vector<Home> &homes);

}  // namespace gale
