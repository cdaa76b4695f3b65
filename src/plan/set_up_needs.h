// What the setup() of the fixes and computes needs on the host. It always runs their stock code.
#pragma once

#include "plan/plan.h"

namespace gale {

// The host has all but the forces, the tallies and perhaps the ghosts at that time.
Visitor needs_of_set_up(LAMMPS_NS::LAMMPS *lmp, const StepPlan &plan);

// Of the output that follows, whichever dumps are due.
Fields needs_of_first_output(LAMMPS_NS::LAMMPS *lmp, const StepPlan &plan);

}  // namespace gale
