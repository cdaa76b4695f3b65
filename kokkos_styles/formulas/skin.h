// How far an atom may go before the lists have to be rebuilt.
#pragma once

#include "interface/math.h"
#include "interface/system.h"

namespace gale {

// Half of what the box's own motion has left of the skin, by Neighbor::check_distance's measure.
GALE_INLINE double allowed_displacement(const Box &box, const Box &listed, double skin) {
  if (!(box.periodic != Vec3<bool>{})) return skin / 2;
  // Corners may tie, and then the last bit decides what stock counts. So this rounds as it does.
  const auto place = [](const Box &in, const Vec3d &s) {
    const Triangular &m = in.edges;
    return Vec3d{m.xx * s.x + m.xy * s.y + m.xz * s.z, m.yy * s.y + m.yz * s.z, m.zz * s.z} + in.lo;
  };
  const auto shift_of = [&](int corner) {
    const Vec3d s = Vec3<int>{corner & 1, corner >> 1 & 1, corner >> 2}.as<double>();
    const Vec3d d = place(box, s) - place(listed, s);
    return std::sqrt(d.x * d.x + d.y * d.y + d.z * d.z);
  };
  double first = shift_of(0);
  double second = box.triclinic ? 0 : shift_of(7);
  for (int corner = 1; box.triclinic && corner < 8; ++corner) {
    const double shift = shift_of(corner);
    (shift > first ? first : second) = shift > first ? shift : larger(shift, second);
  }
  return larger(skin - first - second, 0.0) / 2;
}

}  // namespace gale
