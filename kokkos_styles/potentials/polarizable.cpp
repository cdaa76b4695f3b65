// Lennard-Jones and Ewald terms for atoms with shells, and the damping of Drude dipoles.
//
// One kernel serves them all. Its branches go the same way in all threads.

#include "potentials/coulomb.h"
#include "potentials/sweep.h"

namespace gale {
namespace {

using Pole = PolarizableSpec::Pole;

template <class Real>
struct alignas(16) ChargeCoefficients {
  Real cutoff_sq, prefactor, rate;
  int order;
};

template <class Real>
struct alignas(2 * sizeof(Real)) SitePole {
  Real induced;
  int id;  // 0 for one that the table of poles lacks
};

template <class Real>
struct GatherPoles {
  Span<const SiteSource> images;
  Span<const int> tag;
  Span<const Pole> poles;
  int ids;
  Span<SitePole<Real>> at_sites;

  GALE_INLINE void operator()(int site) const {
    const int given = tag[images[site].atom];
    const int id = given > 0 && given < ids ? given : 0;
    at_sites[site] = {Real(poles[id].induced), id};
  }
};

// What is left of the energy of two induced charges, beyond the share `factor` that the Coulomb
// term has given them: Thole, Chem. Phys. 59, 341 (1981).
template <class Real>
GALE_INLINE Term<Real> thole_damping(Real x, Real factor) {
  const Real decay = std::exp(-x);
  return {mad(-decay, mad(x, Real(0.5), Real(1)), 1 - factor),
          mad(-decay, mad(x, mad(x, Real(0.5), Real(1)), Real(1)), 1 - factor)};
}

// The same between a charge and an induced one: Tang and Toennies, J. Chem. Phys. 80, 3726 (1984).
template <class Real>
GALE_INLINE Term<Real> tang_toennies_damping(Real x, int order, Real factor) {
  Real last = x;
  Real series = 1 + x;
  GALE_NO_UNROLL
  for (int k = 2; k <= order; ++k) {
    last *= x / Real(k);
    series += last;
  }
  const Real decay = -factor * std::exp(-x);
  return {decay * series, decay * mad(x, last, series)};
}

template <class Real>
struct PolarizablePass : Pass<Real> {
  static constexpr bool has_reach = true;
  using Damping = PolarizableSpec::Damping;

  Span<const typename LennardJones<Real>::Coefficients> dispersion_table;
  Span<const ChargeCoefficients<Real>> charge_table;
  Span<const Real> charges;
  Span<const SitePole<Real>> site_poles;
  Span<const Pole> poles;
  SpecialFactors<Real> special_lj, special_coulomb;
  ShellEwald<Real> ewald;
  bool has_ewald;
  Damping damping;
  int types;
  Real reach_sq;

  struct Center {
    int row;
    Real charge, induced;
    int partner;
  };

  GALE_INLINE Center center(int site, int type) const {
    const int row = pair_index(types, type, 0);
    if (damping == Damping::none) return {row, charges[site], 0, 0};
    return {row, charges[site], site_poles[site].induced, poles[site_poles[site].id].partner};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const Real rsq = other.rsq + Real(shell_rsq);
    const Real inverse_r = inverse_sqrt(rsq);
    const Real inverse_rsq = inverse_r * inverse_r;
    const ChargeCoefficients<Real> c = charge_table[me.row + other.type];
    const Real prefactor = rsq < c.cutoff_sq ? c.prefactor : 0;
    const Real factor = special_coulomb[other.level];
    const Real charge = charges[other.site];
    Real force_times_r = 0;
    if (has_ewald) {
      const Term<Real> term =
          ewald(prefactor * me.charge * charge, factor, rsq * inverse_r, inverse_r);
      force_times_r = term.force_times_r;
      sum.add_pair_energy(coulomb, term.energy);
      add_dispersion(me, other, inverse_rsq, force_times_r, sum);
    }
    if (damping != Damping::none) {
      const SitePole<Real> pole = site_poles[other.site];
      const bool thole = damping == Damping::thole;
      const Real product =
          thole ? me.induced * pole.induced
                : mad(me.charge - me.induced, pole.induced, me.induced * (charge - pole.induced));
      // A more distant image of the partner is not special, and is damped like any atom.
      const bool own = other.level != 0 && pole.id == me.partner;
      if (!own && prefactor * product != 0) {
        const Real x = c.rate * rsq * inverse_r;
        const Term<Real> share =
            thole ? thole_damping(x, factor) : tang_toennies_damping(x, c.order, factor);
        const Real bare = prefactor * product * inverse_r;
        force_times_r = mad(bare, share.force_times_r, force_times_r);
        sum.add_pair_energy(coulomb, bare * share.energy);
      }
    }
    sum.add_central(force_times_r * inverse_rsq, other.d);
  }

 private:
  template <class Sum>
  GALE_INLINE void add_dispersion(const Center &me, const Neighbor<Real> &other, Real inverse_rsq,
                                  Real &force_times_r, Sum &sum) const {
    const auto c = dispersion_table[me.row + other.type];
    const Real factor = special_lj[other.level];
    // An excluded pair may overlap so far that its energy overflows.
    const bool acts = other.rsq < c.cutoff_sq && factor != 0;
    const Term<Real> term = LennardJones<Real>()(c, other.rsq, inverse_rsq);
    sum.add_pair_energy(van_der_waals, acts ? factor * term.energy : 0);
    if (acts) force_times_r = mad(factor, term.force_times_r, force_times_r);
  }
};

template <class Real>
class Polarizable : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    using Pair = PolarizableSpec::Pair;
    const auto &spec = std::get<PolarizableSpec>(any);
    types_ = types;
    if (spec.poles && spec.poles != spec_.poles) poles_.upload(*spec.poles);
    spec_ = {spec.ewald, spec.screening, spec.damping, {}, spec.poles};
    upload_as(dispersion_, spec.pairs,
              [](const Pair &pair) { return LennardJones<Real>::convert(pair.lennard_jones); });
    upload_as(electrostatics_, spec.pairs, [](const Pair &pair) {
      return ChargeCoefficients<Real>{Real(pair.coulomb.cutoff_sq), Real(pair.coulomb.prefactor),
                                      Real(pair.rate), pair.order};
    });
    reach_sq_ = 0;
    for (const Pair &pair : spec.pairs) {
      reach_sq_ =
          larger(reach_sq_, Real(larger(pair.lennard_jones.cutoff_sq, pair.coulomb.cutoff_sq)));
    }
  }

  void evaluate(Workspace &work) override {
    using Ewald = PolarizableSpec::Ewald;
    if (spec_.damping != PolarizableSpec::Damping::none) {
      site_poles_.resize(work.sites.count());
      launch("gale::gather_poles", work.sites.count(),
             GatherPoles<Real>{work.sites.images().view(), work.atoms.tag.view(), poles_.view(),
                               static_cast<int>(poles_.size()), site_poles_.span()});
    }
    sweep("gale::polarizable", work, work.neighbors,
          PolarizablePass<Real>{{},
                                dispersion_.view(),
                                electrostatics_.view(),
                                work.sites.charges<Real>(),
                                site_poles_.view(),
                                poles_.view(),
                                SpecialFactors<Real>(work.request.special_lj),
                                SpecialFactors<Real>(work.request.special_coulomb),
                                {Real(spec_.screening), spec_.ewald == Ewald::spreads_all},
                                spec_.ewald != Ewald::none,
                                spec_.damping,
                                types_,
                                reach_sq_});
  }

 private:
  int types_ = 0;
  Real reach_sq_ = 0;
  PolarizableSpec spec_;
  Buffer<typename LennardJones<Real>::Coefficients> dispersion_{"Lennard-Jones coefficients"};
  Buffer<ChargeCoefficients<Real>> electrostatics_{"Coulomb coefficients"};
  Buffer<Pole> poles_{"Drude dipoles"};
  Buffer<SitePole<Real>> site_poles_{"sites' induced charges"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const PolarizableSpec & /*kind*/, Precision precision) {
  return in_precision<Polarizable>(precision);
}

}  // namespace gale
