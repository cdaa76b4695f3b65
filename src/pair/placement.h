// Where a pair style runs. The rules are fixed; nothing is timed.
#pragma once

#include <functional>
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

// Both are collective. `uncovered` is as GalePair's, and the second also gets the style ready.
Placement choose_device(LAMMPS_NS::LAMMPS *lmp, const PairTraits &traits,
                        const std::function<std::string()> &uncovered);
Placement place(LAMMPS_NS::LAMMPS *lmp, GalePair &style);

// The back end of a style that has been placed on an engine, with the present settings.
Backend &module_for(LAMMPS_NS::LAMMPS *lmp, Device device);

}  // namespace gale
