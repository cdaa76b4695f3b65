// The steps of the minimizers.
#pragma once

#include "formulas/periods.h"
#include "interface/action.h"
#include "interface/math.h"

namespace gale {

GALE_INLINE double largest_component(const Vec3d &v) {
  return larger(std::abs(v.x), larger(std::abs(v.y), std::abs(v.z)));
}

// The largest square of an atom's force, and of a component of one.
struct LargestForces : Action {
  static constexpr const char *label = "gale::largest_forces";
  static constexpr int sums = 2;
  static constexpr bool maxima = true;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d f = atoms.f[i];
    share[0] = dot(f, f);
    share[1] = largest_component(componentwise(f, f));
  }
};

// The largest component of a search's direction.
struct LargestDirection : Action {
  static constexpr const char *label = "gale::largest_direction";
  static constexpr int sums = 1;
  static constexpr bool maxima = true;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    share[0] = largest_component(atoms.direction[i]);
  }
};

// An atom that has gone through a periodic face takes the start of its search along.
struct WrapStart : Action {
  static constexpr const char *label = "gale::wrap_start";
  static constexpr Columns writes = column::start;
  Periods periods;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    atoms.start[i] = periods.image_near(atoms.start[i], atoms.x[i]);
  }
};

// The force times itself, times the direction, and times the last force. Then the eighth powers of
// the components of the force and of the direction, whose roots are close bounds on the largest.
struct ForceProducts : Action {
  static constexpr const char *label = "gale::force_products";
  static constexpr int sums = 5;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d f = atoms.f[i];
    const Vec3d h = atoms.direction[i];
    put(share, {dot(f, f), dot(f, h), dot(f, atoms.last_force[i])});
    share[3] = eighth_powers(f);
    share[4] = eighth_powers(h);
  }

  static GALE_INLINE double eighth_powers(const Vec3d &v) {
    const Vec3d second = componentwise(v, v);
    const Vec3d fourth = componentwise(second, second);
    return dot(fourth, fourth);
  }
};

// The force times itself and times the velocity, and the velocity times itself.
struct FireProducts : Action {
  static constexpr const char *label = "gale::fire_products";
  static constexpr int sums = 3;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d f = atoms.f[i];
    const Vec3d v = atoms.v[i];
    put(share, {dot(f, f), dot(f, v), dot(v, v)});
  }
};

// The largest component of a velocity, and of a force over its mass.
struct FireExtremes : Action {
  static constexpr const char *label = "gale::fire_extremes";
  static constexpr int sums = 2;
  static constexpr bool maxima = true;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    share[0] = largest_component(atoms.v[i]);
    share[1] = largest_component(atoms.f[i]) / atoms.mass[i];
  }
};

// Takes back the motion of a time, and stops the atom.
struct FireHalt : Action {
  static constexpr const char *label = "gale::fire_halt";
  static constexpr Columns writes = column::x | column::v;
  double back;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    atoms.x[i] = mad(atoms.v[i], -back, atoms.x[i]);
    atoms.v[i] = {};
  }
};

// A kick, a turn of the velocity toward the force, a drift and another kick.
struct FireStep : Action {
  static constexpr const char *label = "gale::fire_step";
  static constexpr Columns writes = column::x | column::v;
  bool from_rest = false;
  double first_kick = 0;
  double keep = 1, toward_force = 0;
  double limit = HUGE_VAL;  // on each component of the turned velocity
  double drift = 0, second_kick = 0;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const Vec3d f = atoms.f[i];
    const double mass = atoms.mass[i];
    Vec3d v = mad(f, first_kick / mass, from_rest ? Vec3d{} : atoms.v[i]);
    v = mad(v, keep, f * toward_force);
    v = {clamp(v.x, -limit, limit), clamp(v.y, -limit, limit), clamp(v.z, -limit, limit)};
    atoms.x[i] = mad(v, drift, atoms.x[i]);
    atoms.v[i] = mad(f, second_kick / mass, v);
  }
};

}  // namespace gale
