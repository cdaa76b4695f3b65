// The energy of an atom at a distance from a wall, and the force that drives it away.
#pragma once

#include <cstdint>

#include "interface/vec3.h"

namespace gale {

struct Repulsion {
  double energy, force;
};

template <int n>
GALE_INLINE double to_the(double x) {
  if constexpr (n == 1) {
    return x;
  } else {
    const double root = to_the<n / 2>(x);
    return n % 2 == 0 ? root * root : root * root * x;
  }
}

struct WallPotential {
  enum Form : std::uint8_t { lj93, lj126, lj1043, harmonic, morse };

  Form form;
  double epsilon, sigma, alpha, cutoff;
  double offset = 0;

  // With no energy at the cutoff.
  WallPotential shifted() const {
    return {form, epsilon, sigma, alpha, cutoff, offset + at(cutoff).energy};
  }

  GALE_INLINE Repulsion at(double r) const {
    const Repulsion unit = per_epsilon(r);
    return {epsilon * unit.energy - offset, epsilon * unit.force};
  }

  // A sphere of radius a before a wall of Lennard-Jones atoms, after Hamaker.
  GALE_INLINE Repulsion of_colloid(double r, double a) const {
    const double rr = r * r;
    const double aa = a * a;
    const double gap = rr - aa;
    const double steep = ((21 * rr + 63 * aa) * rr + 27 * aa * aa) * rr + to_the<3>(aa);
    const double core = 4 * to_the<6>(sigma) * steep / (315 * to_the<8>(gap));
    return {colloid_energy(r, a) - colloid_energy(cutoff, a),
            epsilon * aa * a * (core - 2 / (3 * gap * gap))};
  }

  GALE_INLINE double colloid_energy(double r, double a) const {
    const double core = (7 * a - r) / to_the<7>(r - a) + (7 * a + r) / to_the<7>(r + a);
    const double tail = 2 * a * r / (r * r - a * a) + std::log((r - a) / (r + a));
    return epsilon * (to_the<6>(sigma) * core / 7560 - tail / 6);
  }

 private:
  GALE_INLINE Repulsion per_epsilon(double r) const {
    if (form == harmonic) return {to_the<2>(cutoff - r), 2 * (cutoff - r)};
    if (form == morse) {
      const double decay = std::exp(alpha * (sigma - r));
      return {decay * (decay - 2), 2 * alpha * decay * (decay - 1)};
    }
    const double inverse = 1 / r;
    const double s = sigma * inverse;
    const double s6 = to_the<6>(s);
    if (form == lj126) return {4 * s6 * (s6 - 1), 24 * s6 * (2 * s6 - 1) * inverse};
    if (form == lj93) {
      return {to_the<3>(s) * (2.0 / 15 * s6 - 1), to_the<3>(s) * (1.2 * s6 - 3) * inverse};
    }
    // Steele's wall, with the constants of fix wall/lj1043.
    const double beyond = 1 / (r + 0.61 / M_SQRT2 * sigma);
    const double bulk = M_SQRT2 / 3 * to_the<3>(sigma * beyond);
    return {2 * M_PI * (to_the<4>(s) * (0.4 * s6 - 1) - bulk),
            2 * M_PI * (4 * to_the<4>(s) * (s6 - 1) * inverse - 3 * bulk * beyond)};
  }
};

}  // namespace gale
