// The targets of thermostats and barostats, which go from one value to another in a run.
#pragma once

#include "update.h"

namespace gale {

inline double ramped(const LAMMPS_NS::Update &run, double start, double stop) {
  const auto done = static_cast<double>(run.ntimestep - run.beginstep);
  const double share = done != 0 ? done / static_cast<double>(run.endstep - run.beginstep) : 0;
  return start + share * (stop - start);
}

}  // namespace gale
