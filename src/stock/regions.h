// LAMMPS's regions in the engine's terms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formulas/region_parts.h"
#include "region.h"

namespace gale {

// True also for no region at all.
bool device_knows(const LAMMPS_NS::Region *region);
// Whether a RegionShape holds it whole.
bool is_plain(const LAMMPS_NS::Region *region);

// As DeviceStyle::host_only() puts it.
inline std::string why_not_on_device(const LAMMPS_NS::Region *region) {
  return device_knows(region)
             ? ""
             : std::string("with the region ") + region->id + " (" + region->style + ")";
}

// These two take a moving or changing region as its last prematch() has left it. The first is for
// a plain one, and null is all of space.
RegionShape plain_shape(const LAMMPS_NS::Region *region);
std::vector<RegionPart> parts_of(const LAMMPS_NS::Region &region);

// As DeviceStyle::inputs() has it.
inline std::vector<std::string> reference_to(const LAMMPS_NS::Region *region) {
  if (region == nullptr) return {};
  return {"region", region->id};
}

// The variables that it evaluates, each as v_name, or nothing if these are not known.
std::optional<std::vector<std::string>> region_inputs(const LAMMPS_NS::Region &region);

}  // namespace gale
