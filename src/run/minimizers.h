// min_style cg/gale, sd/gale, fire/gale and quickmin/gale: they iterate on the device when they
// can, and are the stock styles when they cannot.
#pragma once

#include "lammps.h"
#include "min.h"

namespace gale {

LAMMPS_NS::Min *make_cg(LAMMPS_NS::LAMMPS *lmp);
LAMMPS_NS::Min *make_sd(LAMMPS_NS::LAMMPS *lmp);
LAMMPS_NS::Min *make_fire(LAMMPS_NS::LAMMPS *lmp);
LAMMPS_NS::Min *make_quickmin(LAMMPS_NS::LAMMPS *lmp);

void register_minimizers(LAMMPS_NS::LAMMPS *lmp);
// Puts them under the stock names, and replaces a stock minimizer that already exists.
void take_over_minimizers(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
