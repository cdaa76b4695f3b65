// Finds the atoms in a region that a Selection cannot hold itself: one of the rarer shapes, or a
// union or an intersection. It takes a kernel for each of its parts.
#pragma once

#include <cstdint>

#include "interface/action.h"

namespace gale {

// The rarer shapes, in a region's own frame. The arithmetic is LAMMPS's, since the planes of a
// lattice often lie just on a surface.
struct Solid {
  enum Kind : std::uint8_t { none, cone, ellipsoid, ellipse, prism };

  Kind kind = none;
  Vec3d origin{};  // a center, a corner, or the middle of a cone's lower end
  Vec3d radii{};   // of a cone, the lower and the upper one, and then the place of its upper end
  int axis = 0;
  Triangular to_fraction{};

  GALE_INLINE bool encloses(const Vec3d &x) const {
    const Vec3d d = x - origin;
    const double a = radii.x;
    const double b = radii.y;
    const double c = radii.z;
    const auto square = [](const Vec3d &v) { return v.x * v.x + v.y * v.y + v.z * v.z; };
    const auto within = [](double fraction) { return fraction >= 0 && fraction <= 1; };
    if (kind == ellipsoid)
      return square({b * c * d.x, a * c * d.y, a * b * d.z}) <= a * a * b * b * c * c;
    if (kind == ellipse) return square({b * d.x, a * d.y, 0}) <= a * a * b * b;
    if (kind == cone) {
      const double r =
          std::sqrt(square({axis == 0 ? 0 : d.x, axis == 1 ? 0 : d.y, axis == 2 ? 0 : d.z}));
      return d[axis] >= 0 && x[axis] <= c && r <= a + d[axis] * (b - a) / (c - origin[axis]);
    }
    const Triangular &m = to_fraction;
    return within(m.xx * d.x + m.xy * d.y + m.xz * d.z) && within(m.yy * d.y + m.yz * d.z) &&
           within(m.zz * d.z);
  }
};

// Each atom has a word of marks, with a bit for each level of nesting. The lowest is the answer.
struct MarkPart : Action {
  static constexpr const char *label = "gale::mark_part";
  static constexpr int deepest = 30;
  enum Joining : std::uint8_t { first, either, both };

  std::uint32_t *marks;  // in the device's order
  int level;
  Joining joining;
  RegionShape shape;  // also the motion and the side of a solid, and the side of a compound
  Solid solid{};
  bool is_compound = false;  // whose parts have been joined at the next level

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const std::uint32_t word = marks[i];
    const bool held = (word >> level & 1) != 0;
    bool inside = false;
    if (is_compound) {
      inside = ((word >> (level + 1) & 1) != 0) == shape.interior;
    } else if (solid.kind != Solid::none) {
      inside = solid.encloses(shape.to_own_frame(atoms.x[i])) == shape.interior;
    } else {
      inside = shape.contains(atoms.x[i]);
    }
    if (joining != first) inside = joining == either ? held || inside : held && inside;
    marks[i] = (word & ~(1U << level)) | (inside ? 1U << level : 0);
  }
};

}  // namespace gale
