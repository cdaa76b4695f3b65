// The bonded and k-space styles that need nothing but positions and labels on the host.
#pragma once

#include "lammps.h"

namespace gale {

// Whether any other is in use.
bool has_unknown_forces(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
