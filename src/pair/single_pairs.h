#pragma once

#include "lammps.h"
#include "resident/pair_parts.h"

namespace gale {

// Whether an engine has the whole pair style, with no scales.
bool is_plain_sum_on_device(LAMMPS_NS::LAMMPS *lmp);
bool agrees_on_single_pairs(LAMMPS_NS::LAMMPS *lmp, const PairParts::Part &part);

// Whether the whole pair style runs on an engine, and these parts of it are sums over pairs of
// terms of distance, with a single() that gives those terms.
bool is_sum_of_single_pairs(LAMMPS_NS::LAMMPS *lmp, const PairParts &parts);

// For a compute group/group: whether the atoms of its two groups have any types between which this
// style may act. Both are collective, and the second also allows for changes during a run.
bool acts_between_groups(const LAMMPS_NS::Pair &style, const LAMMPS_NS::Compute &compute,
                         LAMMPS_NS::LAMMPS *lmp);
bool may_act_between_groups(const LAMMPS_NS::Pair &style, const LAMMPS_NS::Compute &compute,
                            LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
