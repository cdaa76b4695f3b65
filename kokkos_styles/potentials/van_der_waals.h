// The van der Waals terms. The first is also the model for a new central potential.
#pragma once

#include "interface/math.h"
#include "interface/potentials.h"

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

// Lennard-Jones, taken smoothly to zero at the cutoff: Brooks et al., J. Comput. Chem. 4, 187
// (1983).
template <class Real>
struct CharmmLennardJones {
  using Coefficients = typename LennardJones<Real>::Coefficients;
  Real inner_sq;

  GALE_INLINE Term<Real> operator()(const Coefficients &c, Real rsq, Real inverse_rsq) const {
    const Term<Real> plain = LennardJones<Real>()(c, rsq, inverse_rsq);
    if (rsq <= inner_sq) return plain;
    const Real per_width = 1 / (c.cutoff_sq - inner_sq);
    const Real left = (c.cutoff_sq - rsq) * per_width;  // from 1 down to 0
    const Real weight = left * left * mad(Real(-2), left, Real(3));
    const Real fade = 12 * rsq * left * (1 - left) * per_width;
    return {plain.energy * weight, mad(plain.force_times_r, weight, plain.energy * fade)};
  }
};

}  // namespace gale
