// The part of an atom's velocity that a thermostat leaves alone.
#pragma once

#include "interface/action.h"

namespace gale {

struct Bias {
  Vec3<bool> thermal_axes{true, true, true};
  // The flow is `constant`, plus `gradient` times the distance from `origin`, plus that of the bin.
  Vec3d constant{}, origin{};
  Triangular gradient{};
  const int *bin_of = nullptr;  // in the host's order; if null, each atom has a bin of its own
  const Vec3d *bin_flow = nullptr;
  RegionShape region{};  // outside it nothing is thermal

  GALE_INLINE Vec3d thermal_velocity(const AtomView &atoms, int i) const {
    const Vec3d x = atoms.x[i];
    if (!region.holds(atoms.x, i)) return {};
    Vec3d v = atoms.v[i] - (gradient * (x - origin) + constant);
    if (bin_flow != nullptr) {
      const int own = atoms.host_index(i);
      v = v - bin_flow[bin_of != nullptr ? bin_of[own] : own];
    }
    return {thermal_axes.x ? v.x : 0, thermal_axes.y ? v.y : 0, thermal_axes.z ? v.z : 0};
  }
};

}  // namespace gale
