// In an atom-style variable, LAMMPS takes the per-atom choices of a ternary() for zero if its
// condition is the same for all atoms.
#pragma once

#include "lammps.h"

namespace gale {

// Rewrites each such condition as one of the same value that LAMMPS evaluates for each atom.
void correct_ternaries(LAMMPS_NS::LAMMPS *lmp);
// For `device stock`: gives those variables their own formulas back.
void restore_ternaries(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
