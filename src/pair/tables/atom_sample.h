// A few hundred of a rank's atoms with their neighbors, found without LAMMPS's ghosts and lists.
#pragma once

#include <vector>

#include "lammps.h"
#include "pair.h"
#include "stock/type_pairs.h"

namespace gale {

struct SampledAtom {
  int atom;
  std::vector<int> partners;  // the owned atoms clearly within the cutoffs, but for special ones
};

// Some are of each type.
std::vector<SampledAtom> sample_atoms(LAMMPS_NS::LAMMPS *lmp, const LAMMPS_NS::Pair &pair,
                                      const TypePairs &pairs);

}  // namespace gale
