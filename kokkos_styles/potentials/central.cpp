// A van der Waals term and a Coulomb term, composed.

#include <type_traits>

#include "potentials/coulomb.h"
#include "potentials/trial_sweep.h"
#include "potentials/trio_sweep.h"
#include "potentials/van_der_waals.h"

namespace gale {
namespace {

template <class Real>
struct alignas(2 * sizeof(Real)) CoulombCoefficients {
  Real cutoff_sq, prefactor;
};

// A Coulomb term whose cutoff and prefactor may differ among the pairs of types.
template <class Coulomb>
struct ByTypes : Coulomb {};

template <class Coulomb>
constexpr bool alike_for_all_types = true;
template <class Coulomb>
constexpr bool alike_for_all_types<ByTypes<Coulomb>> = false;

// With `one_type`, the coefficients stay in registers, and the cache serves the sites alone.
template <class Real, class VanDerWaals, class Coulomb, bool one_type>
struct CentralPass : Pass<Real> {
  static constexpr bool charged = !std::is_same_v<Coulomb, NoCoulomb>;
  static constexpr bool has_epilogue = true;
  static constexpr bool has_reach = charged;
  static constexpr bool loads = true, has_bare_atoms = true;
  static constexpr bool reads_trios = !one_type;

  VanDerWaals dispersion;
  Coulomb electrostatics;
  Span<const typename VanDerWaals::Coefficients> dispersion_table;
  Span<const CoulombCoefficients<Real>> coulomb_table;
  CoulombCoefficients<Real> common;
  Span<const Real> charges;
  Span<const char> bare;  // by type: whether it has no van der Waals term with any
  SpecialFactors<Real> special_lj, special_coulomb;
  int types;
  Real reach_sq;

  struct Center {
    int row;
    Real charge, field;  // the second with the common prefactor
    typename VanDerWaals::Coefficients with_own_type;
  };

  GALE_INLINE Center center(int site, int type) const {
    const int row = pair_index(types, type, 0);
    return {row, load(site), common.prefactor * load(site), dispersion_table[row + type]};
  }

  GALE_INLINE Real load(std::uint32_t site) const { return charged ? charges[site] : 0; }
  GALE_INLINE bool is_bare(int type) const { return bare[type] != 0; }

  GALE_INLINE CoulombCoefficients<Real> coulomb_of([[maybe_unused]] int types) const {
    if constexpr (alike_for_all_types<Coulomb>) {
      return common;
    } else {
      return coulomb_table[types];
    }
  }

  // Terms beyond their cutoff are computed and discarded: some lane of a warp needs them anyway.
  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, [[maybe_unused]] Real charge,
                        Sum &sum) const {
    Real force_times_r = 0;
    Real inverse_rsq = 0;
    if constexpr (charged) {
      const CoulombCoefficients<Real> c = coulomb_of(me.row + other.type);
      const Real field = alike_for_all_types<Coulomb> ? me.field : c.prefactor * me.charge;
      const Real product = other.rsq < c.cutoff_sq ? field : 0;
      const Real inverse_r = inverse_sqrt(other.rsq);
      const Term<Real> term = electrostatics(product * charge, special_coulomb[other.level],
                                             other.rsq * inverse_r, inverse_r);
      force_times_r = term.force_times_r;
      sum.add_pair_energy(coulomb, term.energy);
      inverse_rsq = inverse_r * inverse_r;
    } else {
      inverse_rsq = 1 / other.rsq;
    }

    if (other.with_bare_atom) {
      if constexpr (charged) sum.add_central(force_times_r * inverse_rsq, other.d);
      return;
    }
    const auto c = one_type ? me.with_own_type : dispersion_table[me.row + other.type];
    const Real factor = special_lj[other.level];
    // An excluded pair may overlap so far that its energy overflows.
    const bool acts = other.rsq < c.cutoff_sq && factor != 0;
    const Term<Real> term = dispersion(c, other.rsq, inverse_rsq);
    sum.add_pair_energy(van_der_waals, acts ? factor * term.energy : 0);
    if constexpr (charged) {
      if (acts) force_times_r = mad(factor, term.force_times_r, force_times_r);
      sum.add_central(force_times_r * inverse_rsq, other.d);
    } else {
      sum.add_central(acts ? factor * term.force_times_r * inverse_rsq : 0, other.d);
    }
  }

  template <class Sum>
  GALE_INLINE void finish([[maybe_unused]] const Center &me, int /*atom*/,
                          [[maybe_unused]] Sum &sum) const {
    if constexpr (charged) sum.add_own_energy(coulomb, electrostatics.self * me.charge * me.charge);
  }
};

struct LennardJonesTerms : TrialTerms {
  Span<const LennardJones<double>::Coefficients> table;
  int types;

  GALE_INLINE double energy(int type, int other_type, double rsq) const {
    return LennardJones<double>()(table[pair_index(types, type, other_type)], rsq, 1 / rsq).energy;
  }
};

template <class Real>
class Central : public Potential {
 public:
  void set(int types, const PotentialSpec &spec) override {
    types_ = types;
    const auto &whole = std::get<CentralSpec>(spec);
    spec_ = whole.without_tables();
    upload_as(dispersion_, whole.lennard_jones, LennardJones<Real>::convert);
    upload_as(coulomb_, whole.coulomb_pairs, [](const CoulombPair &pair) {
      return CoulombCoefficients<Real>{Real(pair.cutoff_sq), Real(pair.prefactor)};
    });
    std::vector<char> bare(types + 1, 1);
    for (std::size_t k = 0; k < whole.lennard_jones.size(); ++k) {
      const LennardJonesPair &pair = whole.lennard_jones[k];
      if (pair.c12 != 0 || pair.c6 != 0 || pair.offset != 0) bare[k / (types + 1)] = 0;
    }
    bare_.upload(bare);
    reach_sq_ = 0;
    for (const auto &pair : whole.lennard_jones)
      reach_sq_ = larger(reach_sq_, Real(pair.cutoff_sq));
    for (const auto &pair : whole.coulomb_pairs)
      reach_sq_ = larger(reach_sq_, Real(pair.cutoff_sq));
    // A pair with no cutoff is another style's, and is not listed.
    common_ = {};
    alike_ = true;
    for (const CoulombPair &pair : whole.coulomb_pairs) {
      if (pair.cutoff_sq == 0) continue;
      alike_ = alike_ && (common_.cutoff_sq == 0 || pair.prefactor == common_.prefactor);
      common_ = pair;
    }
  }

  void evaluate(Workspace &work) override {
    using Kind = CentralSpec::Coulomb;
    const LennardJones<Real> plain;
    const CharmmLennardJones<Real> switched{Real(spec_.switch_from_sq)};
    const auto force_switched = [&] {
      return ForceSwitchedLennardJones<Real>::between(spec_.switch_from_sq,
                                                      spec_.force_switch_to_sq);
    };
    switch (spec_.coulomb) {
      case Kind::none:
        if (types_ == 1) return run<true>("gale::lj", work, plain, NoCoulomb{});
        return run("gale::lj", work, plain, NoCoulomb{});
      case Kind::cut: return run("gale::lj_coul_cut", work, plain, ByTypes<PlainCoulomb<Real>>{});
      case Kind::debye:
        return run("gale::lj_coul_debye", work, plain,
                   ByTypes<DebyeCoulomb<Real>>{{Real(spec_.screening)}});
      case Kind::dsf:
        return run("gale::lj_coul_dsf", work, plain, shifted_coulomb<Real, false>(spec_, work));
      case Kind::wolf:
        return run("gale::lj_coul_wolf", work, plain, shifted_coulomb<Real, true>(spec_, work));
      case Kind::ewald: {
        // Only coul/long scales its pairs one by one.
        const EwaldCoulomb<Real> ewald(spec_);
        if (!alike_) return run("gale::coul_long", work, plain, ByTypes<EwaldCoulomb<Real>>{ewald});
        if (spec_.switch_from_sq < 0) return run("gale::lj_coul_long", work, plain, ewald);
        if (spec_.force_switch_to_sq > 0) {
          return run("gale::charmmfsw_coul_long", work, force_switched(), ewald);
        }
        return run("gale::charmm_coul_long", work, switched, ewald);
      }
      case Kind::charmm:
        return run("gale::charmm_coul_charmm", work, switched, switched_coulomb<Real>(spec_));
      case Kind::charmmfsh:
        return run("gale::charmmfsw_coul_charmmfsh", work, force_switched(),
                   ForceShiftedCoulomb<Real>{Real(1 / spec_.coulomb_cutoff)});
    }
  }

  void try_edits([[maybe_unused]] const TrialWork &work) override {
    if constexpr (std::is_same_v<Real, double>)
      sweep_trials(work, LennardJonesTerms{{}, dispersion_.view(), types_});
  }

  double reach() const override { return std::sqrt(double{reach_sq_}); }

 private:
  template <bool one_type = false, class VanDerWaals, class Coulomb>
  void run(const char *label, Workspace &work, const VanDerWaals &dispersion,
           const Coulomb &electrostatics) {
    const CentralPass<Real, VanDerWaals, Coulomb, one_type> pass{
        {},
        dispersion,
        electrostatics,
        dispersion_.view(),
        coulomb_.view(),
        {Real(common_.cutoff_sq), Real(common_.prefactor)},
        work.sites.charges<Real>(),
        bare_.view(),
        SpecialFactors<Real>(work.request.special_lj),
        SpecialFactors<Real>(work.request.special_coulomb),
        types_,
        reach_sq_};
    if constexpr (one_type) {
      sweep(label, work, work.neighbors, pass);
    } else {
      sweep_molecules(label, work, pass);
    }
  }

  int types_ = 0;
  Real reach_sq_ = 0;
  CentralSpec spec_;
  CoulombPair common_{};
  bool alike_ = true;
  Buffer<typename LennardJones<Real>::Coefficients> dispersion_{"Lennard-Jones coefficients"};
  Buffer<CoulombCoefficients<Real>> coulomb_{"Coulomb coefficients"};
  Buffer<char> bare_{"types without dispersion"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const CentralSpec & /*kind*/, Precision precision) {
  return in_precision<Central>(precision);
}

}  // namespace gale
