// A field that turns an axis of each ellipsoid, with the energy -h (u . n)^2.
#pragma once

#include "formulas/body_axis.h"
#include "formulas/per_atom.h"
#include "interface/action.h"

namespace gale {

// The sums are the energy and the torque.
struct AlignAxes : Action {
  static constexpr const char *label = "gale::align_axes";
  static constexpr Columns writes = column::torque;
  static constexpr int sums = 4;
  BodyAxis axis;
  PerAtom strength;
  PerAtomVector direction;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    add(atoms.shape[i], atoms.orientation[i], i, atoms.torque[i], share);
  }

  GALE_INLINE void add(const Vec3d &shape, const Quaternion &orientation, int i, Vec3d &torque,
                       double *totals) const {
    const int chosen = axis.of(shape);
    const Vec3d n = direction(i);
    if (chosen < 0 || dot(n, n) == 0) return;
    const Vec3d u = Rotation(orientation).axis(chosen);
    const double pull = strength(i) * dot(u, n) / dot(n, n);
    const Vec3d turning = cross(u, n) * (2 * pull);
    torque += turning;
    totals[0] -= pull * dot(u, n);
    put(totals + 1, vector_at(totals + 1) + turning);
  }
};

}  // namespace gale
