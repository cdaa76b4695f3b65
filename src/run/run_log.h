// The plan and the precision of a run or a minimization, and what the log says of them.
#pragma once

#include <string>

#include "lammps.h"
#include "resident/residence.h"

namespace gale {

// Stock's lines on the screen, ahead of a set-up.
void print_heading(LAMMPS_NS::LAMMPS *lmp, const std::string &what, bool in_full);

// Makes the plan of a run that has no pair style to call for that. A second call does nothing.
void set_up_without_pair(LAMMPS_NS::LAMMPS *lmp);

// For steps that have had no set-up, so that anything may have happened since the last.
void resume_run(LAMMPS_NS::LAMMPS *lmp);

// GALE's loops call this before each evaluation of the host's forces. It measures the precision if
// that is due, and at set-up prints the run's lines.
void before_host_forces(LAMMPS_NS::LAMMPS *lmp);

// These measure it at a resident run's set-up, if that is due. The first leaves the device without
// forces, and the second gives it the host's.
void choose_precision(LAMMPS_NS::LAMMPS *lmp, Residence &residence);
void choose_precision_after_forces(LAMMPS_NS::LAMMPS *lmp, Residence &residence);

// Prints the run's lines, unless it has them already.
void announce(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
