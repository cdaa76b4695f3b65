// The plan and the precision of a run or a minimization, and what the log says of them.
#pragma once

#include "lammps.h"
#include "resident/residence.h"

namespace gale {

// Makes the plan of a run that has no pair style to call for that. A second call does nothing.
void set_up_without_pair(LAMMPS_NS::LAMMPS *lmp);

// For steps that have had no set-up, so that anything may have happened since the last.
void resume_run(LAMMPS_NS::LAMMPS *lmp);

// GALE's loops call this before each evaluation of the host's forces. It measures the precision if
// that is due, and at set-up prints the run's lines.
void before_host_forces(LAMMPS_NS::LAMMPS *lmp);

// The same for a resident run's set-up, whose own forces are the host's and in double.
void finish_set_up(LAMMPS_NS::LAMMPS *lmp, Residence *residence);

}  // namespace gale
