// What fix box/relax/gale tells a minimizer whose decisions the device takes.
#pragma once

#include <optional>

#include "interface/descent.h"
#include "lammps.h"

namespace gale {

// Once the minimization has been set up. Nothing, if the stock code has to relax this box.
std::optional<BoxRelaxation> box_relaxation_of(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
