// When the device may take a minimizer's decisions, and go on before the host has heard them.
#pragma once

#include <vector>

#include "compute.h"
#include "lammps.h"

namespace gale {

// Whether one engine has all of this energy, in a system small enough for a wait to matter.
bool device_has_energy(LAMMPS_NS::LAMMPS *lmp, const LAMMPS_NS::Compute &energy);

// An evaluation that is begun ahead may belong to this step or to the next. These two say whether
// that makes no difference: to output, the timer and the fixes, and to what the computes want.
bool steps_are_quiet(LAMMPS_NS::LAMMPS *lmp);
bool tally_alike(LAMMPS_NS::LAMMPS *lmp, const std::vector<LAMMPS_NS::Compute *> &computes);

}  // namespace gale
