// What thermometers and thermostats do with a core and its shell or Drude particle.
//
// The reduced coordinates and the two baths are those of Lamoureux and Roux, J. Chem. Phys. 119,
// 3025 (2003).
#pragma once

#include "formulas/periods.h"
#include "interface/action.h"
#include "interface/langevin.h"

namespace gale {

// By the host's indices. An atom that stands alone is named twice.
struct Couple {
  int atoms[2];
};

// An action with one thread for each couple. Its formula gets the couple's index and the device's
// places of its atoms, of which one may be another engine's. A couple counts in the sums where its
// first atom is owned, and the selection is not looked at.
struct CoupleAction : Action {
  const Couple *couples;
  int count;
};

// The velocity of the first atom, as seen from the couple's center of mass.
struct InnerVelocities : CoupleAction {
  static constexpr const char *label = "gale::inner_velocities";
  static constexpr Columns of_partners = column::v;
  Vec3d *inner;  // in the host's order

  GALE_INLINE void operator()(const AtomView &atoms, int /*couple*/, int i, int j,
                              double * /*share*/) const {
    if (i >= atoms.owned) return;
    inner[atoms.host_index(i)] =
        (atoms.v[i] - atoms.v[j]) * (atoms.mass[j] / (atoms.mass[i] + atoms.mass[j]));
  }
};

// A core and its Drude particle, as their center of mass and their dipole.
struct Oscillator {
  double mass, share;  // the Drude particle's share of the mass, which is 0 without one
  Vec3d velocity, inner_velocity;

  GALE_INLINE Oscillator(double core_mass, double drude_mass, const Vec3d &of_core,
                         const Vec3d &of_drude)
      : mass(core_mass + drude_mass), share(drude_mass / mass) {
    inner_velocity = of_drude - of_core;
    velocity = mad(inner_velocity, share, of_core);
  }
  GALE_INLINE Oscillator(const AtomView &atoms, int core, int drude)
      : Oscillator(atoms.mass[core], core != drude ? atoms.mass[drude] : 0, atoms.v[core],
                   atoms.v[drude]) {}

  GALE_INLINE double reduced_mass() const { return mass * share * (1 - share); }
};

GALE_INLINE Vec3d within(int dimensions, const Vec3d &v) {
  return {v.x, v.y, dimensions == 3 ? v.z : 0};
}

// Twice the kinetic energies of the centers, and of the dipoles.
struct OscillatorEnergies : CoupleAction {
  static constexpr const char *label = "gale::oscillator_energies";
  static constexpr Columns of_partners = column::v;
  static constexpr int sums = 2;
  int dimensions;

  GALE_INLINE void operator()(const AtomView &atoms, int /*couple*/, int core, int drude,
                              double *share) const {
    const Oscillator o(atoms, core, drude);
    share[0] = o.mass * dot(within(dimensions, o.velocity), o.velocity);
    share[1] = o.reduced_mass() * dot(within(dimensions, o.inner_velocity), o.inner_velocity);
  }
};

// A warm Langevin bath for the centers and a cold one for the dipoles, with Gaussian noise.
struct DrudeBaths {
  LangevinBath of_centers, of_dipoles;
  int dimensions;

  struct Pushes {
    Vec3d on_center, on_dipole;

    GALE_INLINE Vec3d on_core(const Oscillator &o) const {
      return on_center * (1 - o.share) - on_dipole;
    }
    GALE_INLINE Vec3d on_drude(const Oscillator &o) const {
      return on_center * o.share + on_dipole;
    }
  };

  // `tag` is the core's, and the `mean` is taken from the center's push.
  GALE_INLINE Pushes pushes(int tag, const Oscillator &o, const Vec3d &mean = {}) const {
    // Box and Muller, Ann. Math. Stat. 29, 610 (1958), scaled to the variance of a uniform draw.
    const Vec3d u = of_centers.draw(tag, 0);
    const Vec3d turn = of_dipoles.draw(tag, 1) * (2 * M_PI);
    const auto size = [](double uniform) { return std::sqrt(-std::log(uniform + 0.5) / 6); };
    const Vec3d sizes{size(u.x), size(u.y), size(u.z)};
    const auto push = [&](const LangevinBath &bath, double mass, const Vec3d &v, const Vec3d &of) {
      const Vec3d noise = componentwise(sizes, of) * (bath.noise * std::sqrt(mass));
      return within(dimensions, bath.drag(mass, 1, v, noise));
    };
    const Vec3d cosines{std::cos(turn.x), std::cos(turn.y), std::cos(turn.z)};
    const Vec3d sines{std::sin(turn.x), std::sin(turn.y), std::sin(turn.z)};
    return {push(of_centers, o.mass, o.velocity, cosines) - mean,
            push(of_dipoles, o.reduced_mass(), o.inner_velocity, sines)};
  }
};

struct DrudeBathTotal : CoupleAction {
  static constexpr const char *label = "gale::drude_bath_total";
  static constexpr Columns of_partners = column::v;
  static constexpr int sums = 3;
  DrudeBaths baths;

  GALE_INLINE void operator()(const AtomView &atoms, int /*couple*/, int core, int drude,
                              double *share) const {
    put(share, baths.pushes(atoms.tag[core], Oscillator(atoms, core, drude)).on_center);
  }
};

struct DrudeBathForce : CoupleAction {
  static constexpr const char *label = "gale::drude_bath_force";
  static constexpr Columns of_partners = column::v;
  static constexpr Columns writes = column::f;
  DrudeBaths baths;
  Vec3d mean;

  GALE_INLINE void operator()(const AtomView &atoms, int /*couple*/, int core, int drude,
                              double * /*share*/) const {
    const Oscillator o(atoms, core, drude);
    const DrudeBaths::Pushes pushes = baths.pushes(atoms.tag[core], o, mean);
    if (core < atoms.owned) atoms.f[core] += pushes.on_core(o);
    if (drude < atoms.owned && drude != core) atoms.f[drude] += pushes.on_drude(o);
  }
};

// Puts a couple's center of mass in the place of its core, and its dipole in that of its Drude
// particle; or takes them back.
struct ReduceCouples : CoupleAction {
  static constexpr const char *label = "gale::reduce_couples";
  static constexpr Columns of_partners = column::x | column::v | column::f;
  static constexpr Columns writes = of_partners | column::mass;

  struct OfType {
    double mass, coefficient;  // the reduced mass is the real one times 1 - coefficient
  };

  bool inverse;
  const OfType *of_types;
  Periods periods;
  Vec3d *crossings;  // by couple: the box edges from the core's image to the Drude particle's

  GALE_INLINE void operator()(const AtomView &atoms, int couple, int core, int drude,
                              double * /*share*/) const {
    const double share = of_types[atoms.type[drude]].coefficient;
    State a{atoms.x[core], atoms.v[core], atoms.f[core]};
    State b{atoms.x[drude], atoms.v[drude], atoms.f[drude]};
    if (inverse) {
      a.x = a.x - b.x * share;
      b.x = b.x + (a.x + periods.edges * crossings[couple]);
      a.v = a.v - b.v * share;
      b.v = b.v + a.v;
      b.f = b.f + a.f * share;
      a.f = a.f - b.f;
    } else {
      crossings[couple] = periods.crossings(b.x - a.x);
      b.x = b.x - (a.x + periods.edges * crossings[couple]);
      a.x = a.x + b.x * share;
      b.v = b.v - a.v;
      a.v = a.v + b.v * share;
      a.f = a.f + b.f;
      b.f = b.f - a.f * share;
    }
    store(atoms, core, a);
    store(atoms, drude, b);
  }

 private:
  struct State {
    Vec3d x, v, f;
  };

  GALE_INLINE void store(const AtomView &atoms, int i, const State &state) const {
    const OfType own = of_types[atoms.type[i]];
    atoms.mass[i] = inverse ? own.mass : own.mass * (1 - own.coefficient);
    if (i >= atoms.owned) return;
    atoms.x[i] = state.x;
    atoms.v[i] = state.v;
    atoms.f[i] = state.f;
  }
};

}  // namespace gale
