// Atoms in the flow of a deforming box.
#pragma once

#include "interface/action.h"

namespace gale {

// A step of the positions under the SLLOD equations that can be run backwards: the flow's parts act
// for half a step, the atom drifts, and they act again in the opposite order.
struct DriftInFlow : Action {
  static constexpr const char *label = "gale::drift_in_flow";
  static constexpr Columns writes = column::x | column::v;
  int moved_bit;
  int lab_bit;  // the group whose velocities hold the flow
  double dt;
  Triangular gradient;
  Vec3d stretch;    // along each axis, in half a step
  Vec3d curvature;  // of p-SLLOD: the squares of the gradient's diagonal
  // The box stretches about its center, and shears about its low corner, which the step moves.
  Vec3d center, corner, next_corner;
  Vec3d corner_velocity;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    Vec3d x = atoms.x[i];
    Vec3d u = atoms.v[i];
    const bool in_lab = (atoms.mask[i] & lab_bit) != 0;
    if (in_lab) u = u - (gradient * (x - corner) + corner_velocity);
    if ((atoms.mask[i] & moved_bit) != 0) {
      lead_in(x, u);
      x = mad(u, dt, x);
      lead_out(x, u);
    }
    if (in_lab) {
      const Triangular &g = gradient;
      u += componentwise(Vec3d{g.xx, g.yy, g.zz}, x - center) +
           Triangular{0, 0, 0, g.yz, g.xz, g.xy} * (x - next_corner);
    }
    atoms.x[i] = x;
    atoms.v[i] = u;
  }

 private:
  GALE_INLINE double along_x(const Vec3d &r) const { return gradient.xy * r.y + gradient.xz * r.z; }
  GALE_INLINE double along_y(const Vec3d &r) const { return gradient.yz * r.z; }
  GALE_INLINE void stretch_both(Vec3d &x, Vec3d &u) const {
    x = center + componentwise(x - center, stretch);
    u = {u.x / stretch.x, u.y / stretch.y, u.z / stretch.z};
  }

  GALE_INLINE void lead_in(Vec3d &x, Vec3d &u) const {
    const double half = dt / 2;
    u.z -= half * curvature.z * x.z;
    u.y -= half * (along_y(u) + curvature.y * x.y);
    u.x -= half * (along_x(u) + curvature.x * x.x);
    x.y += half * along_y(x - corner);
    x.x += half * along_x(x - corner);
    stretch_both(x, u);
  }

  GALE_INLINE void lead_out(Vec3d &x, Vec3d &u) const {
    const double half = dt / 2;
    stretch_both(x, u);
    x.x += half * along_x(x - next_corner);
    x.y += half * along_y(x - next_corner);
    u.x -= half * (along_x(u) + curvature.x * x.x);
    u.y -= half * (along_y(u) + curvature.y * x.y);
    u.z -= half * curvature.z * x.z;
  }
};

// Takes the flow from the velocities, and keeps them for RestoreFlow, which so changes no bit.
struct RemoveFlow : Action {
  static constexpr const char *label = "gale::remove_flow";
  static constexpr Columns writes = column::v;
  Triangular gradient;
  Vec3d corner, corner_velocity;
  Vec3d *kept;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    kept[i] = atoms.v[i];
    atoms.v[i] = kept[i] - (gradient * (atoms.x[i] - corner) + corner_velocity);
  }
};

struct RestoreFlow : Action {
  static constexpr const char *label = "gale::restore_flow";
  static constexpr Columns writes = column::v;
  const Vec3d *kept;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    atoms.v[i] = kept[i];
  }
};

}  // namespace gale
