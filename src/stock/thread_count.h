#pragma once

#include <algorithm>
#include <cstdlib>

#include "comm.h"
#include "lammps.h"
#include "modify.h"

namespace gale {

// A LAMMPS that was built without OpenMP counts one thread, whatever the user has asked for.
inline int threads_of_this_rank(LAMMPS_NS::LAMMPS *lmp) {
  const char *asked = std::getenv("OMP_NUM_THREADS");
  const bool set_in_script = lmp->modify->get_fix_by_id("package_omp") != nullptr;
  if (lmp->comm->nthreads > 1 || set_in_script || asked == nullptr) return lmp->comm->nthreads;
  return std::max(1, static_cast<int>(std::strtol(asked, nullptr, 10)));
}

}  // namespace gale
