// Hands atoms to their ranks at a time when their forces are still needed.
#pragma once

#include "lammps.h"

namespace gale {

// Comm::exchange, which by itself leaves forces and torques behind.
void exchange_with_forces(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
