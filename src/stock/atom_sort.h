#pragma once

#include "lammps.h"

namespace gale {

// Atom::sort, with the same result. Stock follows linked lists, and copies atom by atom around the
// cycles of its permutation, which misses the cache in every array. This counts the atoms into the
// same bins, and gathers an array at a time.
void sort_atoms(LAMMPS_NS::LAMMPS *lmp);

// Atom i becomes the one that was at `source[i]`, with all that fixes keep for it. There must be no
// ghosts.
void permute_atoms(LAMMPS_NS::LAMMPS *lmp, const int *source);

}  // namespace gale
