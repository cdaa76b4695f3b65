// The periodic images of a point.
#pragma once

#include "interface/system.h"

namespace gale {

struct Periods {
  Triangular edges, inverse;
  Vec3<bool> periodic;

  explicit Periods(const Box &box)
      : edges(box.edges), inverse(box.edges.inverse()), periodic(box.periodic) {}

  // The whole edges that come nearest to a distance.
  GALE_INLINE Vec3d crossings(const Vec3d &distance) const {
    const Vec3d s = inverse * distance;
    return {periodic.x ? std::rint(s.x) : 0, periodic.y ? std::rint(s.y) : 0,
            periodic.z ? std::rint(s.z) : 0};
  }

  GALE_INLINE Vec3d image_near(const Vec3d &x, const Vec3d &other) const {
    return x - edges * crossings(x - other);
  }
};

}  // namespace gale
