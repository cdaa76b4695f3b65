// What the barostats on the device share.
#pragma once

#include "compute.h"
#include "fix.h"
#include "resident/operations.h"

namespace gale {

// Whether the pressure is that of the device's own sums, and nothing else moves the box. With no
// temperature, it has to be of the virial alone.
bool has_whole_pressure(LAMMPS_NS::LAMMPS *lmp, const LAMMPS_NS::Fix &barostat,
                        LAMMPS_NS::Compute &pressure, const LAMMPS_NS::Compute *temperature);

double volume_of(LAMMPS_NS::LAMMPS *lmp);  // an area in two dimensions
// What the kinetic energy and the virial along an axis add up to at this pressure.
double load_of(LAMMPS_NS::LAMMPS *lmp, double pressure);
// By a stock barostat's `pcouple`.
void couple_axes(LAMMPS_NS::LAMMPS *lmp, Regulation::Push &rule, int coupling, bool isotropic);
// From the present box. The fix has yet to say what it drives, about which point, and how long.
Regulation move_of(LAMMPS_NS::LAMMPS *lmp, ResidentSystem &system, Regulated &fix);

}  // namespace gale
