// min_style cg/gale: iterates on the device when it can, and is stock cg when it cannot.
#pragma once

#include "lammps.h"

namespace gale {

void register_cg(LAMMPS_NS::LAMMPS *lmp);
// Replaces the default minimizer, which exists before any plugin is loaded.
void take_over_cg(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
