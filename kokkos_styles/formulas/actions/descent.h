// The sums that the minimizers go by.
#pragma once

#include "formulas/descent.h"
#include "formulas/periods.h"
#include "interface/action.h"

namespace gale {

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

struct FindExtreme : Action {
  static constexpr const char *label = "gale::find_extreme";
  static constexpr int sums = 1;
  static constexpr bool maxima = true;
  Extreme sought;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    share[0] = extreme_of(sought, atoms, i);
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

// The sums of SearchSums.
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
};

struct ProductsForRegulator : ForceProducts {
  static constexpr const char *label = "gale::products_for_regulator";
  static constexpr bool feeds_regulator = true;
};

// The sums of MotionSums.
struct MotionProducts : Action {
  static constexpr const char *label = "gale::motion_products";
  static constexpr int sums = 5;
  bool over_mass;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d f = atoms.f[i];
    const Vec3d v = atoms.v[i];
    put(share, {dot(f, f), dot(f, v), dot(v, v)});
    share[3] = eighth_powers(v);
    share[4] = eighth_powers(over_mass ? f * (1 / atoms.mass[i]) : f);
  }
};

struct MotionForRegulator : MotionProducts {
  static constexpr const char *label = "gale::motion_for_regulator";
  static constexpr bool feeds_regulator = true;
};

}  // namespace gale
