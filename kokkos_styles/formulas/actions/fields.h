// Fields, springs and friction.
#pragma once

#include "formulas/per_atom.h"
#include "interface/action.h"
#include "interface/math.h"
#include "interface/tripwire.h"

namespace gale {

// The sums are the force, and the number of atoms.
struct TotalForce : Action {
  static constexpr const char *label = "gale::total_force";
  static constexpr int sums = 4;
  static constexpr bool feeds_next = true;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    put(share, atoms.f[i]);
    share[3] = 1;
  }
};

// After TotalForce.
struct AverageForce : Action {
  static constexpr const char *label = "gale::average_force";
  static constexpr Columns writes = column::f;
  Vec3d added;
  Vec3<bool> chosen;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const Vec3d f = atoms.f[i];
    const Vec3d each = vector_at(atoms.sums) * (1 / atoms.sums[3]) + added;
    atoms.f[i] = {chosen.x ? each.x : f.x, chosen.y ? each.y : f.y, chosen.z ? each.z : f.z};
  }
};

// The sums are, for each of two groups, the first moment of its mass and then that mass.
struct SpringEnds : Action {
  static constexpr const char *label = "gale::spring_ends";
  static constexpr int sums = 8;
  static constexpr bool feeds_next = true;
  int group_bit[2];

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    for (int end = 0; end < 2; ++end, share += 4) {
      if ((atoms.mask[i] & group_bit[end]) == 0) continue;
      put(share, atoms.unwrapped(i) * atoms.mass[i]);
      share[3] = atoms.mass[i];
    }
  }
};

struct PullEnds : Action {
  static constexpr const char *label = "gale::pull_ends";
  static constexpr Columns writes = column::f;
  int group_bit[2];
  Vec3d force_per_mass[2];

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    for (int end = 0; end < 2; ++end) {
      if ((atoms.mask[i] & group_bit[end]) != 0) atoms.f[i] += force_per_mass[end] * atoms.mass[i];
    }
  }
};

// After SpringEnds: a spring between the centers of two groups. A tether's second end is the
// origin.
struct PullTogether : Action {
  static constexpr const char *label = "gale::pull_together";
  static constexpr Columns writes = column::f;
  int group_bit[2];
  double mass[2];      // negative for that of the sums
  Vec3d offset, axes;  // the second is 1 for those along which it pulls
  double stiffness, rest_length;

  struct State {
    double per_mass[2], extension;
    Vec3d pull;  // on the first end
  };
  GALE_INLINE State state(const double *ends) const {
    const auto inverse = [&](int end) {
      const double total = mass[end] < 0 ? ends[4 * end + 3] : mass[end];
      return total > 0 ? 1 / total : 0;
    };
    const Vec3d apart = vector_at(ends + 4) * inverse(1) - vector_at(ends) * inverse(0);
    const Vec3d span = componentwise(apart + offset, axes);
    const double length = larger(std::sqrt(dot(span, span)), 1e-10);  // stock's least length
    const double extension = length - rest_length;
    return {{inverse(0), inverse(1)}, extension, span * (stiffness * extension / length)};
  }

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const State now = state(atoms.sums);
    PullEnds{{},
             {group_bit[0], group_bit[1]},
             {now.pull * now.per_mass[0], now.pull * -now.per_mass[1]}}(atoms, i, share);
  }
};

// A spring from each atom to a place of its own. The sum is the energy.
struct Tether : Action {
  static constexpr const char *label = "gale::tether";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 1;
  const Vec3d *anchors;  // in the host's order
  Vec3d axes;            // 1 for those along which it pulls
  PerAtom stiffness;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d back = anchors[atoms.host_index(i)] - atoms.unwrapped(i);
    const Vec3d pull = componentwise(axes * stiffness(i), back);
    atoms.f[i] += pull;
    share[0] = dot(pull, back) / 2;
  }
};

struct ViscousDrag : Action {
  static constexpr const char *label = "gale::viscous_drag";
  static constexpr Columns writes = column::f;
  const double *gamma;  // by type

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    atoms.f[i] += atoms.v[i] * -gamma[atoms.type[i]];
  }
};

// The sum is the energy, for which stock does not unwrap the positions.
struct Weight : Action {
  static constexpr const char *label = "gale::weight";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 1;
  Vec3d force_per_mass;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    atoms.f[i] += force_per_mass * atoms.mass[i];
    share[0] = -atoms.mass[i] * dot(force_per_mass, atoms.x[i]);
  }
};

// The sums are the first moment of the charge, the charge, and the energy of the dipoles.
struct ElectricField : Action {
  static constexpr const char *label = "gale::electric_field";
  static constexpr Columns writes = column::f | column::torque;
  static constexpr int sums = 5;
  Vec3d force_per_charge;
  bool on_charges, on_dipoles;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    if (on_charges) {
      atoms.f[i] += force_per_charge * atoms.charge[i];
      put(share, atoms.unwrapped(i) * atoms.charge[i]);
      share[3] = atoms.charge[i];
    }
    if (on_dipoles) {
      atoms.torque[i] += cross(atoms.dipole[i].moment, force_per_charge);
      share[4] = -dot(atoms.dipole[i].moment, force_per_charge);
    }
  }
};

// A field that differs from atom to atom, or whose energy does. The sums are that energy and the
// force.
struct LocalField : Action {
  static constexpr const char *label = "gale::local_field";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 4;
  PerAtomVector field;
  PerAtom potential, energy;
  double qe2f;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const double charge = qe2f * atoms.charge[i];
    const Vec3d force = field(i) * charge;
    atoms.f[i] += force;
    share[0] = charge * potential(i) + energy(i);
    put(share + 1, force);
  }
};

// Friction on fast atoms, interpolated in a table over their kinetic energy.
struct ElectronicStopping : Action {
  static constexpr const char *label = "gale::electronic_stopping";
  static constexpr Columns writes = column::f;
  const double *table;  // a row of ascending energies, then a row of forces for each type
  int entries, row_length;
  double least_energy, energy_per_mvv, dt;
  int least_neighbors;  // the runner, which has the list, leaves out atoms with fewer
  RegionShape region;   // an atom beyond the table is an error outside it too
  double *loss;         // by atom in the host's order, as is the next
  double *too_high;
  Tripwire beyond_table;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const double vv = dot(atoms.v[i], atoms.v[i]);
    const double energy = energy_per_mvv * atoms.mass[i] * vv;
    if (energy < least_energy || energy < table[0]) return;
    if (energy > table[entries - 1]) {
      if (beyond_table.trip()) too_high[atoms.host_index(i)] = energy;
      return;
    }
    if (!region.holds(atoms.x, i)) return;
    const double speed = std::sqrt(vv);
    const double friction = interpolate(table + std::int64_t{atoms.type[i]} * row_length, energy);
    atoms.f[i] += atoms.v[i] * (-friction / speed);
    loss[atoms.host_index(i)] += friction * speed * dt;
  }

  GALE_INLINE double interpolate(const double *row, double energy) const {
    int lo = 0;
    int hi = entries - 1;
    while (hi - lo > 1) {
      const int middle = (lo + hi) / 2;
      (table[middle] < energy ? lo : hi) = middle;
    }
    return row[lo] + (row[hi] - row[lo]) * (energy - table[lo]) / (table[hi] - table[lo]);
  }
};

// The sum of what each atom has lost since the last time.
struct TakeLosses : Action {
  static constexpr const char *label = "gale::take_losses";
  static constexpr int sums = 1;
  double *loss;

  GALE_INLINE void operator()(const AtomView & /*atoms*/, int i, double *share) const {
    share[0] = loss[i];
    loss[i] = 0;
  }
};

}  // namespace gale
