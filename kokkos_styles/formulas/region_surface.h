// Where a point is near the surface of one of a region's shapes.
#pragma once

#include "formulas/region_parts.h"
#include "interface/math.h"

namespace gale {

GALE_INLINE Vec3d unit_vector(int axis) {
  return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0};
}

GALE_INLINE double length_of(const Vec3d &v) { return std::sqrt(dot(v, v)); }

struct Contact {
  double distance = HUGE_VAL;
  Vec3d offset{};  // from the surface to the point

  static GALE_INLINE Contact at(const Vec3d &offset) { return {length_of(offset), offset}; }
  static GALE_INLINE Contact along(const Vec3d &normal, double height) {
    return {std::abs(height), normal * height};
  }
  GALE_INLINE Contact or_nearer(const Contact &other) const {
    return other.distance < distance ? other : *this;
  }
};

// It stays exact for a segment along an axis whose ends are at LAMMPS's INF.
GALE_INLINE Contact from_segment(const Vec3d &x, const Vec3d &a, const Vec3d &b) {
  const Vec3d edge = b - a;
  if (dot(x - a, edge) <= 0) return Contact::at(x - a);
  if (dot(x - b, edge) >= 0) return Contact::at(x - b);
  const double length = length_of(edge);
  const Vec3d direction{edge.x / length, edge.y / length, edge.z / length};
  return Contact::at(x - a - direction * dot(x - a, direction));
}

// The next two are seen from a point in their own frame. From within, each face is a contact
// of its own. From without there is one, the nearest point of any face, which may lie on an edge.

// A block or a prism. The faces are xlo, xhi, ylo, yhi, zlo and zhi.
struct Parallelepiped {
  static constexpr int faces = 6;
  Vec3d x, lo, hi, tilts;

  GALE_INLINE Contact from_within(int face) const {
    return Contact::along(inward(face), depth(face));
  }

  // Whether the plane of any face is that far ahead of the point, and so is the whole body.
  GALE_INLINE bool is_beyond(double reach) const {
    bool beyond = false;
    for (int face = 0; face < faces; ++face) beyond = beyond || depth(face) < -reach;
    return beyond;
  }

  GALE_INLINE Contact from_without(int face) const {
    const Vec3d foot = x - inward(face) * depth(face);
    const int axis = face / 2;
    const int across[2] = {(axis + 1) % 3, (axis + 2) % 3};
    bool on_face = true;
    Contact nearest;
    for (int side = 0; side < 4; ++side) {
      const int other = 2 * across[side / 2] + side % 2;
      on_face = on_face && dot(foot - anchor(other), inward(other)) >= 0;
      const int end = face % 2 << axis | side % 2 << across[side / 2];
      nearest =
          nearest.or_nearer(from_segment(x, corner(end), corner(end | 1 << across[1 - side / 2])));
    }
    return on_face ? from_within(face) : nearest;
  }

 private:
  // It has a bit for each axis along which it is at the upper end.
  GALE_INLINE Vec3d corner(int bits) const {
    const double j = bits >> 1 & 1;
    const double k = bits >> 2 & 1;
    return {((bits & 1) != 0 ? hi.x : lo.x) + j * tilts.x + k * tilts.y,
            (j != 0 ? hi.y : lo.y) + k * tilts.z, k != 0 ? hi.z : lo.z};
  }
  GALE_INLINE Vec3d anchor(int face) const { return corner(face % 2 == 0 ? 0 : 7); }
  GALE_INLINE double depth(int face) const { return dot(x - anchor(face), inward(face)); }

  GALE_INLINE Vec3d inward(int face) const {
    Vec3d normal = unit_vector(face / 2);
    if (face < 4 && tilts != Vec3d{}) {
      const Vec3d c{tilts.y, tilts.z, hi.z - lo.z};
      normal = face < 2 ? cross(Vec3d{tilts.x, hi.y - lo.y, 0}, c) : cross(c, unit_vector(0));
      const double length = length_of(normal);
      normal = {normal.x / length, normal.y / length, normal.z / length};
    }
    return face % 2 == 0 ? normal : -normal;
  }
};

// A cylinder or a cone. The faces are the lower end, the upper one, and the side.
struct Frustum {
  static constexpr int faces = 3;
  Vec3d radial;  // from the axis to the point
  int axis;
  double height, lo, hi, lower_radius, upper_radius;

  // A point on the axis has no nearest one on the side.
  GALE_INLINE Contact from_within(int face) const {
    if (face < 2) return Contact::along(unit_vector(axis), height - (face == 0 ? lo : hi));
    return radial != Vec3d{} ? from_without(face) : Contact{};
  }

  // In the half plane through the axis and the point, each face is a segment.
  GALE_INLINE Contact from_without(int face) const {
    const double r = length_of(radial);
    const Vec3d lower{face == 1 ? 0 : lower_radius, face == 1 ? hi : lo, 0};
    const Vec3d upper{face == 0 ? 0 : upper_radius, face == 0 ? lo : hi, 0};
    const Contact flat = from_segment({r, height, 0}, lower, upper);
    return {flat.distance,
            radial * (r > 0 ? flat.offset.x / r : 0) + unit_vector(axis) * flat.offset.y};
  }
};

// The very center has no nearest point.
GALE_INLINE Contact from_sphere(const Vec3d &x, double radius) {
  const double r = length_of(x);
  return r > 0 ? Contact::along(x * (1 / r), r - radius) : Contact{};
}

// The nearest point is x a^2 / (a^2 + t), by components, for the one t that puts it on the surface
// and on x's side of each axis. Newton's method for the inverse of its scaled length rises to that
// t from below. It counts from the pole of the shortest axis, close to which the root may lie.
GALE_INLINE Contact from_ellipsoid(Vec3d x, const Vec3d &a) {
  if (dot(x, x) == 0) return {};
  const double least = smaller(a.x, smaller(a.y, a.z));
  double &shortest = a.x == least ? x.x : a.y == least ? x.y : x.z;
  if (std::abs(shortest) < 1e-14 * least) shortest = 1e-14 * least;
  const Vec3d gap = componentwise(a, a) - Vec3d{1, 1, 1} * (least * least);
  const Vec3d ax = componentwise(a, x);
  double s = 0;
  for (int k = 0; k < 3; ++k) s = larger(s, std::abs(ax[k]) - gap[k]);
  Vec3d over{};
  for (int round = 0; round < 200; ++round) {
    over = {1 / (s + gap.x), 1 / (s + gap.y), 1 / (s + gap.z)};
    const Vec3d q = componentwise(ax, over);
    const double next = s + (length_of(q) - 1) * dot(q, q) / dot(componentwise(q, q), over);
    if (!(next > s)) break;
    s = next;
  }
  return Contact::at(componentwise(x, over) * (s - least * least));
}

// Calls `meet` for each contact of a point with a part that is no compound. Those beyond `reach`
// may be left out.
template <class Meet>
GALE_INLINE void for_each_contact(const RegionPart &part, const Vec3d &point, double reach,
                                  const Meet &meet) {
  const RegionShape &shape = part.shape;
  const Solid &solid = part.solid;
  const Vec3d x = shape.to_own_frame(point);
  const bool within = part.encloses(x);
  if (!part.is_open && within != (shape.interior != part.inside_out)) return;
  const auto report = [&](const Contact &own) {
    meet(Contact{own.distance, shape.turned ? shape.turn(own.offset, shape.sine) : own.offset});
  };
  const auto touch = [&](const auto &body) {
    Contact nearest;
    for (int face = 0; face < body.faces; ++face) {
      if ((part.open_faces >> face & 1) != 0) continue;
      if (within) report(body.from_within(face));
      if (!within) nearest = nearest.or_nearer(body.from_without(face));
    }
    if (!within) report(nearest);
  };
  const Vec3d d = x - solid.origin;
  if (shape.kind == RegionShape::block || solid.kind == Solid::prism) {
    const Parallelepiped body{x, shape.lo, shape.hi, solid.tilts};
    if (within || !body.is_beyond(reach)) touch(body);
  } else if (shape.kind == RegionShape::cylinder) {
    touch(Frustum{shape.radial(x), shape.axis, x[shape.axis], shape.lo.x, shape.hi.x, shape.radius,
                  shape.radius});
  } else if (solid.kind == Solid::cone) {
    touch(Frustum{d - unit_vector(solid.axis) * d[solid.axis], solid.axis, x[solid.axis],
                  solid.origin[solid.axis], solid.radii.z, solid.radii.x, solid.radii.y});
  } else if (shape.kind == RegionShape::plane) {
    report(Contact::along(shape.normal, dot(x - shape.center, shape.normal)));
  } else if (shape.kind == RegionShape::sphere) {
    report(from_sphere(x - shape.center, shape.radius));
  } else {
    const Vec3d &a = solid.radii;
    const bool flat = solid.kind == Solid::ellipse;
    report(from_ellipsoid({d.x, d.y, flat ? 0 : d.z}, {a.x, a.y, flat ? larger(a.x, a.y) : a.z}));
  }
}

}  // namespace gale
