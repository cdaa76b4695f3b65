#pragma once

#include "lammps.h"

namespace gale {

// `gale info`. Collective.
void print_info(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
