// Whether the forces of a few steps on the host's atoms have the same bits each time.
#pragma once

#include <functional>

#include "pair.h"

namespace gale {

// Returns how many of the repeats end otherwise than the first. `start` puts the atoms back, with
// their ghosts and lists. Collective.
int count_differing_runs(LAMMPS_NS::LAMMPS *lmp, int steps, int repeats,
                         const std::function<void()> &start);

}  // namespace gale
