// Any region of core LAMMPS, as a list of parts. Those of a union or an intersection come just
// before it, so the whole is the last.
#pragma once

#include <cstdint>

#include "interface/region.h"

namespace gale {

// The rarer shapes, in a region's own frame. The arithmetic is LAMMPS's, since the planes of a
// lattice often lie just on a surface.
struct Solid {
  enum Kind : std::uint8_t { none, cone, ellipsoid, ellipse, prism };

  Kind kind = none;
  Vec3d origin{};  // a center, a corner, or the middle of a cone's lower end
  Vec3d radii{};   // of a cone, the lower and the upper one, and then the place of its upper end
  int axis = 0;
  Triangular to_fraction{};  // of a prism, whose untilted bounds are in its RegionShape
  Vec3d tilts{};             // xy, xz and yz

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

struct RegionPart {
  static constexpr int deepest = 30;
  enum Joining : std::uint8_t { first, either, both };

  RegionShape shape;  // also the motion and the side of a solid, and the side of a compound
  Solid solid{};
  int level = 0;            // of nesting
  Joining joining = first;  // with the parts of its compound that come before it
  bool is_compound = false;
  std::uint8_t open_faces = 0;  // a bit for each, in the order of the keyword
  bool is_open = false;

  // For walls. A compound that is seen from without is its dual, with every part turned inside out.
  bool inside_out = false;
  bool hides_inside = false;   // whether the compound that it is in counts as a union
  int start = 0, parent = -1;  // the indices of its first part, and of that compound

  // For a point in its own frame.
  GALE_INLINE bool encloses(const Vec3d &x) const {
    return solid.kind != Solid::none ? solid.encloses(x) : shape.encloses(x);
  }

  // The word has a bit for each level. As in LAMMPS, a part with an open face holds every point.
  GALE_INLINE std::uint32_t mark(std::uint32_t word, const Vec3d &x) const {
    const bool within =
        is_compound ? (word >> (level + 1) & 1) != 0 : encloses(shape.to_own_frame(x));
    const bool own = is_open || within == shape.interior;
    const bool held = (word >> level & 1) != 0;
    const bool now = joining == first ? own : joining == either ? held || own : held && own;
    return (word & ~(1U << level)) | (now ? 1U << level : 0);
  }
};

// Whether part k, by itself, holds the point.
GALE_INLINE bool part_holds(const RegionPart *parts, int k, const Vec3d &x) {
  std::uint32_t word = parts[k].joining == RegionPart::both ? ~0U : 0;
  for (int inner = parts[k].start; inner <= k; ++inner) word = parts[inner].mark(word, x);
  return (word >> parts[k].level & 1) != 0;
}

// Whether a point on the surface of part k is also on that of the whole.
GALE_INLINE bool is_exposed(const RegionPart *parts, int k, const Vec3d &x) {
  for (; parts[k].parent >= 0; k = parts[k].parent) {
    const int compound = parts[k].parent;
    for (int other = compound - 1; other >= parts[compound].start; other = parts[other].start - 1) {
      const RegionPart &part = parts[other];
      if (other == k || part.is_open) continue;
      if ((part_holds(parts, other, x) != part.inside_out) == part.hides_inside) return false;
    }
  }
  return true;
}

}  // namespace gale
