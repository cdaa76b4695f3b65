// What the decisions of all minimizers share. There is one for each evaluation of the forces.
#pragma once

#include "interface/math.h"
#include "interface/regulator.h"

namespace gale {

GALE_INLINE double largest_component(const Vec3d &v) {
  return larger(std::abs(v.x), larger(std::abs(v.y), std::abs(v.z)));
}

// A sum of these gives a close bound on the largest component, with no kernel for a maximum.
GALE_INLINE double eighth_powers(const Vec3d &v) {
  const Vec3d second = componentwise(v, v);
  const Vec3d fourth = componentwise(second, second);
  return dot(fourth, fourth);
}
GALE_INLINE double bound_from(double eighth_powers) {
  constexpr double underflows = 1e-30;
  return larger(std::sqrt(std::sqrt(std::sqrt(eighth_powers))), underflows);
}

// An atom's largest component of what may limit a step.
GALE_INLINE double extreme_of(const Extreme &sought, const AtomView &atoms, int i) {
  switch (sought.kind) {
    case Extreme::velocity: return largest_component(atoms.v[i]);
    case Extreme::acceleration: return largest_component(atoms.f[i]) / atoms.mass[i];
    case Extreme::direction:
      return largest_component(mad(atoms.direction[i], sought.beta, atoms.f[i]));
    default: return largest_component(atoms.f[i]);
  }
}

GALE_INLINE bool has_settled(double energy, double before, double tolerance) {
  constexpr double noise = 1e-8;
  return std::abs(energy - before) <
         tolerance * ((std::abs(energy) + std::abs(before) + noise) / 2);
}

// Of a minimizer's decision on the device. Its judge() takes the sums of an evaluation. If that
// names an extreme, aim() has to follow with the largest of all atoms.
class Decision {
 public:
  GALE_INLINE Decision(Regulator &regulator, const Regulation::Move &around)
      : at_(regulator.state.descent), rules_(at_.rules), found_(regulator.found), around_(around) {}

 protected:
  GALE_INLINE void open() const {
    found_.search = {};
    found_.damping = {};
    at_.has_ended = at_.begins = false;
    if (at_.phase == Descent::fresh || rules_.box.freedoms == 0) found_.box = around_.box;
  }

  GALE_INLINE void take(double energy) const {
    if (rules_.tail_energy != 0) energy += rules_.tail_energy / volume_of(found_.box.edges);
    at_.energy = energy * rules_.share;
  }

  GALE_INLINE bool is_finite(double force_sq) const {
    return std::isfinite(force_sq) && std::isfinite(at_.energy);
  }

  GALE_INLINE Descent::Reason reason_to_stop(double force_sq, bool energy_counts) const {
    if (energy_counts && has_settled(at_.energy, at_.origin.energy, rules_.energy_tolerance))
      return Descent::energy_settled;
    const double tolerance = rules_.force_tolerance;
    return force_sq < tolerance * tolerance ? Descent::forces_vanished : Descent::none;
  }

  GALE_INLINE Extreme stop(Descent::Reason reason) const {
    at_.phase = Descent::over;
    at_.reason = reason;
    found_.search = {};
    found_.damping = {};
    return {};
  }

  Descent &at_;
  const DescentRules &rules_;
  Findings &found_;
  const Regulation::Move &around_;
};

}  // namespace gale
