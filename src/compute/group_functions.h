// The values of xcm(), count(), x[7], fmax and their like, from the device's atoms.
#pragma once

#include "plan/measured_term.h"
#include "resident/system.h"

namespace gale {

// Waits for the device.
double measure_term(LAMMPS_NS::LAMMPS *lmp, ResidentSystem &system, Key key,
                    const MeasuredTerm &term);

}  // namespace gale
