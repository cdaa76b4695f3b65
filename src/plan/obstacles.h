// What offloads a run.
#pragma once

#include <string>
#include <vector>

#include "lammps.h"

namespace gale {

struct Obstacle {
  std::string reason;  // in the words of the log line
  std::string remedy{};
};

std::vector<Obstacle> obstacles_to_residence(LAMMPS_NS::LAMMPS *lmp);
// Those among the settings, the atoms and the pair style alone.
std::vector<Obstacle> obstacles_in_system(LAMMPS_NS::LAMMPS *lmp);

// Whether a fix takes differences of energies on some steps, between which a run can be resident.
bool has_monte_carlo(LAMMPS_NS::LAMMPS *lmp);
// The other fixes and computes that evaluate forces by themselves, and take differences.
std::vector<std::string> differencing_styles(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
