// The lines that close a resident run.
#pragma once

#include "base/traffic.h"
#include "lammps.h"

namespace gale {

// Collective.
void log_summary(LAMMPS_NS::LAMMPS *lmp, Traffic traffic, int engines);

}  // namespace gale
