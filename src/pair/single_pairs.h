#pragma once

#include "lammps.h"
#include "resident/pair_parts.h"

namespace gale {

// Whether an engine has the whole pair style, with no scales.
bool is_plain_sum_on_device(LAMMPS_NS::LAMMPS *lmp);
bool agrees_on_single_pairs(LAMMPS_NS::LAMMPS *lmp, const PairParts::Part &part);

// Whether the whole pair style runs on an engine, is a sum over pairs of terms of distance, and
// has a single() that gives those terms.
bool is_sum_of_single_pairs(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
