// Lennard-Jones, Coulomb and Generalized Born solvation in three passes: the Born radii; the
// energies, with the forces at fixed radii; and the forces through the change of the radii.

#include <algorithm>

#include "potentials/born_terms.h"
#include "potentials/near_sweep.h"
#include "potentials/spread.h"
#include "potentials/tile_sweep.h"
#include "potentials/van_der_waals.h"

namespace gale {
namespace {

using born::Radial;

template <class Real>
struct alignas(16) Charged {
  Real charge, radius, inverse_radius;
};

template <class Real>
struct alignas(2 * sizeof(Real)) Chained {
  Real scaled_radius;
  Real pull;  // the energy's slope by the atom's descreening integral
};

template <class Real>
struct StoreRadius {
  Span<Charged<Real>> at_sites;
  Span<const Real> charges;
  GALE_INLINE void operator()(int site, double radius) const {
    at_sites[site] = {charges[site], Real(radius), Real(1 / radius)};
  }
};

template <class Real>
struct StorePull {
  Span<Chained<Real>> at_sites;
  Span<const Site<Real>> sites;
  Span<const Real> scaled_radii;
  GALE_INLINE void operator()(int site, double pull) const {
    at_sites[site] = {scaled_radii[sites[site].type], Real(pull)};
  }
};

// What the passes share. `cut` is whether there is a cutoff.
template <class Real, bool cut>
struct Model : Pass<Real> {
  [[maybe_unused]] static constexpr bool loads = true;
  Span<const BornSpec::Type> types;
  Span<const Real> offset_radii, scaled_radii;
  Span<const born::Neck<Real>> necks;
  int type_count;
  Real far_sq;  // beyond it, the series serves every pair of types
  born::Taper<Real> taper;

  GALE_INLINE bool out_of_reach(Real rsq) const { return cut && !(rsq < taper.cutoff_sq); }
  GALE_INLINE Radial<Real> tapered(const Radial<Real> &term, Real rsq) const {
    return cut ? term * taper(rsq) : term;
  }

  // What an atom of type `by`, with the scaled radius s, adds to the integral of one of type `of`.
  GALE_INLINE Radial<Real> near_descreening(int of, int by, Real s, Real rsq) const {
    const Real inverse_r = inverse_sqrt(rsq);
    const Real r = rsq * inverse_r;
    const Radial<Real> spheres = born::descreening(offset_radii[of], s, r, inverse_r);
    return necks ? spheres + necks[pair_index(type_count, of, by)](r, inverse_r) : spheres;
  }
};

struct Where {
  int site, type;
};

template <class Real, bool cut>
struct RadiusPass : Model<Real, cut> {
  static constexpr bool gives_forces = false;
  static constexpr bool reads_levels = false;
  static constexpr int extras = 1;

  bool rescale;
  Span<double> radius, radius_slope;
  StoreRadius<Real> store;

  struct Center {
    Where where;
    Real scaled_radius;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {{site, type}, this->scaled_radii[type]};
  }

  static GALE_INLINE bool load(std::int64_t /*site*/) { return false; }  // the type tells all

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, bool /*loaded*/,
                        Sum &sum) const {
    if (this->out_of_reach(other.rsq)) return;
    const Real s = this->scaled_radii[other.type];
    const Radial<Real> term = other.far || other.rsq > this->far_sq
                                  ? born::far_descreening(s, 1 / other.rsq)
                                  : this->near_descreening(me.where.type, other.type, s, other.rsq);
    sum.extra[0] += this->tapered(term, other.rsq).value;
  }

  template <class Sum>
  static GALE_INLINE void far_pair(const Center &a, const Center &b, const FarPair &pair, Sum &on_a,
                                   Sum &on_b) {
    on_a.extra[0] = born::plus_far_descreening(on_a.extra[0], b.scaled_radius, 1 / pair.rsq);
    on_b.extra[0] = born::plus_far_descreening(on_b.extra[0], a.scaled_radius, 1 / pair.rsq);
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    const born::Radius found = born::radius(this->types[me.where.type], rescale, sum.extra[0]);
    radius[atom] = found.value;
    radius_slope[atom] = found.slope;
    store(me.where.site, found.value);
  }
};

template <class Real>
struct alignas(2 * sizeof(Real)) Dispersion {
  Real push, pull;
};

template <class Real, bool cut, bool salt>
struct EnergyPass : Model<Real, cut> {
  static constexpr int extras = 1;  // twice the energy's slope by the atom's radius

  Span<const Charged<Real>> charged;
  Span<const Dispersion<Real>> dispersion;
  SpecialFactors<Real> special_lj, special_coulomb;
  born::Screening<Real, salt> screening;
  Real coulomb_constant;
  Span<const double> radius, radius_slope;
  Span<double> pull;
  StorePull<Real> store;

  struct Center {
    Where where;
    int row;
    Charged<Real> own;
    Real strength, decay;
  };

  GALE_INLINE Center center(int site, int type) const {
    const Charged<Real> me = charged[site];
    return {{site, type},
            pair_index(this->type_count, type, 0),
            me,
            coulomb_constant * me.charge,
            me.inverse_radius * Real(-M_LOG2E / 4)};
  }

  GALE_INLINE Charged<Real> load(std::int64_t site) const { return charged[site]; }

  // What is the same from both ends of a pair.
  struct Terms {
    Real push;
    Real by_product;  // twice the slope by the product of the radii
    Real lennard_jones, vacuum, solvation;

    template <class Sum>
    GALE_INLINE void add_to(Sum &sum, const Vec3<Real> &d, Real other_radius) const {
      sum.add_central(push, d);
      sum.extra[0] = mad(by_product, other_radius, sum.extra[0]);
      sum.add_pair_energy(van_der_waals, lennard_jones);
      sum.add_pair_energy(coulomb, vacuum);
      sum.add_pair_energy(polar, solvation);
    }
  };

  GALE_INLINE Terms terms(const Center &me, const Neighbor<Real> &other,
                          const Charged<Real> &they) const {
    const Real exponent = other.rsq * me.decay * they.inverse_radius;  // of two
    const Real gaussian = std::exp2(exponent);
    const auto [solvation, by_f] =
        screening(me.strength, they.charge, mad(me.own.radius * they.radius, gaussian, other.rsq));
    const Real damped = by_f * gaussian;

    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real inverse_rsq = inverse_r * inverse_r;
    Real vacuum = (me.strength * screening.inverse_solute) * they.charge * inverse_r;
    const Dispersion<Real> c = dispersion[me.row + other.type];
    Term<Real> lj = LennardJones<Real>()({0, c.push, c.pull, 0}, other.rsq, inverse_rsq);
    if (other.level != 0) {
      const Real factor = special_lj[other.level];
      lj = factor == 0 ? Term<Real>{0, 0}
                       : Term<Real>{factor * lj.energy, factor * lj.force_times_r};
      vacuum *= special_coulomb[other.level];
    }
    Real push = mad(vacuum + lj.force_times_r, inverse_rsq, mad(damped, Real(0.25), -by_f));

    Real weight = 1;
    if constexpr (cut) {
      const Radial<Real> taper = this->taper(other.rsq);
      weight = taper.value;
      push = mad(push, weight, -(solvation + vacuum + lj.energy) * taper.slope_over_r);
    }
    return {push, weight * damped * mad(exponent, Real(-M_LN2), Real(1)), weight * lj.energy,
            weight * vacuum, weight * solvation};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, const Charged<Real> &they,
                        Sum &sum) const {
    if (!this->out_of_reach(other.rsq)) terms(me, other, they).add_to(sum, other.d, they.radius);
  }

  // From b's end: it is the same in all lanes, so these read one row of the table, and what depends
  // on it alone takes no registers.
  template <class Sum>
  GALE_INLINE void far_pair(const Center &a, const Center &b, const FarPair &pair, Sum &on_a,
                            Sum &on_b) const {
    const Terms both = terms(b, {0, a.where.type, 0, -pair.d, pair.rsq}, a.own);
    both.add_to(on_a, pair.d, b.own.radius);
    both.add_to(on_b, -pair.d, a.own.radius);
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    const BornSpec::Type &type = this->types[me.where.type];
    const double b = radius[atom];
    const double half_square = 0.5 * me.strength * me.own.charge;
    const Radial<Real> own = screening(1, 1, me.own.radius * me.own.radius);
    const double cube = (type.radius / b) * (type.radius / b) * (type.radius / b);
    const double surface = type.surface * cube * cube;
    sum.add_own_energy(polar, half_square * own.value);
    sum.add_own_energy(nonpolar, surface);

    const double by_radius =
        0.5 * sum.extra[0] + half_square * own.slope_over_r * b - 6 * surface / b;
    pull[atom] = by_radius * radius_slope[atom];
    store(me.where.site, pull[atom]);
  }
};

template <class Real, bool cut>
struct ChainPass : Model<Real, cut> {
  static constexpr bool reads_levels = false;
  Span<const Chained<Real>> chained;

  struct Center {
    int type;
    Chained<Real> own;
  };
  GALE_INLINE Center center(int site, int type) const { return {type, chained[site]}; }

  GALE_INLINE Chained<Real> load(std::int64_t site) const { return chained[site]; }

  static GALE_INLINE Real far_push(const Chained<Real> &a, const Chained<Real> &b, Real rsq) {
    return -born::far_slope_of_two(a.pull, b.scaled_radius, b.pull, a.scaled_radius, 1 / rsq);
  }

  template <class Sum>
  static GALE_INLINE void far_pair(const Center &a, const Center &b, const FarPair &pair, Sum &on_a,
                                   Sum &on_b) {
    const Real push = far_push(a.own, b.own, pair.rsq);
    on_a.add_central(push, pair.d);
    on_b.add_central(push, -pair.d);
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, const Chained<Real> &they,
                        Sum &sum) const {
    if (this->out_of_reach(other.rsq)) return;
    const bool far = other.far || other.rsq > this->far_sq;
    if (far && !cut) return sum.add_central(far_push(me.own, they, other.rsq), other.d);
    const auto descreening = [&](int of, int by, Real s) {
      return far ? born::far_descreening(s, 1 / other.rsq)
                 : this->near_descreening(of, by, s, other.rsq);
    };
    const Radial<Real> mine = descreening(me.type, other.type, they.scaled_radius);
    const Radial<Real> theirs = descreening(other.type, me.type, me.own.scaled_radius);
    const Radial<Real> energy{mad(me.own.pull, mine.value, they.pull * theirs.value),
                              mad(me.own.pull, mine.slope_over_r, they.pull * theirs.slope_over_r)};
    sum.add_central(-this->tapered(energy, other.rsq).slope_over_r, other.d);
  }
};

// Beyond it the series holds, and the forces are gentle enough for coarse sites: those are good to
// 3e-5 angstrom only, at the rim of the widest system.
double far_distance(const BornSpec &spec) {
  double scaled = 0;
  double own = 0;
  for (const BornSpec::Type &type : spec.types) {
    scaled = std::max(scaled, std::abs(type.scaled_radius));
    own = std::max(own, type.offset_radius);
  }
  double sigma6 = 0;
  for (const LennardJonesPair &pair : spec.lennard_jones) {
    if (pair.c6 > 0) sigma6 = std::max(sigma6, pair.c12 / pair.c6);
  }
  double far =
      std::max({born::far_ratio * scaled, own + scaled, 1.4 * std::pow(sigma6, 1. / 6), 4.0});
  for (const BornSpec::Neck &neck : spec.necks) far = std::max(far, neck.reach);
  return far;
}

template <class Real>
class Born : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    type_count_ = types;
    const auto &spec = std::get<BornSpec>(any);
    spec_ = spec.without_tables();
    types_.upload(spec.types);
    upload_as(offset_radii_, spec.types, [](const auto &type) { return Real(type.offset_radius); });
    upload_as(scaled_radii_, spec.types, [](const auto &type) { return Real(type.scaled_radius); });
    upload_as(necks_, spec.necks, [](const BornSpec::Neck &neck) {
      return born::Neck<Real>{Real(neck.peak), Real(neck.height), Real(neck.reach)};
    });
    upload_as(dispersion_, spec.lennard_jones, [](const LennardJonesPair &pair) {
      const auto c = LennardJones<Real>::convert(pair);
      return Dispersion<Real>{c.push, c.pull};
    });

    far_ = std::is_same_v<Real, double> ? HUGE_VAL : far_distance(spec);
  }

  void evaluate(Workspace &work) override {
    if (spec_.cutoff > 0) return run<true>(work, work.neighbors);
    const EveryNeighbor all = work.all_pairs.view();
    // Meeting far pairs once takes more kernels, which a small system does not repay.
    if constexpr (std::is_same_v<Real, float>) {
      if (work.atoms.total >= (on_gpu ? 8192 : 256)) {
        return run<false>(work, groups_.survey(work.atoms, work.sites, all, Real(far_ * far_)));
      }
    }
    run<false>(work, all);
  }

  bool is_pairwise() const override { return false; }

  const Buffer<double> *quantity(PairQuantity which) const override {
    return which == PairQuantity::born_radius ? &radius_ : nullptr;
  }

 private:
  template <bool cut, class Neighbors>
  void run(Workspace &work, const Neighbors &neighbors) {
    const OnAllThreads threaded;
    for (Buffer<double> *array : {&radius_, &radius_slope_, &pull_})
      array->resize(work.atoms.total);
    charged_.resize(work.sites.count());
    chained_.resize(work.sites.count());
    const Model<Real, cut> model{
        {},
        types_.view(),
        offset_radii_.view(),
        scaled_radii_.view(),
        necks_.view(),
        type_count_,
        Real(far_ * far_),
        cut ? born::Taper<Real>::before(spec_.cutoff) : born::Taper<Real>{}};
    const StoreRadius<Real> store_radius{charged_.span(), work.sites.charges<Real>()};
    const StorePull<Real> store_pull{chained_.span(), work.sites.sites<Real>(),
                                     scaled_radii_.view()};

    sweep("gale::born_radii", work, neighbors,
          RadiusPass<Real, cut>{model, spec_.rescale, radius_.span(), radius_slope_.span(),
                                store_radius});
    spread_to_ghosts(work, radius_, store_radius);
    const auto find_energies = [&](auto salt) {
      sweep("gale::born_energy", work, neighbors,
            EnergyPass<Real, cut, decltype(salt)::value>{
                model,
                charged_.view(),
                dispersion_.view(),
                SpecialFactors<Real>(work.request.special_lj),
                SpecialFactors<Real>(work.request.special_coulomb),
                {Real(1 / spec_.solute), Real(1 / spec_.solvent), Real(spec_.kappa)},
                Real(spec_.coulomb_constant),
                radius_.view(),
                radius_slope_.view(),
                pull_.span(),
                store_pull});
    };
    spec_.kappa > 0 ? find_energies(std::true_type{}) : find_energies(std::false_type{});
    spread_to_ghosts(work, pull_, store_pull);
    sweep("gale::born_chain", work, neighbors, ChainPass<Real, cut>{model, chained_.view()});
  }

  int type_count_ = 0;
  double far_ = 0;
  BornSpec spec_;
  SiteGroups groups_;
  Buffer<BornSpec::Type> types_{"Born types"};
  Buffer<Real> offset_radii_{"offset radii"}, scaled_radii_{"scaled radii"};
  Buffer<born::Neck<Real>> necks_{"neck coefficients"};
  Buffer<Dispersion<Real>> dispersion_{"Lennard-Jones coefficients"};
  Buffer<double> radius_{"Born radii"}, radius_slope_{"Born slopes"}, pull_{"Born chain factors"};
  Buffer<Charged<Real>> charged_{"sites' Born radii"};
  Buffer<Chained<Real>> chained_{"sites' chain factors"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const BornSpec & /*kind*/, Precision precision) {
  return in_precision<Born>(precision);
}

}  // namespace gale
