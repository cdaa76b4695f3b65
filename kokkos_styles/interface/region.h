// A region of space at one moment.
#pragma once

#include <cstdint>

#include "interface/vec3.h"

namespace gale {

struct RegionShape {
  enum Kind : std::uint8_t { everywhere, block, sphere, cylinder, plane, marked };

  Kind kind = everywhere;
  bool interior = true;
  int axis = 0;      // of a cylinder
  Vec3d lo{}, hi{};  // of a block; along `axis`, the ends of a cylinder
  Vec3d center{};    // of a sphere; a point on a cylinder's axis, or on a plane
  Vec3d normal{};
  double radius = 0;

  // The region has been turned about an axis through `pivot`, and then moved.
  bool turned = false;
  Vec3d pivot{}, turning_axis{}, displacement{};
  double cosine = 1, sine = 0;

  // Of a region of any other shape: in the lowest bit, whether each of the device's atoms is in it.
  const std::uint32_t *marks = nullptr;

  GALE_INLINE bool holds(const Vec3d *x, int i) const {
    return kind == everywhere || (kind == marked ? (marks[i] & 1) != 0 : contains(x[i]));
  }

  GALE_INLINE bool contains(const Vec3d &x) const {
    return kind == everywhere || encloses(to_own_frame(x)) == interior;
  }

  GALE_INLINE Vec3d to_own_frame(const Vec3d &x) const {
    return turned ? pivot + turn(x - displacement - pivot, -sine) : x - displacement;
  }

  // Rodrigues' formula.
  GALE_INLINE Vec3d turn(const Vec3d &v, double by_sine) const {
    const Vec3d along = turning_axis * dot(v, turning_axis);
    return along + (v - along) * cosine + cross(turning_axis, v) * by_sine;
  }

  // From a cylinder's axis.
  GALE_INLINE Vec3d radial(const Vec3d &x) const {
    const Vec3d d = x - center;
    return {axis == 0 ? 0 : d.x, axis == 1 ? 0 : d.y, axis == 2 ? 0 : d.z};
  }

  // For a point in the region's own frame. The surface counts as inside.
  GALE_INLINE bool encloses(const Vec3d &x) const {
    const auto between = [&](int k) { return x[k] >= lo[k] && x[k] <= hi[k]; };
    const auto within = [&](const Vec3d &d) { return std::sqrt(dot(d, d)) <= radius; };
    switch (kind) {
      case block: return between(0) && between(1) && between(2);
      case sphere: return within(x - center);
      case cylinder: return within(radial(x)) && between(axis);
      default: return dot(x - center, normal) >= 0;
    }
  }
};

}  // namespace gale
