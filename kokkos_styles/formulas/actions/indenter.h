// A body that pushes atoms out with a force of K times the square of their depth in it.
#pragma once

#include <cstdint>

#include "formulas/region_surface.h"
#include "interface/action.h"
#include "interface/tripwire.h"

namespace gale {

// The sums are the energy, and the force on the indenter.
struct Indent : Action {
  static constexpr const char *label = "gale::indent";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 4;
  enum Shape : std::uint8_t { sphere, cylinder, cone, plane };

  Shape shape;
  int axis;
  double stiffness;
  double outward;  // 1 if atoms belong outside, or above a plane; otherwise -1
  Vec3d center;
  double radius;                     // at the lower end of a cone
  double upper_radius, half_height;  // of a cone
  Vec3<bool> periodic;
  Tripwire too_far;  // by an atom that LAMMPS would refuse to find the nearest image of

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    Vec3d d = atoms.x[i] - center;
    double depth = -outward * d[axis];
    Vec3d direction = unit_vector(axis);
    double r = 1;
    if (shape != plane) {
      if (shape == cylinder) d = across_axis(d);
      direction = nearest_image(d, atoms.edges);
      r = length_of(direction);
      depth = outward * (shape == cone ? depth_in_cone(direction) : radius - r);
    }
    if (depth <= 0) return;
    const Vec3d push = direction * (outward * stiffness * depth * depth / r);
    atoms.f[i] += push;
    share[0] = stiffness / 3 * depth * depth * depth;
    put(share + 1, -push);
  }

  GALE_INLINE Vec3d across_axis(const Vec3d &d) const { return d - unit_vector(axis) * d[axis]; }

  // Edge by edge, the last one first, as LAMMPS does it.
  GALE_INLINE Vec3d nearest_image(Vec3d d, const Triangular &edges) const {
    if (periodic.z) d = d - Vec3d{edges.xz, edges.yz, edges.zz} * periods(d.z, edges.zz);
    if (periodic.y) d = d - Vec3d{edges.xy, edges.yy, 0} * periods(d.y, edges.yy);
    if (periodic.x) d.x -= edges.xx * periods(d.x, edges.xx);
    return d;
  }

  GALE_INLINE double periods(double d, double period) const {
    if (std::fabs(d) <= period / 2) return 0;
    if (std::fabs(d) > 16 * period) too_far.trip();
    return std::copysign(larger(1.0, std::rint(std::fabs(d) / period)), d);
  }

  // The distance to the surface, negative outside. It is found in the plane through the axis and
  // the atom, where the cone is a trapezium.
  GALE_INLINE double depth_in_cone(const Vec3d &d) const {
    const double r = length_of(across_axis(d));
    const double below = d[axis] + half_height;
    const double above = d[axis] - half_height;
    const Vec3d point{r - radius, below, 0};
    const Vec3d slant{upper_radius - radius, 2 * half_height, 0};
    const double to_slant =
        length_of(point - slant * clamp(dot(point, slant) / dot(slant, slant), 0.0, 1.0));
    const double to_ends = smaller(length_of({larger(r - radius, 0.0), below, 0}),
                                   length_of({larger(r - upper_radius, 0.0), above, 0}));
    const bool within = below >= 0 && above <= 0 && point.x <= below * slant.x / slant.y;
    return within ? smaller(to_slant, smaller(below, -above)) : -smaller(to_slant, to_ends);
  }
};

}  // namespace gale
