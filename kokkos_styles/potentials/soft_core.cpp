// Soft cores: Beutler et al., Chem. Phys. Lett. 222, 529 (1994).
//
// One kernel serves all forms. Its branches go the same way in all threads.

#include "potentials/coulomb.h"
#include "potentials/trio_sweep.h"

namespace gale {
namespace {

template <class Real>
struct alignas(16) SoftCoefficients {
  Real cutoff_sq, strength, steepness, place, rest;
  Real coulomb_cutoff_sq, prefactor, core_sq;
};

template <class Real>
struct SoftCorePass : Pass<Real> {
  static constexpr bool has_reach = true;
  using Form = SoftCoreSpec::Form;

  Span<const SoftCoefficients<Real>> table;
  Span<const Real> charges;  // empty for a style without them
  SpecialFactors<Real> special_lj, special_coulomb;
  Form form;
  Real switch_from_sq, screening;
  int types;
  Real reach_sq;

  struct Center {
    int row;
    Real charge;
  };
  // Not times r, as in other terms: these go to r = 0.
  struct Value {
    Real energy, force_over_r;
  };

  GALE_INLINE Center center(int site, int type) const {
    return {pair_index(types, type, 0), charges ? charges[site] : 0};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const SoftCoefficients<Real> c = table[me.row + other.type];
    Real force_over_r = 0;
    if (charges && other.rsq < c.coulomb_cutoff_sq) {
      const Real product = c.prefactor * me.charge * charges[other.site];
      const Value unit = electrostatics(c.core_sq, other.rsq, special_coulomb[other.level]);
      force_over_r = product * unit.force_over_r;
      sum.add_pair_energy(coulomb, product * unit.energy);
    }
    const Real factor = special_lj[other.level];
    if (other.rsq < c.cutoff_sq && factor != 0) {
      const Value term = form == Form::morse ? morse(c, other.rsq) : dispersion(c, other.rsq);
      force_over_r = mad(factor, term.force_over_r, force_over_r);
      sum.add_pair_energy(van_der_waals, factor * term.energy);
    }
    sum.add_central(force_over_r, other.d);
  }

 private:
  // Two atoms may coincide. The force between them then has no direction, and comes out as zero.
  static GALE_INLINE Real inverse_distance(Real rsq) { return inverse_sqrt(rsq + Real(shell_rsq)); }

  GALE_INLINE Value electrostatics(Real core_sq, Real rsq, Real factor) const {
    const Real inverse = inverse_sqrt(core_sq + rsq);
    if (screening == 0) return {factor * inverse, factor * inverse * inverse * inverse};
    const Real inverse_r = inverse_distance(rsq);
    const Real x = screening * rsq * inverse_r;
    const Real gaussian = std::exp(-x * x);
    const Real t = 1 / mad(Real(erfc_fit_slope), x, Real(1));
    const Real energy = inverse * mad(t * erfc_fit(t), gaussian, factor - 1);
    const Real fading = Real(ewald_two_over_root_pi) * screening * gaussian * inverse_r;
    return {energy, inverse * mad(energy, inverse, fading)};
  }

  GALE_INLINE Value dispersion(const SoftCoefficients<Real> &c, Real rsq) const {
    const Real r4 = c.steepness * rsq * rsq;
    const Real inverse = 1 / mad(r4, rsq, c.place);
    const Real scale = c.strength * inverse;
    if (form == Form::class2) {
      const Real root = std::sqrt(inverse);
      return {mad(scale, 2 * root - 3, -c.rest), 18 * r4 * scale * inverse * (root - 1)};
    }
    const Value plain{mad(4 * scale, inverse - 1, -c.rest),
                      24 * r4 * scale * inverse * (2 * inverse - 1)};
    if (switch_from_sq < 0 || rsq <= switch_from_sq) return plain;
    const Real per_width = 1 / (c.cutoff_sq - switch_from_sq);
    const Real left = (c.cutoff_sq - rsq) * per_width;
    const Real weight = charmm_switch(left);
    const Real fade = 12 * left * (1 - left) * per_width;
    return {plain.energy * weight, mad(plain.force_over_r, weight, plain.energy * fade)};
  }

  static GALE_INLINE Value morse(const SoftCoefficients<Real> &c, Real rsq) {
    const Real inverse_r = inverse_distance(rsq);
    const Real x = std::exp(c.steepness * mad(-rsq, inverse_r, c.place));
    const Real cubic = c.rest * x * x;
    return {x * mad(c.strength, x - 2, cubic),
            c.steepness * inverse_r * x * mad(2 * c.strength, x - 1, 3 * cubic)};
  }
};

template <class Real>
class SoftCore : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<SoftCoreSpec>(any);
    types_ = types;
    form_ = spec.form;
    switch_from_sq_ = Real(spec.switch_from_sq);
    screening_ = Real(spec.screening);
    charged_ = !spec.electrostatics.empty();
    reach_sq_ = 0;
    std::vector<SoftCoefficients<Real>> table(table_size(types));
    for (std::size_t k = 0; k < table.size(); ++k) {
      const auto d = spec.dispersion.empty() ? SoftCoreSpec::Dispersion{} : spec.dispersion[k];
      const auto e = charged_ ? spec.electrostatics[k] : SoftCoreSpec::Electrostatics{};
      table[k] = {Real(d.cutoff_sq), Real(d.strength),  Real(d.steepness), Real(d.place),
                  Real(d.rest),      Real(e.cutoff_sq), Real(e.prefactor), Real(e.core_sq)};
      reach_sq_ = larger(reach_sq_, Real(larger(d.cutoff_sq, e.cutoff_sq)));
    }
    table_.upload(table);
  }

  void evaluate(Workspace &work) override {
    sweep_molecules("gale::soft_core", work,
                    SoftCorePass<Real>{{},
                                       table_.view(),
                                       charged_ ? work.sites.charges<Real>() : Span<const Real>{},
                                       SpecialFactors<Real>(work.request.special_lj),
                                       SpecialFactors<Real>(work.request.special_coulomb),
                                       form_,
                                       switch_from_sq_,
                                       screening_,
                                       types_,
                                       reach_sq_});
  }

  double reach() const override { return std::sqrt(double{reach_sq_}); }

 private:
  int types_ = 0;
  SoftCoreSpec::Form form_ = SoftCoreSpec::Form::none;
  bool charged_ = false;
  Real switch_from_sq_ = -1, screening_ = 0, reach_sq_ = 0;
  Buffer<SoftCoefficients<Real>> table_{"soft-core coefficients"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const SoftCoreSpec & /*kind*/, Precision precision) {
  return in_precision<SoftCore>(precision);
}

}  // namespace gale
