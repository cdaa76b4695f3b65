// Where a pair style runs. The rules are fixed; nothing is timed.
#pragma once

#include <string>

#include "base/settings.h"
#include "lammps.h"
#include "pair/gale_pair.h"

namespace gale {

struct Placement {
  Device device = Device::stock;
  std::string reason;   // why not on the GPU, unless that was asked for
  std::string fault{};  // why the style could not get ready
};

// Collective.
Placement place(LAMMPS_NS::LAMMPS *lmp, GalePair &style);

}  // namespace gale
