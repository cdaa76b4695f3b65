// A setting of a fix that an atom-style variable may give.
#pragma once

#include "interface/vec3.h"

namespace gale {

struct PerAtom {
  double of_all = 0;
  const double *of_each = nullptr;  // in the device's order

  GALE_INLINE double operator()(int i) const { return of_each != nullptr ? of_each[i] : of_all; }
};

struct PerAtomVector {
  PerAtom x, y, z;

  static PerAtomVector uniform(const Vec3d &v) { return {{v.x}, {v.y}, {v.z}}; }
  GALE_INLINE Vec3d operator()(int i) const { return {x(i), y(i), z(i)}; }
};

}  // namespace gale
