// The van der Waals terms.
#pragma once

#include "interface/math.h"
#include "interface/potentials.h"
#include "potentials/pass.h"

namespace gale {

// One central term of a pair.
template <class Real>
struct Term {
  Real energy;
  Real force_times_r;  // -r dE/dr
};

// J. E. Jones, Proc. R. Soc. Lond. A 106, 463 (1924).
template <class Real>
struct LennardJones {
  struct alignas(16) Coefficients {
    Real cutoff_sq, push, pull, offset;  // the force times r is push / r^12 - pull / r^6
  };

  static Coefficients convert(const LennardJonesPair &pair) {
    return {Real(pair.cutoff_sq), Real(12 * pair.c12), Real(6 * pair.c6), Real(pair.offset)};
  }

  GALE_INLINE Term<Real> operator()(const Coefficients &c, Real /*rsq*/, Real inverse_rsq) const {
    const Real inverse_r6 = inverse_rsq * inverse_rsq * inverse_rsq;
    return {mad(mad(c.push / 2, inverse_r6, -c.pull), inverse_r6 * Real(1. / 6), -c.offset),
            mad(c.push, inverse_r6, -c.pull) * inverse_r6};
  }
};

// For the spheres among ellipsoids.
template <class Real, class Sum>
GALE_INLINE void add_lennard_jones(const typename LennardJones<Real>::Coefficients &c, Real factor,
                                   const Neighbor<Real> &other, Sum &sum) {
  const Real inverse_rsq = 1 / other.rsq;
  const Term<Real> term = LennardJones<Real>()(c, other.rsq, inverse_rsq);
  sum.add_central(factor * term.force_times_r * inverse_rsq, other.d);
  sum.add_pair_energy(van_der_waals, factor * term.energy);
}

// Brooks et al., J. Comput. Chem. 4, 187 (1983). `left` goes by r^2, from 1 down to 0 at the
// cutoff.
template <class Real>
GALE_INLINE Real charmm_switch(Real left) {
  return left * left * mad(Real(-2), left, Real(3));
}

// Lennard-Jones, taken smoothly to zero at the cutoff.
template <class Real>
struct CharmmLennardJones {
  using Coefficients = typename LennardJones<Real>::Coefficients;
  Real inner_sq;

  GALE_INLINE Term<Real> operator()(const Coefficients &c, Real rsq, Real inverse_rsq) const {
    const Term<Real> plain = LennardJones<Real>()(c, rsq, inverse_rsq);
    if (rsq <= inner_sq) return plain;
    const Real per_width = 1 / (c.cutoff_sq - inner_sq);
    const Real left = (c.cutoff_sq - rsq) * per_width;
    const Real weight = charmm_switch(left);
    const Real fade = 12 * rsq * left * (1 - left) * per_width;
    return {plain.energy * weight, mad(plain.force_times_r, weight, plain.energy * fade)};
  }
};

// The force is switched as above. The energy is that of Steinbach and Brooks, J. Comput. Chem. 15,
// 667 (1994), whose gradient is not quite that force. Stock has the same two.
template <class Real>
struct ForceSwitchedLennardJones {
  using Coefficients = typename LennardJones<Real>::Coefficients;
  Real inner_sq, per_width;
  Real outer_r3;  // inverse powers: at the cutoff,
  Real mean_r6;   // and at the geometric mean of the switch's ends
  Real scale12, scale6;

  static ForceSwitchedLennardJones between(double inner_sq, double outer_sq) {
    const double ratio = std::pow(inner_sq / outer_sq, 1.5);
    return {Real(inner_sq),
            Real(1 / (outer_sq - inner_sq)),
            Real(std::pow(outer_sq, -1.5)),
            Real(std::pow(inner_sq * outer_sq, -1.5)),
            Real(1 / (1 - ratio * ratio)),
            Real(1 / (1 - ratio))};
  }

  GALE_INLINE Term<Real> operator()(const Coefficients &c, Real rsq, Real inverse_rsq) const {
    const Real c12 = c.push * Real(1. / 12);
    const Real c6 = c.pull * Real(1. / 6);
    const Real inverse_r6 = inverse_rsq * inverse_rsq * inverse_rsq;
    const Real plain = mad(c.push, inverse_r6, -c.pull) * inverse_r6;
    if (rsq <= inner_sq)
      return {(inverse_r6 - mean_r6) * mad(c12, inverse_r6 + mean_r6, -c6), plain};
    const Real left = (c.cutoff_sq - rsq) * per_width;
    const Real gap3 = mad(inverse_rsq, inverse_sqrt(rsq), -outer_r3);
    const Real gap6 = mad(-outer_r3, outer_r3, inverse_r6);
    return {mad(scale12 * c12 * gap6, gap6, -scale6 * c6 * gap3 * gap3),
            plain * charmm_switch(left)};
  }
};

}  // namespace gale
