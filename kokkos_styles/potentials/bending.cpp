// Pairs, and angles that bend: Stillinger and Weber, Phys. Rev. B 31, 5262 (1985); with the window
// of Jiang, Acta Mech. Solida Sin. 32, 17 (2019); and Vashishta et al., J. Appl. Phys. 101, 103515
// (2007).

#include "potentials/bond_sweep.h"

namespace gale {
namespace {

// exp(softness / (r - end)). Rounding must not take r past the end.
template <class Real>
GALE_INLINE Sloped<Real> vanishing(Real softness, Real r, Real end) {
  constexpr Real closest = std::is_same_v<Real, float> ? Real(1e-6) : Real(1e-14);
  const Real inverse = 1 / smaller(r - end, -closest * end);
  const Real value = std::exp(softness * inverse);
  return {value, -softness * inverse * inverse * value};
}

// factor r^-exponent
template <class Real>
GALE_INLINE Sloped<Real> falling(Real factor, Real exponent, Real inverse_r) {
  const Real square = inverse_r * inverse_r;
  const Real value = factor * (exponent == 0   ? 1
                               : exponent == 4 ? square * square
                                               : power(inverse_r, exponent));
  return {value, -exponent * inverse_r * value};
}

template <class R>
struct BendingFormula {
  using Real = R;
  using Value = Sloped<Real>;
  static constexpr int notes = 0;

  Span<const BendingArm<Real>> arms;
  Span<const BendingAngle<Real>> angles;
  Span<const StillingerWeberPair<Real>> pairs;  // empty if a pass has the pair term
  Real window_from, window_to;

  // The manual of sw/mod defines its force without the window's own slope.
  GALE_INLINE Value bending(const BendingAngle<Real> &c, Real cosine) const {
    Real x = cosine - c.rest;
    if (const Real beyond = std::abs(x) - window_from; beyond > 0) {
      const Real width = window_to - window_from;
      x *= beyond < width ? (1 + std::cos(Real(M_PI) * beyond / width)) / 2 : 0;
    }
    const Real inverse = c.saturation == 0 ? 1 : 1 / mad(c.saturation * x, x, Real(1));
    const Real pull = c.stiffness * x * inverse;
    return {pull * x, 2 * pull * inverse};
  }

  template <class Atom>
  GALE_INLINE void operator()(Atom &atom) const {
    atom.choose_bonds(
        [&](const Bond<Real> &j) { return j.rsq < arms[atom.pair_with(j)].cutoff_sq; });
    const auto strength = [&](const Bond<Real> &bond) {
      const BendingArm<Real> arm = arms[atom.pair_with(bond)];
      return vanishing(arm.softness, bond.r, arm.end);
    };

    atom.load_each_bond([&](const Bond<Real> &j, auto &load) {
      if (pairs) {
        const StillingerWeberPair<Real> c = pairs[atom.pair_with(j)];
        const Value term =
            (falling(c.push, c.p, j.inverse_r) + falling(-c.pull, c.q, j.inverse_r)) *
            vanishing(c.sigma, j.r, arms[atom.pair_with(j)].end) * atom.share_of(j);
        load.add_pair(term.value, term.slope * j.inverse_r);
      }
      const Value own = strength(j);
      if (own.value == 0) return;
      atom.each_other(j, [&](const Bond<Real> &k) {
        const Value other = strength(k);
        const Real cosine = j.cosine_with(k);
        const Value bent = bending(angles[atom.angle_of(j, k)], cosine);
        const Real both = own.value * other.value;
        load.add_angle(k, AngleTerm<Real>::from_slopes(
                              j, k, cosine, both * bent.value, own.slope * other.value * bent.value,
                              own.value * other.slope * bent.value, both * bent.slope));
      });
    });
  }
};

template <class Real>
struct VashishtaPass : Pass<Real> {
  static constexpr bool reads_trios = false;
  static constexpr bool light = std::is_same_v<Real, float>;

  Span<const VashishtaPair<Real>> pairs;
  ElementMap elements;

  GALE_INLINE int center(int /*site*/, int type) const { return elements[type]; }

  template <class Sum>
  GALE_INLINE void pair(int element, const Neighbor<Real> &other, Sum &sum) const {
    const VashishtaPair<Real> c = pairs[elements.index(element, elements[other.type])];
    if (!(other.rsq < c.cutoff_sq)) return;
    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real r = other.rsq * inverse_r;
    const Real inverse_r4 = inverse_r * inverse_r * inverse_r * inverse_r;
    const Real steric = c.steric * std::exp(c.eta * std::log(inverse_r));
    const Real charges = c.charges * inverse_r * std::exp(-c.screening * r);
    const Real dipole = c.dipole * inverse_r4 * std::exp(-c.dipole_screening * r);
    const Real dispersion = c.dispersion * inverse_r4 * inverse_r * inverse_r;
    const Real force_times_r =
        mad(c.eta, steric, mad(c.slope, r, -6 * dispersion)) +
        mad(mad(c.screening, r, Real(1)), charges, -mad(c.dipole_screening, r, Real(4)) * dipole);
    sum.add_central(force_times_r * inverse_r * inverse_r, other.d);
    sum.add_pair_energy(van_der_waals,
                        steric + charges - dipole - dispersion + mad(-c.slope, r, c.constant));
  }
};

template <class Real>
class Bending : public BondPotential {
 public:
  void set(int /*types*/, const PotentialSpec &any) override {
    const auto &spec = std::get<BendingSpec>(any);
    const auto arms = felt_arms(spec);
    double reach_sq = 0;
    for (const auto &arm : arms) reach_sq = larger(reach_sq, arm.cutoff_sq);
    for (const auto &pair : spec.vashishta) reach_sq = larger(reach_sq, pair.cutoff_sq);
    set_elements(spec.elements, std::sqrt(reach_sq));
    upload_rounded(arms_, arms);
    upload_rounded(angles_, spec.angles);
    upload_rounded(short_pairs_, spec.stillinger_weber);
    upload_rounded(long_pairs_, spec.vashishta);
    formula_ = {arms_.view(), angles_.view(), short_pairs_.view(), Real(spec.window_from),
                Real(spec.window_to)};
  }

  void evaluate(Workspace &work) override {
    if (long_pairs_.size() == 0) return sweep_bonds("gale::stillinger_weber", work, formula_);
    sweep("gale::vashishta_pairs", work, work.neighbors,
          VashishtaPass<Real>{{}, long_pairs_.view(), element_map()});
    sweep_bonds("gale::vashishta_angles", work, formula_);
  }

 private:
  // All terms fade as exp(-softness / (end - r)). From exp(-24) on, their forces are lost in the
  // rounding of a float, and in a crystal most second neighbors lie there.
  static std::vector<BendingArm<double>> felt_arms(const BendingSpec &spec) {
    auto arms = spec.arms;
    for (std::size_t k = 0; k < arms.size() && std::is_same_v<Real, float>; ++k) {
      double softness = arms[k].softness;
      if (!spec.stillinger_weber.empty())
        softness = smaller(softness, spec.stillinger_weber[k].sigma);
      const double felt = arms[k].end - clamp(softness / 24, 0.0, arms[k].end / 20);
      arms[k].cutoff_sq = smaller(arms[k].cutoff_sq, felt * felt);
    }
    return arms;
  }

  BendingFormula<Real> formula_{};
  Buffer<BendingArm<Real>> arms_{"arms of angles"};
  Buffer<BendingAngle<Real>> angles_{"bending coefficients"};
  Buffer<StillingerWeberPair<Real>> short_pairs_{"Stillinger-Weber pairs"};
  Buffer<VashishtaPair<Real>> long_pairs_{"Vashishta pairs"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const BendingSpec & /*kind*/, Precision precision) {
  return in_precision<Bending>(precision);
}

}  // namespace gale
