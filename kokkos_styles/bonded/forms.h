// The formula of each bonded style, as a function of its one coordinate.
#pragma once

#include "interface/bonded.h"
#include "interface/math.h"

namespace gale::bonded {

enum class BondStretch : std::uint8_t { fine, clamped, broken };

struct Value {
  double energy;
  double slope;  // by r^2 for a bond, by cos theta for an angle, and by phi for a torsion
};

// Stock LAMMPS bounds 1 / sin by this, which takes the force smoothly to zero at a cusp.

GALE_INLINE Value spring(const BondedForm &form, double rsq) {
  const double r = std::sqrt(rsq);
  const double stretch = r - form.b;
  return {form.a * stretch * stretch, r > 0 ? form.a * stretch / r : 0};
}

// Kremer and Grest, J. Chem. Phys. 92, 5057 (1990), with stock's rescue of a stretched bond.
GALE_INLINE Value fene(const BondedForm &form, double rsq, BondStretch &overstretch) {
  const double longest_sq = form.b * form.b;
  double room = 1 - rsq / longest_sq;
  if (room < 0.1) {
    overstretch = room <= -3 ? BondStretch::broken : BondStretch::clamped;
    room = 0.1;
  }
  Value value{-0.5 * form.a * longest_sq * std::log(room), 0.5 * form.a / room};
  constexpr double cube_root_of_two = 1.2599210498948732;
  if (rsq < cube_root_of_two * form.d * form.d) {
    const double s2 = form.d * form.d / rsq;
    const double s6 = s2 * s2 * s2;
    value.energy += form.c * (4 * s6 * (s6 - 1) + 1);
    value.slope -= 24 * form.c * s6 * (s6 - 0.5) / rsq;
  }
  return value;
}

GALE_INLINE Value bond(const BondedForm &form, double rsq, BondStretch &overstretch) {
  if (form.kind == BondedForm::harmonic_bond) return spring(form, rsq);
  if (form.kind == BondedForm::morse_bond) {
    const double r = std::sqrt(rsq);
    const double decay = std::exp(-form.c * (r - form.b));
    const double rise = form.a * (1 - decay);
    return {rise * (1 - decay), r > 0 ? rise * form.c * decay / r : 0};
  }
  const double kept = form.e == 0 ? 1 : 1 - form.e / std::sqrt(rsq);  // (r - shift) / r
  const Value value = fene(form, rsq * kept * kept, overstretch);
  return {value.energy, value.slope * kept};
}

// Chebyshev's polynomials T(n) and U(n - 1) of cos x, which are cos n x and sin n x / sin x.
struct Multiple {
  double cosine = 1, sine_ratio = 0;

  GALE_INLINE Multiple(double n, double single, double sine_sq) {
    for (int k = static_cast<int>(n); k > 0; --k) {
      const double next = cosine * single - sine_ratio * sine_sq;
      sine_ratio = sine_ratio * single + cosine;
      cosine = next;
    }
  }
};

GALE_INLINE Value angle(const BondedForm &form, double cosine) {
  if (form.kind == BondedForm::cosine_angle) return {form.a * (1 + cosine), form.a};
  if (form.kind == BondedForm::squared_angle) {
    const double gap = cosine - form.b;
    return {form.a * gap * gap, 2 * form.a * gap};
  }
  if (form.kind == BondedForm::periodic_angle) {
    const Multiple multiple(form.b, cosine, 1 - cosine * cosine);
    return {form.a * (1 - form.c * multiple.cosine),
            -form.a * form.b * form.c * multiple.sine_ratio};
  }
  if (form.kind == BondedForm::delta_angle) {
    const AngleTerm term = delta_angle(form, cosine);
    return {term.energy, term.slope};
  }
  const double bounded = larger(std::sqrt(1 - cosine * cosine), double{least_sine});
  const double bend = std::acos(cosine) - form.b;
  return {form.a * bend * bend, -2 * form.a * bend / bounded};
}

GALE_INLINE Value torsion(const BondedForm &form, double cosine, double sine) {
  if (form.kind == BondedForm::harmonic_improper) {
    const double twist = std::atan2(std::abs(sine), cosine) - form.b;
    return {form.a * twist * twist,
            2 * form.a * twist * sine / larger(std::abs(sine), double{least_sine})};
  }
  if (form.kind == BondedForm::quartic_torsion) {
    return {polynomial(cosine, form.a, form.b, form.c, form.d, form.e),
            -sine * polynomial(cosine, form.b, 2 * form.c, 3 * form.d, 4 * form.e)};
  }
  const Multiple multiple(form.b, cosine, sine * sine);
  const double sin_n = multiple.sine_ratio * sine;
  return {form.a * (1 + multiple.cosine * form.c + sin_n * form.d),
          -form.a * form.b * (sin_n * form.c - multiple.cosine * form.d)};
}

struct PairValue {
  double dispersion, electrostatic;
  double force_over_r;
};

// The shifts are those of Steinbach and Brooks, J. Comput. Chem. 15, 667 (1994).
GALE_INLINE PairValue end_pair(const BondedForm &form, const BondedSpec::EndPair &pair,
                               double charges, double rsq) {
  const double inverse_r = inverse_sqrt(rsq);
  const double inverse_rsq = inverse_r * inverse_r;
  const double inverse_r6 = inverse_rsq * inverse_rsq * inverse_rsq;
  const double x = rsq * inverse_r * form.d;
  const double faded = form.b * charges * inverse_r * (1 - x);
  const double force_times_r =
      (12 * pair.c12 * inverse_r6 - 6 * pair.c6) * inverse_r6 + faded * (1 + x);
  return {form.a * (inverse_r6 - form.c) * (pair.c12 * (inverse_r6 + form.c) - pair.c6),
          form.a * faded * (1 - x), form.a * force_times_r * inverse_rsq};
}

}  // namespace gale::bonded
