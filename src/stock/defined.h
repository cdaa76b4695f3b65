// The fixes and computes that a script has defined. Each call of Modify's own functions for these
// frees the last one's list, over which a caller further up may still be looping.
#pragma once

#include <vector>

#include "modify.h"

namespace gale {

inline std::vector<LAMMPS_NS::Fix *> fixes_of(const LAMMPS_NS::Modify &modify) {
  return {modify.fix, modify.fix + modify.nfix};
}

inline std::vector<LAMMPS_NS::Compute *> computes_of(const LAMMPS_NS::Modify &modify) {
  return {modify.compute, modify.compute + modify.ncompute};
}

}  // namespace gale
