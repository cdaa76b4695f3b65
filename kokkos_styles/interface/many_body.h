// The coefficients of the potentials that depend on the angles between an atom's bonds.
#pragma once

#include <array>
#include <vector>

#include "interface/vec3.h"

namespace gale {

// On each interval ((c[0] p + c[1]) p + c[2]) p + c[3], with p from 0 to 1.
using Cubics = std::vector<std::array<double, 4>>;

// Tables go by the element of the atom, then that of a bond, and then that of a second bond.
struct Elements {
  int count = 0;
  std::vector<int> of_type;
  double energy_unit = 1;  // about a bond's energy
  // Whether the two ends of a bond differ on its pair term. Stock then takes one's, by their IDs.
  bool ends_differ = false;
};

// Where `Real` is a template's argument, kernels have the same struct in their precision.
template <class Real>
struct alignas(16) TersoffPair {
  Real cutoff, fade_rate;  // the cutoff function is sin^2(fade_rate (cutoff - r)), near the cutoff
  Real repulsion, repulsion_decay, attraction, attraction_decay;
  Real constant;            // in the repulsion
  Real n, order_exponent;   // the bond order is (1 + zeta^n)^-order_exponent
  Real nuclei, per_screen;  // of the ZBL term: Z Z e^2, and 1 / a
  Real switch_at, switch_rate;
};

// With x = h - cos, the angular term is base + rise x^2 / (width + x^2) (1 + bump e^(-narrowing
// x^2)). It includes beta.
template <class Real>
struct alignas(16) TersoffAngle {
  Real cutoff, fade_rate, lambda3, m;
  Real h, base, rise, width;
  Real bump, narrowing;
};

struct TersoffSpec {
  Elements elements;
  std::vector<TersoffPair<double>> pairs;
  std::vector<TersoffAngle<double>> angles;
  double shift = 0;       // is added to each distance
  bool modified = false;  // Kumagai's cutoff function and angular term
  bool with_nuclei = false;
};

// A bond weakens its angles by exp(softness / (r - end)).
template <class Real>
struct alignas(16) BendingArm {
  Real cutoff_sq, end, softness;
};

// With x = cos - rest, the energy is stiffness x^2 / (1 + saturation x^2).
template <class Real>
struct alignas(16) BendingAngle {
  Real stiffness, rest, saturation;
};

// (push r^-p - pull r^-q) exp(sigma / (r - end)), with the end of its arm.
template <class Real>
struct alignas(16) StillingerWeberPair {
  Real push, p, pull, q, sigma;
};

// steric r^-eta + charges e^(-screening r) / r - dipole e^(-dipole_screening r) / r^4
// - dispersion / r^6 - slope r + constant
template <class Real>
struct alignas(16) VashishtaPair {
  Real cutoff_sq, steric, eta, charges, screening, dipole, dipole_screening, dispersion;
  Real slope, constant;
};

// Angles that bend, and one of the two pair terms.
struct BendingSpec {
  Elements elements;
  std::vector<BendingArm<double>> arms;
  std::vector<BendingAngle<double>> angles;
  std::vector<StillingerWeberPair<double>> stillinger_weber;
  std::vector<VashishtaPair<double>> vashishta;
  // sw/mod takes x to zero between these two.
  double window_from = HUGE_VAL, window_to = HUGE_VAL;
};

struct AdpSpec {
  struct Pair {
    int density;  // the spline of what the second type gives to the first
    int pair, dipole, quadrupole;
  };

  // A pair spline holds r times the energy.
  std::vector<Cubics> embeddings, densities, pairs, dipoles, quadrupoles;
  double inverse_dr = 0, inverse_drho = 0, cutoff_sq = 0;
  std::vector<int> embedding_of;  // by type
  std::vector<Pair> splines_of;   // by pair_index()
};

template <class Real>
struct alignas(16) MeamElement {
  Real beta[4], per_length, density;  // the lth density is density e^(-beta[l] (r per_length - 1))
  // An atom's t is the sum of `t` over that of `t_norm`, each weighted by the spherical density.
  Real t[3], t_norm[3];
  Real angular_weight[3];
  Real embedding;   // A Ec
  Real background;  // and times G(t . reference_shape), if any of those is not 0
  Real reference_shape[3];
  Real form;  // of G: `ibar`
};

template <class Real>
struct alignas(2 * sizeof(Real)) MeamScreen {
  Real least, most;  // Cmin and Cmax
};

struct MeamSpec {
  Elements elements;
  std::vector<MeamElement<double>> species;
  std::vector<MeamScreen<double>> screens;
  std::vector<Cubics> pairs;
  std::vector<double> scales;  // by pair_index()
  double inverse_dr = 0, cutoff = 0, cutoff_width = 0, smoothing = 0;
  double spacing = 0;  // the longest distance of nearest neighbors in any reference structure
  bool averages_t = true, linear_below_zero = false;
};

}  // namespace gale
