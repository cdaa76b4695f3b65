// The sums behind the global computes.
#pragma once

#include "formulas/atom_value.h"
#include "formulas/body_axis.h"
#include "interface/math.h"

namespace gale {

// The first moment of the mass, and the mass.
struct WeighedPositions : Action {
  static constexpr const char *label = "gale::weighed_positions";
  static constexpr int sums = 4;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    put(share, atoms.unwrapped(i) * atoms.mass[i]);
    share[3] = atoms.mass[i];
  }
};

// The dipole moment about the origin and the charge, and the first moment of the weight and that
// weight.
struct DipoleMoment : Action {
  static constexpr const char *label = "gale::dipole_moment";
  static constexpr int sums = 8;
  bool by_mass;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d x = atoms.unwrapped(i);
    share[3] = atoms.charge != nullptr ? atoms.charge[i] : 0;
    put(share, x * share[3] + (atoms.dipole != nullptr ? atoms.dipole[i].moment : Vec3d{}));
    share[7] = by_mass ? atoms.mass[i] : 1;
    put(share + 4, x * share[7]);
  }
};

// Adds to a tensor: xx, yy, zz, xy, xz, yz.
GALE_INLINE void add_dyad(double *tensor, const Vec3d &v, double weight) {
  const double dyad[6] = {v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
  for (int k = 0; k < 6; ++k) tensor[k] += weight * dyad[k];
}

// The second moments of the mass.
struct Gyration : Action {
  static constexpr const char *label = "gale::gyration";
  static constexpr int sums = 6;
  Vec3d center;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    add_dyad(share, atoms.unwrapped(i) - center, atoms.mass[i]);
  }
};

struct TorqueAbout : Action {
  static constexpr const char *label = "gale::torque_about";
  static constexpr int sums = 3;
  Vec3d center;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    put(share, cross(atoms.unwrapped(i) - center, atoms.f[i]));
  }
};

// The squares along each axis, and the count.
struct SquaredDisplacement : Action {
  static constexpr const char *label = "gale::squared_displacement";
  static constexpr int sums = 4;
  Vec3d *reference;  // in the host's order
  Vec3d center;
  int averaged;  // if positive, the positions of which the reference is the mean; this one joins

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d x = atoms.unwrapped(i) - center;
    Vec3d &from = reference[atoms.host_index(i)];
    if (averaged > 0) from = (from * averaged + x) * (1.0 / (averaged + 1));
    put(share, componentwise(x - from, x - from));
    share[3] = 1;
  }
};

struct VelocityCorrelation : Action {
  static constexpr const char *label = "gale::velocity_correlation";
  static constexpr int sums = 3;
  const Vec3d *reference;  // in the host's order

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    put(share, componentwise(atoms.v[i], reference[atoms.host_index(i)]));
  }
};

// The energy times the velocity, and the stress times the velocity.
struct HeatFlux : Action {
  static constexpr const char *label = "gale::heat_flux";
  static constexpr int sums = 6;
  AtomValue kinetic, potential, stress;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d v = atoms.v[i];
    double s[6];
    for (int k = 0; k < 6; ++k) s[k] = stress.at(atoms, i, k);
    put(share, v * (kinetic(atoms, i) + potential(atoms, i)));
    put(share + 3,
        {dot({s[0], s[3], s[4]}, v), dot({s[3], s[1], s[5]}, v), dot({s[4], s[5], s[2]}, v)});
  }
};

// What is taken of a value before it is summed or compared.
enum class Taken : std::uint8_t { itself, square, magnitude };

GALE_INLINE double take(Taken what, double value) {
  return what == Taken::itself ? value : what == Taken::square ? value * value : std::abs(value);
}

// The last sum is the count.
struct SumOfValues : Action {
  static constexpr const char *label = "gale::sum_of_values";
  static constexpr int sums = AtomValues::most + 1;
  AtomValues values;
  Taken taken;
  int only;  // the host's index of the one atom that counts, or -1 for all

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    if (only >= 0 && atoms.host_index(i) != only) return;
    for (int k = 0; k < AtomValues::most; ++k) {
      if (k < values.count) share[k] = take(taken, values.value[k](atoms, i));
    }
    share[AtomValues::most] = 1;
  }
};

// Passes over what is not a number, as a comparison on the host does.
struct LargestValues : Action {
  static constexpr const char *label = "gale::largest_values";
  static constexpr int sums = AtomValues::most;
  static constexpr bool maxima = true;
  AtomValues values;
  Taken taken;
  double sign;  // -1 finds the smallest, negated

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    for (int k = 0; k < AtomValues::most; ++k) {
      if (k < values.count)
        share[k] = larger(sign * take(taken, values.value[k](atoms, i)), share[k]);
    }
  }
};

// The host's index of the first atom that has a value, plus `offset` and negated.
struct FirstWithValue : Action {
  static constexpr const char *label = "gale::first_with_value";
  static constexpr int sums = 1;
  static constexpr bool maxima = true;
  AtomValue value;
  double sought;
  double offset;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    if (value(atoms, i) == sought) share[0] = -(offset + atoms.host_index(i));
  }
};

struct ValueOfAtom : Action {
  static constexpr const char *label = "gale::value_of_atom";
  static constexpr int sums = 1;
  AtomValue value;
  int id;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    if (atoms.tag[i] == id) share[0] = value(atoms, i);
  }
};

// The dyads of the ellipsoids' axes, whose trace is their number.
struct AxisDyads : Action {
  static constexpr const char *label = "gale::axis_dyads";
  static constexpr int sums = 6;
  BodyAxis axis;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    add(atoms.shape[i], atoms.orientation[i], share);
  }

  GALE_INLINE void add(const Vec3d &shape, const Quaternion &orientation, double *tensor) const {
    const int chosen = axis.of(shape);
    if (chosen < 0) return;
    Vec3d u = Rotation(orientation).axis(chosen);
    if (axis.planar) u.z = 0;
    if (dot(u, u) != 0) add_dyad(tensor, u, 1 / dot(u, u));
  }
};

}  // namespace gale
