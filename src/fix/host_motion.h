// Velocity Verlet on LAMMPS's own arrays. It sets the pace of an offloaded run, and stock's loops
// go through a pointer for each atom and turn one ellipsoid at a time.
#pragma once

#include "lammps.h"

namespace gale {

// Whether a GALE pair style finds the forces, for atoms that move_on_host() knows.
bool suits_host_motion(LAMMPS_NS::LAMMPS *lmp);

// A kick and then, unless `drift` is zero, a drift. Both are in the units of Operation::dt.
void move_on_host(LAMMPS_NS::LAMMPS *lmp, int group_bit, bool spin, double kick, double drift);

}  // namespace gale
