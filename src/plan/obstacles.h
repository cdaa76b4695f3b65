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

// The fixes and computes that evaluate forces by themselves, and take differences of the results.
std::vector<std::string> differencing_styles(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
