// The embedded-atom method: Daw and Baskes, Phys. Rev. B 29, 6443 (1984), with the pairwise
// densities of Finnis and Sinclair, Philos. Mag. A 50, 45 (1984).

#include <map>
#include <utility>

#include "potentials/spread.h"
#include "potentials/sweep.h"

namespace gale {
namespace {

template <class Real>
struct alignas(16) Cubic {
  Real a, b, c, d;

  static Cubic from(const std::array<double, 4> &k) {
    return {Real(k[0]), Real(k[1]), Real(k[2]), Real(k[3])};
  }
  GALE_INLINE Real value(Real p) const { return mad(mad(mad(a, p, b), p, c), p, d); }
  GALE_INLINE Real slope(Real p) const { return mad(mad(3 * a, p, 2 * b), p, c); }
};

// What the force needs of one interval, together in one cache sector.
template <class Real>
struct alignas(32) Knot {
  Cubic<Real> density, pair;
};

// Even intervals. Past the last one, a spline keeps its end value and slope.
template <class Real>
struct Axis {
  Real per_unit;
  int intervals;

  struct Point {
    int interval;
    Real p;
  };
  GALE_INLINE Point find(Real x) const {
    const Real at = x * per_unit;
    const int interval = static_cast<int>(clamp(at, Real(0), Real(intervals - 1)));
    return {interval, smaller(at - Real(interval), Real(1))};
  }
};

// The first intervals of a type pair's splines.
template <class Real>
struct alignas(16) PairTables {
  int density, knots, reverse_knots;
  Real scale;
};

template <class Real>
struct Tables {
  Span<const PairTables<Real>> pairs;
  Axis<Real> axis;
  Real cutoff_sq;
  int types;
};

template <class Real>
struct StoreSlope {
  Span<Real> at_sites;
  GALE_INLINE void operator()(int site, double slope) const { at_sites[site] = Real(slope); }
};

struct Embedding {
  Span<const Cubic<double>> splines;
  Span<const int> first_of_type;
  Axis<double> axis;
  double rho_max;
  Span<double> density, slope, energy;  // by atom
  Span<int> beyond_table;
};

template <class Real>
struct DensityPass : Pass<Real> {
  static constexpr bool gives_forces = false;
  static constexpr int extras = 1;  // the density

  Tables<Real> tables;
  Span<const Cubic<Real>> densities;
  Embedding embedding;
  StoreSlope<Real> store;

  struct Center {
    int site, type, row;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {site, type, pair_index(tables.types, type, 0)};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    if (!(other.rsq < tables.cutoff_sq)) return;
    const auto at = tables.axis.find(std::sqrt(other.rsq));
    const Cubic<Real> spline = densities[tables.pairs[me.row + other.type].density + at.interval];
    sum.extra[0] += spline.value(at.p);
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    const double rho = sum.extra[0];
    const auto at = embedding.axis.find(rho);
    const Cubic<double> spline = embedding.splines[embedding.first_of_type[me.type] + at.interval];
    const double slope = spline.slope(at.p) * embedding.axis.per_unit;
    const double beyond = larger(rho - embedding.rho_max, 0.0);
    if (beyond > 0) embedding.beyond_table[0] = 1;
    record(me.site, atom, rho, slope);
    embedding.energy[atom] =
        tables.pairs[me.row + me.type].scale * mad(slope, beyond, spline.value(at.p));
  }

  GALE_INLINE void skip(int site, int atom) const { record(site, atom, 0, 0); }

  GALE_INLINE void record(int site, int atom, double rho, double slope) const {
    embedding.density[atom] = rho;
    embedding.slope[atom] = slope;
    store(site, slope);
  }
};

template <class Real>
struct ForcePass : Pass<Real> {
  Tables<Real> tables;
  Span<const Knot<Real>> knots;
  Span<const Real> slopes;
  Span<const double> embedding_energy;

  struct Center {
    int row;
    Real slope;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {pair_index(tables.types, type, 0), slopes[site]};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    if (!(other.rsq < tables.cutoff_sq)) return;
    const PairTables<Real> t = tables.pairs[me.row + other.type];
    const Real inverse_r = inverse_sqrt(other.rsq);
    const auto at = tables.axis.find(other.rsq * inverse_r);
    const Knot<Real> knot = knots[t.knots + at.interval];
    const Real taken = knot.density.slope(at.p);
    const Real given = t.reverse_knots == t.knots
                           ? taken
                           : knots[t.reverse_knots + at.interval].density.slope(at.p);
    const Real energy = knot.pair.value(at.p) * inverse_r;
    const Real per_interval =
        mad(me.slope, taken, mad(slopes[other.site], given, knot.pair.slope(at.p) * inverse_r));
    const Real slope = mad(per_interval, tables.axis.per_unit, -energy * inverse_r);
    sum.add_central(-t.scale * slope * inverse_r, other.d);
    sum.add_pair_energy(van_der_waals, t.scale * energy);
  }

  template <class Sum>
  GALE_INLINE void finish(const Center & /*me*/, int atom, Sum &sum) const {
    sum.add_own_energy(van_der_waals, embedding_energy[atom]);
  }
};

template <class Real>
class Eam : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<EamSpec>(any);
    types_ = types;
    cutoff_sq_ = spec.cutoff_sq;
    if (spec.tables != tables_) upload_splines(spec);

    const int intervals = radial_axis().intervals;
    std::vector<PairTables<Real>> pairs(table_size(types));
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        const EamSpec::Pair &forth = spec.pairs[pair_index(types, i, j)];
        const EamSpec::Pair &back = spec.pairs[pair_index(types, j, i)];
        pairs[pair_index(types, i, j)] = {
            forth.density * intervals, first_knot_.at({forth.density, forth.pair}),
            first_knot_.at({back.density, back.pair}), Real(forth.scale)};
      }
    }
    pairs_.upload(pairs);
    upload_as(first_of_type_, spec.embedding,
              [&](int spline) { return spline * density_axis().intervals; });
  }

  void evaluate(Workspace &work) override {
    density_.resize(work.atoms.owned);
    energy_.resize(work.atoms.owned);
    slope_.resize(work.atoms.total);
    site_slopes_.resize(work.sites.count());
    const Tables<Real> tables{pairs_.view(), radial_axis(), cutoff_sq_, types_};
    const Embedding embedding{embedding_.view(), first_of_type_.view(), density_axis(),
                              tables_->rho_max,  density_.span(),       slope_.span(),
                              energy_.span(),    work.beyond_table};
    const StoreSlope<Real> store{site_slopes_.span()};

    sweep("gale::eam_density", work, work.neighbors,
          DensityPass<Real>{{}, tables, densities_.view(), embedding, store});
    spread_to_ghosts(work, slope_, store);
    sweep("gale::eam_force", work, work.neighbors,
          ForcePass<Real>{{}, tables, knots_.view(), site_slopes_.view(), energy_.view()});
  }

  const Buffer<double> *quantity(PairQuantity which) const override {
    switch (which) {
      case PairQuantity::density: return &density_;
      case PairQuantity::embedding_slope: return &slope_;
      default: return nullptr;
    }
  }

 private:
  Axis<Real> radial_axis() const {
    return {Real(tables_->inverse_dr), static_cast<int>(tables_->density.front().size())};
  }
  Axis<double> density_axis() const {
    return {tables_->inverse_drho, static_cast<int>(tables_->embedding.front().size())};
  }

  template <class T>
  static std::vector<Cubic<T>> flatten(const std::vector<EamSpec::Spline> &splines) {
    std::vector<Cubic<T>> flat;
    for (const EamSpec::Spline &spline : splines) {
      for (const auto &interval : spline) flat.push_back(Cubic<T>::from(interval));
    }
    return flat;
  }

  void upload_splines(const EamSpec &spec) {
    tables_ = spec.tables;
    embedding_.upload(flatten<double>(tables_->embedding));
    densities_.upload(flatten<Real>(tables_->density));
    first_knot_.clear();
    std::vector<Knot<Real>> knots;
    for (const EamSpec::Pair &pair : spec.pairs) {
      const auto first = static_cast<int>(knots.size());
      if (!first_knot_.try_emplace({pair.density, pair.pair}, first).second) continue;
      for (int k = 0; k < radial_axis().intervals; ++k) {
        knots.push_back({Cubic<Real>::from(tables_->density[pair.density][k]),
                         Cubic<Real>::from(tables_->pair[pair.pair][k])});
      }
    }
    knots_.upload(knots);
  }

  int types_ = 0;
  Real cutoff_sq_ = 0;
  std::shared_ptr<const EamSpec::Tables> tables_;
  std::map<std::pair<int, int>, int> first_knot_;  // by density spline and pair spline
  Buffer<PairTables<Real>> pairs_{"EAM type pairs"};
  Buffer<int> first_of_type_{"EAM types"};
  Buffer<Cubic<double>> embedding_{"EAM embedding splines"};
  Buffer<Cubic<Real>> densities_{"EAM density splines"};
  Buffer<Knot<Real>> knots_{"EAM force splines"};
  Buffer<double> density_{"EAM densities"}, slope_{"EAM slopes"}, energy_{"EAM embedding energies"};
  Buffer<Real> site_slopes_{"sites' EAM slopes"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const EamSpec & /*kind*/, Precision precision) {
  return in_precision<Eam>(precision);
}

}  // namespace gale
