// LAMMPS's regions in the engine's terms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "interface/region.h"
#include "region.h"

namespace gale {

// True also for no region at all.
bool device_knows(const LAMMPS_NS::Region *region);

// As DeviceStyle::host_only() puts it.
inline std::string why_not_on_device(const LAMMPS_NS::Region *region) {
  return device_knows(region)
             ? ""
             : std::string("with the region ") + region->id + " (" + region->style + ")";
}

// Null is all of space. `update` evaluates a moving or changing region's variables first, which
// stock code that has just called Region::prematch has done.
RegionShape present_shape(LAMMPS_NS::Region *region, bool update = true);

// The variables that it evaluates, each as v_name, or nothing if these are not known.
std::optional<std::vector<std::string>> region_inputs(const LAMMPS_NS::Region &region);

}  // namespace gale
