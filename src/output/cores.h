#pragma once

#include "lammps.h"

namespace gale {

// The cores that this rank may run on, divided by the ranks that may run on them too; at least one.
// Collective.
int cores_of_this_rank(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
