// The axes of an ellipsoid.
#pragma once

#include "interface/math.h"

namespace gale {

constexpr int all_axes = 7;  // a bit each

// Those about which three principal values are symmetric.
inline int symmetric_axes(const double *values) {
  int axes = 0;
  for (int k = 0; k < 3; ++k) axes |= values[(k + 1) % 3] == values[(k + 2) % 3] ? 1 << k : 0;
  return axes;
}

// The one that stands for a particle's direction.
struct BodyAxis {
  int named;  // negative to go by the shape
  bool planar;

  // Negative for none.
  GALE_INLINE int of(const Vec3d &shape) const {
    return shape.x == 0 ? -1 : named >= 0 ? named : distinct_axis(shape);
  }

 private:
  // The longest or the shortest, whichever is further in ratio from the third; none for a sphere.
  GALE_INLINE int distinct_axis(const Vec3d &s) const {
    if (planar) return s.x > s.y ? 0 : s.y > s.x ? 1 : -1;
    const int longest = s.x >= s.y && s.x >= s.z ? 0 : s.y >= s.z ? 1 : 2;
    const int shortest = s.x <= s.y && s.x <= s.z ? 0 : s.y <= s.z ? 1 : 2;
    if (longest == shortest) return -1;
    const double middle = s[3 - longest - shortest];
    return s[longest] * s[shortest] >= middle * middle ? longest : shortest;
  }
};

}  // namespace gale
