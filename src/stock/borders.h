#pragma once

#include "lammps.h"

namespace gale {

// Comm::borders, in less time for a large system on one rank. The atoms must be in box fractions if
// the box is triclinic.
void find_borders(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
