// The equations of the thermostats and the barostat. The Nose-Hoover ones are those of Shinoda,
// Shiga and Mikami, Phys. Rev. B 69, 134103 (2004), split in time as by Tuckerman et al.,
// J. Phys. A 39, 5629 (2006).
#pragma once

#include "formulas/skin.h"
#include "interface/regulator.h"

namespace gale {

#ifdef __CUDA_ARCH__
static __device__ __noinline__ double far_exp(double x) { return exp(x); }
#else
inline double far_exp(double x) { return std::exp(x); }
#endif

// The exponents of one step are tiny, and a single thread waits for each in turn.
GALE_INLINE double growth(double x) {
  if (!(std::abs(x) < 0x1p-7)) return far_exp(x);
  const double square = x * x;
  const double high = mad(square, 1.0 / 720, mad(x, 1.0 / 120, 1.0 / 24));
  return 1 + mad(square, mad(square, high, mad(x, 1.0 / 6, 0.5)), x);
}

// Returns the factor for the velocities that the chain cools, whose `energy` is over the target.
GALE_INLINE double advance_links(double *position, double *speed, double *acceleration, int length,
                                 const Regulation::Cool &rule, double energy) {
  const double half = rule.dt / 2;
  const auto kick = [&](int link, double drag) {
    const double friction = link + 1 < length ? growth(-half / 2 * speed[link + 1]) : 1;
    speed[link] = mad(acceleration[link], half, speed[link] * friction) * (drag * friction);
  };
  double whole = 1;
  acceleration[0] = (energy - rule.wanted_energy) * rule.per_first_mass;
  for (int loop = 0; loop < rule.loops; ++loop) {
    for (int link = length - 1; link >= 0; --link) kick(link, rule.drag);
    const double factor = growth(-rule.dt * speed[0]);
    whole *= factor;
    energy *= factor * factor;
    double force = (energy - rule.wanted_energy) * rule.per_first_mass;
    for (int link = 0; link < length; ++link) {
      position[link] = mad(speed[link], rule.dt, position[link]);
      acceleration[link] = force;
      kick(link, 1);
      const double mass = link == 0 ? rule.first_mass : rule.mass;
      force = mad(mass * speed[link], speed[link], -rule.thermal_energy) * rule.per_mass;
    }
  }
  return whole;
}

// At LAMMPS's default length the loops unroll, and the chain stays in registers.
GALE_INLINE double advance_chain(Chain &chain, const Regulation::Cool &rule, double energy) {
  if (rule.length != 3)
    return advance_links(chain.position, chain.velocity, chain.acceleration, rule.length, rule,
                         energy);
  double speed[] = {chain.velocity[0], chain.velocity[1], chain.velocity[2]};
  double acceleration[] = {0, chain.acceleration[1], chain.acceleration[2]};
  const double factor = advance_links(chain.position, speed, acceleration, 3, rule, energy);
  put(chain.velocity, vector_at(speed));
  put(chain.acceleration, vector_at(acceleration));
  return factor;
}

// The factor for the velocities at the `present` temperature, which must not be 0. It sets `target`
// to the one that it aims at.
GALE_INLINE double rescaling_factor(const Regulation::Rescale &rule, double present,
                                    double &target) {
  using Rule = Regulation::Rescale;
  target = rule.target;
  // Berendsen et al., J. Chem. Phys. 81, 3684 (1984).
  if (rule.rule == Rule::berendsen) return std::sqrt(1 + rule.strength * (target / present - 1));
  if (rule.rule == Rule::window) {
    if (!(std::abs(present - target) > rule.width)) return 1;
    target = present - rule.strength * (present - target);
    return std::sqrt(target / present);
  }
  // Bussi, Donadio and Parrinello, J. Chem. Phys. 126, 014101 (2007).
  const double kept = 1 - rule.strength;
  const double each = rule.strength * target / (present * rule.freedom);
  return std::sqrt(kept + each * mad(rule.noise, rule.noise, rule.spread) +
                   2 * rule.noise * std::sqrt(kept * each));
}

GALE_INLINE double heat_taken(const Regulation::Rescale &rule, double present, double factor) {
  return rule.heat_capacity * present * (1 - factor * factor);
}

// What a barostat does to the velocities in half a step `dt`: half of the stretching on each side
// of the shear.
GALE_INLINE Triangular counter_strain(const double *rate, double dilution, double dt) {
  const auto factor = [&](int k) { return growth(-dt / 2 * (rate[k] + dilution)); };
  const Triangular stretch{factor(0), factor(1), factor(2), 0, 0, 0};
  return stretch * Triangular{1, 1, 1, -dt * rate[3], -dt * rate[4], -dt * rate[5]} * stretch;
}

class Regulate {
 public:
  GALE_INLINE explicit Regulate(Regulator &regulator)
      : state_(regulator.state), found_(regulator.found) {}

  // A measure's sums are in the findings by then.
  GALE_INLINE void operator()(const Regulation &what) {
    switch (what.kind) {
      case Regulation::measure: return measure(what.measuring);
      case Regulation::push_box: return push_box(what.push);
      case Regulation::relax_box: return relax_box(what.push);
      case Regulation::move_box: return move_box(what.move);
      case Regulation::rescale: return rescale(what.rescaling, what.outcome);
      default: return cool(what.cooling, what.kind == Regulation::cool_atoms, what.outcome);
    }
  }

 private:
  GALE_INLINE void measure(const Regulation::Measure &rule) {
    found_.measured = found_.kinetic;
    if (rule.ends_step) state_.temperature = found_.kinetic.value[0] * rule.per_degree;
  }

  GALE_INLINE void scale_atoms(double factor, Regulation::Outcome outcome) {
    found_.factors[outcome] = factor;
    found_.scalings[outcome] = {{factor, factor, factor, 0, 0, 0}, factor};
    state_.temperature *= factor * factor;
    for (double &part : found_.kinetic.value) part *= factor * factor;
  }

  GALE_INLINE void cool(const Regulation::Cool &rule, bool atoms, Regulation::Outcome outcome) {
    double *const rate = state_.strain_rate;
    if (atoms && outcome == Regulation::opening) ++state_.steps;
    double energy = atoms ? state_.temperature * rule.wanted_energy : 0;
    for (int k = 0; !atoms && k < 6; ++k) energy = mad(rule.box_mass[k] * rate[k], rate[k], energy);
    if (atoms) energy /= mad(rule.ramp, state_.steps, rule.first_target);
    const double factor = advance_chain(atoms ? state_.of_atoms : state_.of_box, rule, energy);
    if (atoms) return scale_atoms(factor, outcome);
    for (int k = 0; k < 6; ++k) rate[k] *= rule.box_mass[k] != 0 ? factor : 1;
  }

  GALE_INLINE void rescale(const Regulation::Rescale &rule, Regulation::Outcome outcome) {
    const double present = state_.temperature;
    if (present == 0 && rule.rule != Regulation::Rescale::csvr) {
      found_.frozen = 1;
      return scale_atoms(1, outcome);
    }
    const double factor = rescaling_factor(rule, present, found_.target);
    state_.energy += heat_taken(rule, present, factor);
    scale_atoms(factor, outcome);
  }

  // The pressure that the coupled axes share, times the volume.
  GALE_INLINE double coupled_load(const Regulation::Push &rule) const {
    const double *const kinetic = found_.kinetic.value;
    double sum = rule.isotropic ? kinetic[0] : 0;
    for (int k = 0; k < 3; ++k) {
      if (rule.coupled[k]) sum += found_.virial.value[k] + (rule.isotropic ? 0 : kinetic[1 + k]);
    }
    return sum * rule.per_coupled;
  }

  GALE_INLINE double excess_load(const Regulation::Push &rule, int k, double coupled) const {
    const int component = k < 3 ? k : 8 - k;  // a tensor has the shears in the opposite order
    return (k < 3 && rule.coupled[k]
                ? coupled
                : found_.kinetic.value[1 + component] + found_.virial.value[component]) -
           rule.load[k];
  }

  // Berendsen et al., J. Chem. Phys. 81, 3684 (1984).
  GALE_INLINE void relax_box(const Regulation::Push &rule) {
    const double coupled = coupled_load(rule);
    for (int k = 0; k < 3; ++k) {
      state_.strain_rate[k] =
          std::log1p(excess_load(rule, k, coupled) * rule.per_mass[k] * rule.dt) / 3;
    }
  }

  GALE_INLINE void push_box(const Regulation::Push &rule) {
    const double coupled = coupled_load(rule);
    double thermal = rule.isotropic ? state_.temperature * rule.energy_per_degree : 0;
    for (int k = 0; k < 3; ++k) {
      if (!rule.isotropic && rule.per_mass[k] != 0) thermal += found_.kinetic.value[1 + k];
    }
    state_.dilution = 0;
    for (int k = 0; k < 6; ++k) {
      if (rule.per_mass[k] == 0) continue;
      const double force = excess_load(rule, k, coupled) + (k < 3 ? thermal * rule.per_freedom : 0);
      double &rate = state_.strain_rate[k];
      rate = mad(force * rule.per_mass[k], rule.dt, rate) * rule.drag;
      if (k < 3) state_.dilution = mad(rate, rule.per_freedom, state_.dilution);
    }
  }

  // Half of the tilts' part of a move. Each grows with its own axis, and is fed by the shear rates.
  GALE_INLINE void shear(const Regulation::Move &rule, Triangular &h) const {
    const double *const rate = state_.strain_rate;
    const auto advance = [&](double &tilt, int k, int axis, double feed, double dt) {
      if (!rule.drives[k]) return;
      const double factor = growth(dt / 2 * rate[axis]);
      tilt = mad(feed, dt, tilt * factor) * factor;
    };
    const auto corner = [&] {
      advance(h.xz, 4, 0, mad(rate[5], h.yz, rate[4] * h.zz), rule.dt / 4);
    };
    corner();
    advance(h.yz, 3, 1, rate[3] * h.zz, rule.dt / 2);
    advance(h.xy, 5, 0, rate[5] * h.yy, rule.dt / 2);
    corner();
  }

  GALE_INLINE void move_box(const Regulation::Move &rule) {
    const double *const rate = state_.strain_rate;
    found_.scalings[Regulation::stretch] = {counter_strain(rate, state_.dilution, rule.dt), 1};
    const auto along = [&](int k) { return rule.drives[k] ? growth(rule.dt * rate[k]) : 1; };
    const Vec3d factor{along(0), along(1), along(2)};
    const auto dilated = [&](const Vec3d &corner) {
      const Vec3d moved = componentwise(corner - rule.fixed_point, factor) + rule.fixed_point;
      return Vec3d{rule.drives[0] ? moved.x : corner.x, rule.drives[1] ? moved.y : corner.y,
                   rule.drives[2] ? moved.z : corner.z};
    };
    Box box = rule.box;
    for (Operation::Remap &mapping : found_.mappings) {
      const Box before = box;
      for (int k = 0; k < 6; ++k) state_.strain[k] = mad(rate[k], rule.dt, state_.strain[k]);
      Triangular &h = box.edges;
      shear(rule, h);
      h.yz *= rule.carries[0] ? factor.z : 1;
      h.xz *= rule.carries[1] ? factor.z : 1;
      h.xy *= rule.carries[2] ? factor.y : 1;
      shear(rule, h);
      box.lo = dilated(box.lo);
      box.hi = dilated(box.hi);
      const Vec3d size = box.hi - box.lo;
      h = {size.x, size.y, size.z, h.yz, h.xz, h.xy};

      mapping = {{factor.x, factor.y, factor.z, 0, 0, 0}, before.lo, box.lo};
      if (box.triclinic) mapping.matrix = h * before.edges.inverse();
    }
    found_.box = box;
    found_.allowed_displacement = allowed_displacement(box, rule.listed, rule.skin);
  }

  RegulatorState &state_;
  Findings &found_;
};

}  // namespace gale
