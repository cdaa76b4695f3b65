// The Coulomb terms. `product` is the two charges with the unit conversion, and `factor` is from
// special_bonds.
#pragma once

#include <cmath>
#include <type_traits>

#include "potentials/van_der_waals.h"

namespace gale {

struct NoCoulomb {};

template <class Real>
struct PlainCoulomb {
  static constexpr double self = 0;

  GALE_INLINE Term<Real> operator()(Real product, Real factor, Real /*r*/, Real inverse_r) const {
    const Real energy = factor * product * inverse_r;
    return {energy, energy};
  }
};

template <class Real>
struct DebyeCoulomb {
  static constexpr double self = 0;
  Real kappa;

  GALE_INLINE Term<Real> operator()(Real product, Real factor, Real r, Real inverse_r) const {
    const Real screened = factor * product * std::exp(-kappa * r);
    return {screened * inverse_r, screened * (kappa + inverse_r)};
  }
};

// As in stock, the force and the energy take the same switch, so one is not the other's gradient.
template <class Real>
struct SwitchedCoulomb {
  static constexpr double self = 0;
  Real cutoff_sq, per_width;

  GALE_INLINE Term<Real> operator()(Real product, Real factor, Real r, Real inverse_r) const {
    const Real left = clamp(mad(-r, r, cutoff_sq) * per_width, Real(0), Real(1));
    const Real energy = factor * product * inverse_r * charmm_switch(left);
    return {energy, energy};
  }
};

template <class Real>
SwitchedCoulomb<Real> switched_coulomb(const CentralSpec &spec) {
  const double cutoff_sq = spec.coulomb_cutoff * spec.coulomb_cutoff;
  return {Real(cutoff_sq), Real(1 / (cutoff_sq - spec.coulomb_switch_from_sq))};
}

// The force is shifted to zero at the cutoff: Steinbach and Brooks, J. Comput. Chem. 15, 667
// (1994).
template <class Real>
struct ForceShiftedCoulomb {
  static constexpr double self = 0;
  Real per_cutoff;

  GALE_INLINE Term<Real> operator()(Real product, Real factor, Real r, Real inverse_r) const {
    const Real x = r * per_cutoff;
    const Real faded = factor * product * inverse_r * (1 - x);
    return {faded * (1 - x), faded * (1 + x)};
  }
};

// erfc(x) = t erfc_fit(t) exp(-x^2), with t = 1 / (1 + erfc_fit_slope x): Abramowitz and Stegun,
// 7.1.26.
constexpr double erfc_fit_slope = 0.3275911;
template <class Real>
GALE_INLINE Real erfc_fit(Real t) {
  return polynomial(t, 0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429);
}

// erfc(alpha r) / r with shifts: the sum of Wolf et al., J.
// Chem. Phys. 110, 8254 (1999); the shifted force of Fennell and Gezelter, J. Chem. Phys. 124,
// 234104 (2006). Each keeps the erfc and the constants of its stock style, which differ in the 8th
// digit.
template <class Real, bool exact_erfc>
struct DampedCoulomb {
  Real alpha;
  Real two_over_root_pi;
  Real force_shift, energy_shift, energy_slope;
  double self;  // the energy of a lone unit charge

  GALE_INLINE Term<Real> operator()(Real product, Real factor, Real r, Real inverse_r) const {
    const Real x = alpha * r;
    const Real gaussian = std::exp(-x * x);
    const Real kept = kept_of(x, gaussian, factor);
    const Real bare = product * inverse_r;
    return {bare * mad(-r, mad(r, energy_slope, energy_shift), kept),
            bare * mad(r * r, force_shift, mad(two_over_root_pi * x, gaussian, kept))};
  }

 private:
  // erfc(x) + factor - 1
  static GALE_INLINE Real kept_of(Real x, [[maybe_unused]] Real gaussian, Real factor) {
    if constexpr (exact_erfc) {
      // On a shell that sits on its core, the rounding of erfc alone would be a force.
      if (std::is_same_v<Real, double> && factor == 0) return -std::erf(x);
      return std::erfc(x) + (factor - 1);
    } else {
      const Real t = 1 / mad(Real(erfc_fit_slope), x, Real(1));
      return t * gaussian * erfc_fit(t) + (factor - 1);
    }
  }
};

constexpr double ewald_two_over_root_pi = 1.12837917;

// The real-space part of an Ewald sum, with as few instructions as it takes: in water, this is most
// of a step.
template <class Real>
struct EwaldCoulomb {
  static constexpr double self = 0;
  Real exponent, fit_slope, gaussian_slope;

  explicit EwaldCoulomb(const CentralSpec &spec)
      : exponent(-spec.screening * spec.screening * M_LOG2E),
        fit_slope(spec.screening * erfc_fit_slope),
        gaussian_slope(spec.screening * ewald_two_over_root_pi) {}

  GALE_INLINE Term<Real> operator()(Real product, Real factor, Real r, Real inverse_r) const {
    const Real damped = product * std::exp2(exponent * r * r);
    const Real t = 1 / mad(fit_slope, r, Real(1));
    const Real fit = erfc_fit(t);
    const Real t_over_r = t * inverse_r;
    const Real energy = damped * (t_over_r * fit);
    const Real push = damped * mad(t_over_r, fit, gaussian_slope);
    const Real left_out = product * inverse_r * (factor - 1);
    return factor == 1 ? Term<Real>{energy, push} : Term<Real>{energy + left_out, push + left_out};
  }
};

// CORESHELL and DRUDE add this to r^2, so that a shell may sit on its core.
constexpr double shell_rsq = 1e-20;

// Their Ewald term, whose fit to erfc holds at short range too. Some pairs count as a little
// farther apart than they are.
template <class Real>
struct ShellEwald {
  static constexpr double self = 0;
  Real alpha;
  bool spreads_all;  // and not the special pairs alone

  GALE_INLINE Term<Real> operator()(Real product, Real factor, Real r, Real inverse_r) const {
    constexpr Real gap = Real(1e-6);
    const bool spread = spreads_all || factor < 1;
    const Real x = alpha * (spread ? r + gap : r);
    const Real gaussian = std::exp(-x * x);
    const Real t = 1 / mad(Real(0.995473818), x, Real(1));
    const Real fit = polynomial(1 - t, 1.0, -0.1335096380159268, -0.257839507, -0.137203639,
                                -0.00888822059, -0.00580844129, 0.114652755);
    const Real kept = mad(t * fit, gaussian, factor - 1);
    const Real bare = product * (spread ? 1 / (r + gap) : inverse_r);
    const Real eased = spread ? bare / mad(gap * inverse_r, gap * inverse_r, Real(1)) : bare;
    return {bare * kept, eased * mad(Real(ewald_two_over_root_pi) * x, gaussian, kept)};
  }
};

// Wolf's force is shifted and its energy is not sloped to match, so one is not the other's
// gradient.
template <class Real, bool exact_erfc>
DampedCoulomb<Real, exact_erfc> shifted_coulomb(const CentralSpec &spec, const Workspace &work) {
  const bool wolf = spec.coulomb == CentralSpec::Coulomb::wolf;
  const double alpha = spec.screening;
  const double cutoff = spec.coulomb_cutoff;
  const double at_cutoff = std::erfc(alpha * cutoff) / cutoff;
  const double gaussian = std::exp(-alpha * alpha * cutoff * cutoff);
  const double force_shift = -(at_cutoff + M_2_SQRTPI * alpha * gaussian) / cutoff;
  const double slope = wolf ? 0 : force_shift;
  const double shift = at_cutoff - slope * cutoff;
  const double self = work.with_own_energies ? spec.self_prefactor : 0;
  return {Real(alpha), Real(M_2_SQRTPI), Real(force_shift),
          Real(shift), Real(slope),      -self * (shift + M_2_SQRTPI * alpha) / 2};
}

}  // namespace gale
