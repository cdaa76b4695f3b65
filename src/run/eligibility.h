// Whether a run can stay on the device, and how much of the host its observers need.
#pragma once

#include <string>

#include "lammps.h"

namespace LAMMPS_NS {
class Compute;
class Fix;
}  // namespace LAMMPS_NS

namespace gale {

// The first thing that keeps the run on the host, in the words of the log line, or nothing.
std::string obstacle_to_residence(LAMMPS_NS::LAMMPS *lmp);
// The same for the ranks, the atoms and the force field alone.
std::string obstacle_in_system(LAMMPS_NS::LAMMPS *lmp);

// Whether no other term gives forces, and no fix acts between the move and the forces' return.
bool pair_acts_alone(LAMMPS_NS::LAMMPS *lmp);

// Whether a temperature, or a pressure with its temperature, is found without the host's atoms.
bool works_on_device(LAMMPS_NS::Compute *compute);

// Each of these is true unless all the styles involved are known to be harmless.
bool thermo_needs_atoms(LAMMPS_NS::LAMMPS *lmp);
bool observers_need_ghosts(LAMMPS_NS::LAMMPS *lmp);
bool may_change_atoms(const LAMMPS_NS::Fix *fix);

}  // namespace gale
