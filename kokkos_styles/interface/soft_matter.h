// The coefficients of dipoles, dissipative particles and colloids. Tables follow pair_index().
#pragma once

#include <cstdint>
#include <vector>

namespace gale {

// c12 / r^12 - c6 / r^6 + bowl r^2 - offset, and the charges and dipoles times the prefactor.
template <class Real>
struct alignas(16) DipolePair {
  Real cutoff_sq, c12, c6, bowl, offset;
  Real coulomb_cutoff_sq, prefactor;
};

struct DipoleSpec {
  enum class Form : std::uint8_t { cut, shifted_force, ewald };

  Form form = Form::cut;
  double splitting = 0;  // g_ewald
  std::vector<DipolePair<double>> pairs;
};

template <class Real>
struct alignas(16) DpdPair {
  Real cutoff, repulsion, root_friction;
};

struct DpdSpec {
  std::vector<DpdPair<double>> pairs;
};

struct ColloidSpec {
  enum class Form : std::uint8_t { hamaker, yukawa };
  struct Pair {
    double cutoff_sq;
    double strength;  // A
    double sigma;     // for Yukawa's form, the screening length
    double radius, other_radius;
    double offset;
  };

  Form form = Form::hamaker;
  std::vector<Pair> pairs;
};

}  // namespace gale
