#pragma once

#include <string>
#include <vector>

#include "lammps.h"

namespace gale {

// `gale check [steps N] [repeat M]`. Collective.
void check(LAMMPS_NS::LAMMPS *lmp, const std::vector<std::string> &words);

}  // namespace gale
