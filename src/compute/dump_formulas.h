// Dumps whose atom-style variables the device evaluates.
#pragma once

#include "lammps.h"

namespace gale {

// The styles custom and cfg.
void take_over_dumps_with_variables(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
