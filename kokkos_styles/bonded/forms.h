// The formula of each common bonded style, as a function of its one coordinate.
#pragma once

#include "interface/bonded.h"
#include "interface/math.h"

namespace gale::bonded {

// A BondedForm in the precision of an evaluation.
template <class Real>
struct Form {
  BondedForm::Kind kind;
  Real a, b, c, d, e;
};

template <class Real>
using Value = BondedValue<Real>;

enum class BondStretch : std::uint8_t { fine, clamped, broken, below_table, above_table };

// Unlike polynomial(), it takes coefficients that are not constants.
template <class Real>
GALE_INLINE Real cubic(Real x, Real c0, Real c1, Real c2, Real c3) {
  return mad(mad(mad(c3, x, c2), x, c1), x, c0);
}

// The angle between two arms.
template <class Real>
struct Bend {
  Real inverse1, inverse2;  // of their lengths
  Vec3<Real> u1, u2;
  Real cosine;

  GALE_INLINE Bend(const Vec3<Real> &r1, const Vec3<Real> &r2)
      : inverse1(inverse_sqrt(dot(r1, r1))),
        inverse2(inverse_sqrt(dot(r2, r2))),
        u1(r1 * inverse1),
        u2(r2 * inverse2),
        cosine(clamp(dot(u1, u2), Real(-1), Real(1))) {}

  // Where the end of an arm has to go to open the angle. Their length is the sine.
  GALE_INLINE Vec3<Real> opening1() const { return mad(u1, cosine, -u2); }
  GALE_INLINE Vec3<Real> opening2() const { return mad(u2, cosine, -u1); }

  // A cosine in float says too little about an angle that is nearly straight.
  GALE_INLINE Real sine() const {
    if constexpr (std::is_same_v<Real, float>) {
      return std::sqrt(dot(opening1(), opening1()));
    } else {
      return std::sqrt(1 - cosine * cosine);
    }
  }
  GALE_INLINE Real theta() const {
    if constexpr (std::is_same_v<Real, float>) {
      return std::atan2(sine(), cosine);
    } else {
      return std::acos(cosine);
    }
  }
  // Stock LAMMPS divides by this, which takes the force smoothly to zero at a cusp.
  GALE_INLINE Real bounded_sine() const { return larger(sine(), Real(least_sine)); }
};

template <class Real>
GALE_INLINE Value<Real> spring(const Form<Real> &form, Real rsq) {
  const Real r = std::sqrt(rsq);
  const Real stretch = r - form.b;
  return {form.a * stretch * stretch, r > 0 ? form.a * stretch / r : 0};
}

// Kremer and Grest, J. Chem. Phys. 92, 5057 (1990), with stock's rescue of a stretched bond.
template <class Real>
GALE_INLINE Value<Real> fene(const Form<Real> &form, Real rsq, BondStretch &overstretch) {
  constexpr Real half = 0.5;
  constexpr Real least_room = 0.1;
  const Real longest_sq = form.b * form.b;
  Real room = 1 - rsq / longest_sq;
  if (room < least_room) {
    overstretch = room <= -3 ? BondStretch::broken : BondStretch::clamped;
    room = least_room;
  }
  Value<Real> value{-half * form.a * longest_sq * std::log(room), half * form.a / room};
  constexpr Real cube_root_of_two = 1.2599210498948732;
  if (rsq < cube_root_of_two * form.d * form.d) {
    const Real s2 = form.d * form.d / rsq;
    const Real s6 = s2 * s2 * s2;
    value.energy += form.c * (4 * s6 * (s6 - 1) + 1);
    value.slope -= 24 * form.c * s6 * (s6 - half) / rsq;
  }
  return value;
}

template <class Real>
GALE_INLINE Value<Real> bond(const Form<Real> &form, Real rsq, BondStretch &overstretch) {
  if (form.kind == BondedForm::harmonic_bond) return spring(form, rsq);
  if (form.kind == BondedForm::morse_bond) {
    const Real r = std::sqrt(rsq);
    const Real decay = std::exp(-form.c * (r - form.b));
    const Real rise = form.a * (1 - decay);
    return {rise * (1 - decay), r > 0 ? rise * form.c * decay / r : 0};
  }
  const Real kept = form.e == 0 ? 1 : 1 - form.e / std::sqrt(rsq);  // (r - shift) / r
  const Value<Real> value = fene(form, rsq * kept * kept, overstretch);
  return {value.energy, value.slope * kept};
}

// Chebyshev's polynomials T(n) and U(n - 1) of cos x, which are cos n x and sin n x / sin x.
template <class Real>
struct Multiple {
  Real cosine = 1, sine_ratio = 0;

  GALE_INLINE Multiple(Real n, Real single, Real sine_sq) {
    for (int k = static_cast<int>(n); k > 0; --k) {
      const Real next = cosine * single - sine_ratio * sine_sq;
      sine_ratio = sine_ratio * single + cosine;
      cosine = next;
    }
  }
};

template <class Real>
GALE_INLINE Value<Real> angle(const Form<Real> &form, const Bend<Real> &bend) {
  const Real cosine = bend.cosine;
  if (form.kind == BondedForm::cosine_angle) return {form.a * (1 + cosine), form.a};
  if (form.kind == BondedForm::squared_angle) {
    const Real gap = cosine - form.b;
    return {form.a * gap * gap, 2 * form.a * gap};
  }
  if (form.kind == BondedForm::periodic_angle) {
    const Multiple<Real> multiple(form.b, cosine, 1 - cosine * cosine);
    return {form.a * (1 - form.c * multiple.cosine),
            -form.a * form.b * form.c * multiple.sine_ratio};
  }
  if (form.kind == BondedForm::delta_angle) return delta_angle(form, cosine, bend.sine());
  const Real bounded = bend.bounded_sine();
  const Real gap = bend.theta() - form.b;
  return {form.a * gap * gap, -2 * form.a * gap / bounded};
}

template <class Real>
GALE_INLINE Value<Real> torsion(const Form<Real> &form, Real cosine, Real sine) {
  if (form.kind == BondedForm::harmonic_improper) {
    const Real twist = std::atan2(std::abs(sine), cosine) - form.b;
    return {form.a * twist * twist,
            2 * form.a * twist * sine / larger(std::abs(sine), Real(least_sine))};
  }
  if (form.kind == BondedForm::quartic_torsion) {
    return {mad(cubic(cosine, form.b, form.c, form.d, form.e), cosine, form.a),
            -sine * cubic(cosine, form.b, 2 * form.c, 3 * form.d, 4 * form.e)};
  }
  const Multiple<Real> multiple(form.b, cosine, sine * sine);
  const Real sin_n = multiple.sine_ratio * sine;
  return {form.a * (1 + multiple.cosine * form.c + sin_n * form.d),
          -form.a * form.b * (sin_n * form.c - multiple.cosine * form.d)};
}

template <class Real>
struct PairValue {
  Real dispersion, electrostatic;
  Real force_over_r;
};

// The shifts are those of Steinbach and Brooks, J. Comput. Chem. 15, 667 (1994).
template <class Real>
GALE_INLINE PairValue<Real> end_pair(const Form<Real> &form, const EndPair<Real> &pair,
                                     Real charges, Real rsq) {
  const Real inverse_r = inverse_sqrt(rsq);
  const Real inverse_rsq = inverse_r * inverse_r;
  const Real inverse_r6 = inverse_rsq * inverse_rsq * inverse_rsq;
  const Real x = rsq * inverse_r * form.d;
  const Real faded = form.b * charges * inverse_r * (1 - x);
  const Real force_times_r =
      (12 * pair.c12 * inverse_r6 - 6 * pair.c6) * inverse_r6 + faded * (1 + x);
  return {form.a * (inverse_r6 - form.c) * (pair.c12 * (inverse_r6 + form.c) - pair.c6),
          form.a * faded * (1 - x), form.a * force_times_r * inverse_rsq};
}

// A term's first, third and fourth atoms, seen from its second. The force on that one balances.
template <class Real>
struct Evaluated {
  int atoms;
  Vec3<Real> r1, r3, r4;
  Vec3<Real> f1, f3, f4;
  Real energy;
  PairValue<Real> ends;  // not part of the above

  GALE_INLINE Vec3<Real> end_force() const {
    return (r1 - r4) * ends.force_over_r;
  }  // on the first

  GALE_INLINE Vec3<Real> force_on(int role) const {
    Vec3<Real> f = -(f1 + f3 + f4);
    if (role == 0) f = f1 + end_force();
    if (role == 2) f = f3;
    if (role == 3) f = f4 - end_force();
    return f;
  }
};

}  // namespace gale::bonded
