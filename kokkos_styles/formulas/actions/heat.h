// Heat that is given to the atoms of a reservoir at constant momentum: Ikeshoji and Hafskjold,
// Mol. Phys. 81, 251 (1994). The correction to their positions is that of Wirnsberger, Frenkel and
// Dellago, J. Chem. Phys. 143, 124104 (2015).
#pragma once

#include "formulas/periods.h"
#include "interface/action.h"
#include "interface/math.h"
#include "interface/tripwire.h"

namespace gale {

struct Reservoir : Action {
  enum Sum : std::uint8_t { mass = 0, momentum = 1, twice_kinetic = 4, force = 5, power = 8 };

  RegionShape region;
  bool wraps;  // whether an atom counts where its image in the box is; only for a plain region
  Periods periods;
  Vec3d middle;  // of the box

  GALE_INLINE bool holds(const AtomView &atoms, int i) const {
    return wraps ? region.contains(periods.image_near(atoms.x[i], middle))
                 : region.holds(atoms.x, i);
  }
};

struct MeasureReservoir : Reservoir {
  static constexpr const char *label = "gale::measure_reservoir";
  static constexpr int sums = 9;
  static constexpr bool feeds_next = true;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    if (!holds(atoms, i)) return;
    const Vec3d v = atoms.v[i];
    const double m = share[mass] = atoms.mass[i];
    put(share + momentum, v * m);
    share[twice_kinetic] = m * dot(v, v);
    put(share + force, atoms.f[i]);
    share[power] = dot(atoms.f[i], v);
  }
};

// Energies are in units of mass times velocity squared.
struct Heating {
  double rate, dt;
  double fixed_mass;      // 0 for that of the sums
  double kinetic_factor;  // 1, but for the rounding of LAMMPS's units
  double most_ratio;

  struct State {
    double mass, thermal;  // the kinetic energy about the center of mass
    Vec3d flow;
    double ratio;  // of the new such energy to the old
  };
  GALE_INLINE State state(const double *sums) const {
    const double mass = fixed_mass > 0 ? fixed_mass : sums[Reservoir::mass];
    const Vec3d flow = vector_at(sums + Reservoir::momentum) * (1 / mass);
    const double thermal =
        (kinetic_factor * sums[Reservoir::twice_kinetic] - mass * dot(flow, flow)) / 2;
    return {mass, thermal, flow, 1 + rate * dt / thermal};
  }
};

struct HeatedReservoir : Reservoir {
  enum Fault : std::uint8_t { empty, negative, too_large, faults };
  Heating heating;
  Tripwire impossible;  // it adds the fault to the stamp

 protected:
  GALE_INLINE bool is_possible(const Heating::State &now) const {
    if (now.mass > 0 && !(now.ratio < 0 || now.ratio > heating.most_ratio)) return true;
    const Fault fault = !(now.mass > 0) ? empty : now.ratio < 0 ? negative : too_large;
    Tripwire{impossible.word, impossible.stamp + fault}.trip();
    return false;
  }
  static GALE_INLINE void rescale(Vec3d &v, const Heating::State &now) {
    const double scale = std::sqrt(now.ratio);
    v = v * scale - now.flow * (scale - 1);
  }
};

struct HeatReservoir : HeatedReservoir {
  static constexpr const char *label = "gale::heat_reservoir";
  static constexpr Columns writes = column::v;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const Heating::State now = heating.state(atoms.sums);
    if (is_possible(now) && holds(atoms, i)) rescale(atoms.v[i], now);
  }
};

// With the correction, which removes the drift of the energy.
struct HeatAndShift : HeatedReservoir {
  static constexpr const char *label = "gale::heat_and_shift";
  static constexpr Columns writes = column::v | column::x;
  double ftm2v;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const Heating::State now = heating.state(atoms.sums);
    if (!is_possible(now) || !holds(atoms, i)) return;
    const Vec3d total = vector_at(atoms.sums + force);
    const double relative_power = (atoms.sums[power] - dot(now.flow, total)) * ftm2v;
    const Vec3d acceleration = (atoms.f[i] * (1 / atoms.mass[i]) - total * (1 / now.mass)) * ftm2v;
    const double gain = heating.rate / now.thermal;
    const double of_velocity = (heating.rate / 8 + relative_power) / now.thermal;
    const Vec3d error = ((atoms.v[i] - now.flow) * of_velocity - acceleration) * (gain / 12);
    atoms.x[i] = mad(error, -heating.dt * heating.dt * heating.dt, atoms.x[i]);
    rescale(atoms.v[i], now);
  }
};

}  // namespace gale
