#pragma once

#include "lammps.h"

namespace gale {

// Comm::borders, in less time on one rank. Every run ends with it, since a program may read the
// ghosts without a word to GALE. The atoms must be in box fractions if the box is triclinic.
void find_borders(LAMMPS_NS::LAMMPS *lmp);

// As if no atom were near a face.
void leave_borders_empty(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
