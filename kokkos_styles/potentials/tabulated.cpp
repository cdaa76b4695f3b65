// A tabulated function of distance, alone or with a Coulomb term.

#include <stdexcept>
#include <type_traits>

#include "formulas/curve.h"
#include "potentials/coulomb.h"
#include "potentials/trial_sweep.h"
#include "potentials/trio_sweep.h"

namespace gale {
namespace {

// What the force needs of a pair of types, in one load.
template <class Real>
struct alignas(16) CurveUse {
  Real cutoff_sq, force_scale, coulomb_cutoff_sq;
  int first;
};

template <class Real, bool links>
struct CurvesByTypes {
  Span<const Piece<Real>> slopes;
  Span<const Real> energies;
  Span<const CurveUse<Real>> uses;
  Span<const Real> energy_scales;

  struct Value {
    Real force_over_r, energy;
  };
  // All pairs beyond the cutoff read the last piece, and so cost the cache next to nothing.
  GALE_INLINE Value operator()(const CurveUse<Real> &use, int types, Real rsq) const {
    const auto at = read_curve<links>(slopes, energies, use.first, rsq / use.cutoff_sq);
    return {use.force_scale * at.slope, energy_scales[types] * at.energy};
  }
};

// With `one_type`, the choice of the curve stays in registers.
template <class Real, class Coulomb, bool links, bool one_type>
struct TabulatedPass : Pass<Real> {
  static constexpr bool has_epilogue = true;
  static constexpr bool light = std::is_same_v<Real, float>;
  static constexpr bool charged = !std::is_same_v<Coulomb, NoCoulomb>;
  static constexpr bool two_curves = std::is_same_v<Coulomb, CurvesByTypes<Real, true>>;

  CurvesByTypes<Real, links> dispersion;
  Coulomb electrostatics;
  Real prefactor, added_rsq;
  Span<const Real> charges;
  SpecialFactors<Real> special_force, special_energy, special_coulomb;
  int types;
  Real reach_sq;

  struct Center {
    int row;
    Real charge;
    CurveUse<Real> with_own_type;
  };

  GALE_INLINE Center center(int site, int type) const {
    const int row = pair_index(types, type, 0);
    return {row, charged ? charges[site] : 0, dispersion.uses[row + type]};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const int both = me.row + other.type;
    const CurveUse<Real> use = one_type ? me.with_own_type : dispersion.uses[both];
    const auto value = dispersion(use, both, other.rsq);
    const Real for_force = special_force[other.level];
    const Real for_energy = special_energy[other.level];
    // An excluded pair may overlap so far that its energy overflows.
    const bool within = other.rsq < use.cutoff_sq;
    Real force_over_r = within && for_force != 0 ? for_force * value.force_over_r : 0;
    sum.add_pair_energy(van_der_waals, within && for_energy != 0 ? for_energy * value.energy : 0);

    if constexpr (two_curves) {
      const CurveUse<Real> second = electrostatics.uses[both];
      const auto unit = electrostatics(second, both, other.rsq);
      const Real product = special_coulomb[other.level] * me.charge * charges[other.site];
      const bool acts = other.rsq < second.cutoff_sq && product != 0;
      force_over_r += acts ? product * unit.force_over_r : 0;
      sum.add_pair_energy(coulomb, acts ? product * unit.energy : 0);
    } else if constexpr (charged) {
      const Real product = other.rsq < use.coulomb_cutoff_sq ? prefactor * me.charge : 0;
      const Real rsq = other.rsq + added_rsq;
      const Real inverse_r = inverse_sqrt(rsq);
      const Term<Real> term = electrostatics(
          product * charges[other.site], special_coulomb[other.level], rsq * inverse_r, inverse_r);
      force_over_r = mad(term.force_times_r, inverse_r * inverse_r, force_over_r);
      sum.add_pair_energy(coulomb, term.energy);
    }
    sum.add_central(force_over_r, other.d);
  }

  template <class Sum>
  GALE_INLINE void finish([[maybe_unused]] const Center &me, int /*atom*/,
                          [[maybe_unused]] Sum &sum) const {
    if constexpr (charged && !two_curves) {
      sum.add_own_energy(coulomb, electrostatics.self * me.charge * me.charge);
    }
  }
};

struct CurveTerms : TrialTerms {
  CurvesByTypes<double, true> curves;
  int types;

  GALE_INLINE double energy(int type, int other_type, double rsq) const {
    const int both = pair_index(types, type, other_type);
    const CurveUse<double> use = curves.uses[both];
    return rsq < use.cutoff_sq ? curves(use, both, rsq).energy : 0;
  }
};

template <class Real>
class Tabulated : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<TabulatedSpec>(any);
    types_ = types;
    if (spec.curves != curves_ || first_of_.empty()) upload_curves(spec);
    upload_uses(spec.dispersion, spec.electrostatics.coulomb_pairs, dispersion_);
    upload_uses(spec.per_charges, {}, per_charges_);
    electrostatics_ = spec.electrostatics.without_tables();
    common_ = {};
    for (const CoulombPair &pair : spec.electrostatics.coulomb_pairs) {
      if (pair.cutoff_sq > 0) common_ = pair;
    }
    reach_sq_ = 0;
    for (const TabulatedSpec::Use &use : spec.dispersion)
      reach_sq_ = larger(reach_sq_, use.cutoff_sq);
    longest_sq_ = reach_sq_;
    for (const TabulatedSpec::Use &use : spec.per_charges)
      longest_sq_ = larger(longest_sq_, use.cutoff_sq);
    for (const CoulombPair &pair : spec.electrostatics.coulomb_pairs)
      longest_sq_ = larger(longest_sq_, pair.cutoff_sq);
    weighs_force_ = spec.weighs_force;
    weighs_energy_ = spec.weighs_energy;
    for_shells_ = spec.for_shells;
  }

  void evaluate(Workspace &work) override {
    using Kind = CentralSpec::Coulomb;
    if (per_charges_.uses.size() > 0) {
      return run("gale::tabulated_coul", work, view<true>(per_charges_));
    }
    // Only the commonest have a kernel without links.
    constexpr bool in_double = std::is_same_v<Real, double>;
    switch (electrostatics_.coulomb) {
      case Kind::none:
        if (has_links_) return run("gale::tabulated", work, NoCoulomb{});
        if (types_ > 1) return run<in_double>("gale::tabulated", work, NoCoulomb{});
        return run<in_double, !in_double>("gale::tabulated", work, NoCoulomb{});
      case Kind::cut: return run("gale::tabulated_coul_cut", work, PlainCoulomb<Real>{});
      case Kind::dsf:
      case Kind::wolf:
        return run("gale::tabulated_coul_shifted", work,
                   shifted_coulomb<Real, true>(electrostatics_, work));
      case Kind::ewald: {
        if (for_shells_) {
          return run("gale::tabulated_coul_long_cs", work,
                     ShellEwald<Real>{Real(electrostatics_.screening), false});
        }
        const EwaldCoulomb<Real> ewald(electrostatics_);
        if (has_links_) return run("gale::tabulated_coul_long", work, ewald);
        return run<in_double>("gale::tabulated_coul_long", work, ewald);
      }
      default: throw std::logic_error("a tabulated style cannot have this Coulomb term");
    }
  }

  void try_edits([[maybe_unused]] const TrialWork &work) override {
    if constexpr (std::is_same_v<Real, double>)
      sweep_trials(work, CurveTerms{{}, view<true>(dispersion_), types_});
  }

  double reach() const override { return std::sqrt(longest_sq_); }

 private:
  struct Uses {
    Buffer<CurveUse<Real>> uses{"tabulated type pairs"};
    Buffer<Real> energy_scales{"tabulated energy scales"};
  };

  // Pairs of types with no curve read the first, so there always is one.
  void upload_curves(const TabulatedSpec &spec) {
    curves_ = spec.curves;
    first_of_.assign(larger<std::size_t>(curves_.size(), 1), 0);
    has_links_ = false;
    Pieces<Real> all;
    for (std::size_t k = 0; k < curves_.size(); ++k) {
      const Pieces<Real> &own = curves_[k]->template in<Real>();
      first_of_[k] = static_cast<int>(all.slopes.size());
      has_links_ = has_links_ || own.has_links();
      all.slopes.insert(all.slopes.end(), own.slopes.begin(), own.slopes.end());
      all.energies.insert(all.energies.end(), own.energies.begin(), own.energies.end());
    }
    all.slopes.resize(larger<std::size_t>(all.slopes.size(), curve_pieces));
    all.energies.resize(all.slopes.size());
    slopes_.upload(all.slopes);
    energies_.upload(all.energies);
  }

  void upload_uses(const std::vector<TabulatedSpec::Use> &given,
                   const std::vector<CoulombPair> &coulomb_pairs, Uses &to) {
    std::vector<CurveUse<Real>> uses;
    uses.reserve(given.size());
    for (const TabulatedSpec::Use &use : given) {
      uses.push_back({Real(use.cutoff_sq), Real(use.force_scale),
                      Real(coulomb_pairs.empty() ? 0 : coulomb_pairs[uses.size()].cutoff_sq),
                      first_of_[use.curve]});
    }
    to.uses.upload(uses);
    upload_as(to.energy_scales, given,
              [](const TabulatedSpec::Use &use) { return Real(use.energy_scale); });
  }

  template <bool links>
  CurvesByTypes<Real, links> view(const Uses &of) const {
    return {slopes_.view(), energies_.view(), of.uses.view(), of.energy_scales.view()};
  }

  template <bool links = true, bool one_type = false, class Coulomb>
  void run(const char *label, Workspace &work, const Coulomb &electrostatics) {
    const std::array<double, 4> whole{1, 1, 1, 1};
    const Request &request = work.request;
    const TabulatedPass<Real, Coulomb, links, one_type> pass{
        {},
        view<links>(dispersion_),
        electrostatics,
        Real(common_.prefactor),
        Real(for_shells_ ? shell_rsq : 0),
        work.sites.charges<Real>(),
        SpecialFactors<Real>(weighs_force_ ? request.special_lj : whole),
        SpecialFactors<Real>(weighs_energy_ ? request.special_lj : whole),
        SpecialFactors<Real>(request.special_coulomb),
        types_,
        Real(longest_sq_)};
    if constexpr (std::is_same_v<Coulomb, EwaldCoulomb<Real>>) {
      sweep_molecules(label, work, pass);
    } else {
      sweep(label, work, work.neighbors, pass);
    }
  }

  int types_ = 0;
  double reach_sq_ = 0, longest_sq_ = 0;  // without and with the Coulomb terms
  std::vector<std::shared_ptr<const Curve>> curves_;
  std::vector<int> first_of_;  // by curve
  bool has_links_ = false, weighs_force_ = true, weighs_energy_ = true, for_shells_ = false;
  CentralSpec electrostatics_;
  CoulombPair common_{};
  Buffer<Piece<Real>> slopes_{"tabulated forces"};
  Buffer<Real> energies_{"tabulated energies"};
  Uses dispersion_, per_charges_;
};

}  // namespace

std::unique_ptr<Potential> make_potential(const TabulatedSpec & /*kind*/, Precision precision) {
  return in_precision<Tabulated>(precision);
}

}  // namespace gale
