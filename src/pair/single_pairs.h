#pragma once

#include "lammps.h"

namespace gale {

// Whether the whole pair style runs on an engine, is a sum over pairs of terms of distance, and
// has a single() that gives those terms.
bool is_sum_of_single_pairs(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
