// Where a point is near the surface of a region.
#pragma once

#include "interface/math.h"
#include "interface/region.h"

namespace gale {

GALE_INLINE Vec3d unit_vector(int axis) {
  return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0};
}

GALE_INLINE double length_of(const Vec3d &v) { return std::sqrt(dot(v, v)); }

struct Contact {
  double distance;
  Vec3d away;  // the unit vector from the surface to the point; not defined at a distance of zero
};

// The surface as a point sees it that the region contains. From within, each face is a contact of
// its own. From without there is one, the nearest point, which may lie on an edge.
class RegionSurface {
 public:
  GALE_INLINE RegionSurface(const RegionShape &region, const Vec3d &x)
      : region_(region), x_(region.to_own_frame(x)) {}

  GALE_INLINE int contacts() const {
    if (!region_.interior) return 1;
    return region_.kind == RegionShape::block ? 6 : region_.kind == RegionShape::cylinder ? 3 : 1;
  }

  GALE_INLINE Contact contact(int k) const {
    const Contact own = region_.interior ? from_within(k) : from_without();
    return {own.distance, region_.turned ? region_.turn(own.away, region_.sine) : own.away};
  }

 private:
  GALE_INLINE Contact from_within(int k) const {
    switch (region_.kind) {
      case RegionShape::block: return flat_face(k / 2, k % 2 == 1);
      case RegionShape::sphere: return hollow(x_ - region_.center);
      case RegionShape::cylinder:
        return k == 0 ? hollow(region_.radial(x_)) : flat_face(region_.axis, k == 2);
      default: return {dot(x_ - region_.center, region_.normal), region_.normal};
    }
  }

  GALE_INLINE Contact flat_face(int axis, bool upper) const {
    return upper ? Contact{region_.hi[axis] - x_[axis], -unit_vector(axis)}
                 : Contact{x_[axis] - region_.lo[axis], unit_vector(axis)};
  }

  // The very center has no nearest point, and so no contact.
  GALE_INLINE Contact hollow(const Vec3d &from_center) const {
    const double r = length_of(from_center);
    return r > 0 ? Contact{region_.radius - r, from_center * (-1 / r)} : Contact{HUGE_VAL, {}};
  }

  GALE_INLINE Contact from_without() const {
    if (region_.kind == RegionShape::plane) {
      return {-dot(x_ - region_.center, region_.normal), -region_.normal};
    }
    const Vec3d gap =
        region_.kind == RegionShape::block ? Vec3d{beyond(0), beyond(1), beyond(2)}
        : region_.kind == RegionShape::sphere
            ? beyond_radius(x_ - region_.center)
            : beyond_radius(region_.radial(x_)) + unit_vector(region_.axis) * beyond(region_.axis);
    const double distance = length_of(gap);
    return {distance, gap * (1 / distance)};
  }

  GALE_INLINE double beyond(int axis) const {
    return x_[axis] - clamp(x_[axis], region_.lo[axis], region_.hi[axis]);
  }

  GALE_INLINE Vec3d beyond_radius(const Vec3d &from_center) const {
    const double r = length_of(from_center);
    return r > region_.radius ? from_center * (1 - region_.radius / r) : Vec3d{};
  }

  const RegionShape &region_;
  Vec3d x_;
};

}  // namespace gale
