// The embedded-atom method: Daw and Baskes, Phys. Rev. B 29, 6443 (1984), with the pairwise
// densities of Finnis and Sinclair, Philos. Mag. A 50, 45 (1984).

#include <map>
#include <utility>

#include "potentials/eam_arcs.h"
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

// The slopes of a density and of a pair energy, each over r.
struct alignas(16) ArcKnot {
  Arc density, pair;
};

// Which of the splines, and of the arcs, a pair of types has.
template <class Real>
struct alignas(16) PairTables {
  int density, knots, reverse_knots;
  Real scale;
};

template <class Real>
struct Tables {
  Span<const PairTables<Real>> pairs;
  PairTables<Real> common;  // if `pairs` is empty
  Axis<Real> axis;
  ArcAxis arc_axis;
  Real cutoff_sq;
  int types;

  GALE_INLINE PairTables<Real> of(int pair) const { return pairs ? pairs[pair] : common; }
  static GALE_INLINE int arc(int table, const ArcAxis::Point &at) {
    return table * (ArcAxis::arcs + 1) + at.arc;
  }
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
  static constexpr bool looks_up = true;
  static constexpr int extras = 1;  // the density

  Tables<Real> tables;
  Span<const Cubic<Real>> densities;
  Span<const Arc> arcs;
  Embedding embedding;
  StoreSlope<Real> store;

  struct Center {
    int site, type, row;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {site, type, pair_index(tables.types, type, 0)};
  }

  // NaN if there is no arc.
  GALE_INLINE float look_up(const Center &me, const Neighbor<Real> &other) const {
    if (std::is_same_v<Real, double> || !arcs) return NAN;
    const auto at = tables.arc_axis.find(other.rsq);
    return arcs[tables.arc(tables.of(me.row + other.type).density, at)](at.p);
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Real density,
                        Sum &sum) const {
    if (std::isnan(density)) {
      if (!(other.rsq < tables.cutoff_sq)) return;
      const auto at = tables.axis.find(std::sqrt(other.rsq));
      const int first = tables.of(me.row + other.type).density * tables.axis.intervals;
      density = Cubic<Real>(densities[first + at.interval]).value(at.p);
    }
    sum.extra[0] += density;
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
        tables.of(me.row + me.type).scale * mad(slope, beyond, spline.value(at.p));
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
  static constexpr bool looks_up = true;

  Tables<Real> tables;
  Span<const Knot<Real>> knots;
  Span<const ArcKnot> arcs;
  Span<const Real> slopes;
  Span<const double> embedding_energy;

  struct Center {
    int row;
    Real slope;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {pair_index(tables.types, type, 0), slopes[site]};
  }

  // The force over r, or NaN if there is no arc.
  GALE_INLINE float look_up(const Center &me, const Neighbor<Real> &other) const {
    if (std::is_same_v<Real, double> || !arcs) return NAN;
    const PairTables<Real> t = tables.of(me.row + other.type);
    const auto at = tables.arc_axis.find(other.rsq);
    const ArcKnot knot = arcs[tables.arc(t.knots, at)];
    const Arc reverse =
        t.reverse_knots == t.knots ? knot.density : arcs[tables.arc(t.reverse_knots, at)].density;
    return -t.scale * mad<Real>(me.slope, knot.density(at.p),
                                mad<Real>(slopes[other.site], reverse(at.p), knot.pair(at.p)));
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Real force, Sum &sum) const {
    const bool no_arc = std::isnan(force);
    if (no_arc) force = 0;
    if ((no_arc || Sum::has_energies) && other.rsq < tables.cutoff_sq) {
      const PairTables<Real> t = tables.of(me.row + other.type);
      const Real inverse_r = inverse_sqrt(other.rsq);
      const auto at = tables.axis.find(other.rsq * inverse_r);
      const auto place = [&](int table) { return table * tables.axis.intervals + at.interval; };
      const Cubic<Real> pair = knots[place(t.knots)].pair;
      const Real energy = pair.value(at.p) * inverse_r;
      sum.add_pair_energy(van_der_waals, t.scale * energy);
      if (no_arc) {
        const auto slope_in = [&](int table) {
          return Cubic<Real>(knots[place(table)].density).slope(at.p);
        };
        const Real taken = slope_in(t.knots);
        const Real given = t.reverse_knots == t.knots ? taken : slope_in(t.reverse_knots);
        const Real per_interval =
            mad(me.slope, taken, mad(slopes[other.site], given, pair.slope(at.p) * inverse_r));
        force = -t.scale * mad(per_interval, tables.axis.per_unit, -energy * inverse_r) * inverse_r;
      }
    }
    sum.add_central(force, other.d);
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
    if (spec.tables != tables_ || spec.cutoff_sq != cutoff_sq_) {
      cutoff_sq_ = spec.cutoff_sq;
      upload_splines(spec);
      if constexpr (std::is_same_v<Real, float>) upload_arcs();
    }

    std::vector<PairTables<Real>> pairs(table_size(types));
    bool alike = true;
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        const EamSpec::Pair &forth = spec.pairs[pair_index(types, i, j)];
        const EamSpec::Pair &back = spec.pairs[pair_index(types, j, i)];
        const PairTables<Real> own{forth.density, knot_table_.at({forth.density, forth.pair}),
                                   knot_table_.at({back.density, back.pair}), Real(forth.scale)};
        if (i == 1 && j == 1) common_ = own;
        alike = alike && own.knots == common_.knots && own.scale == common_.scale;
        pairs[pair_index(types, i, j)] = own;
      }
    }
    pairs_.upload(pairs.data(), alike ? 0 : pairs.size());
    upload_as(first_of_type_, spec.embedding,
              [&](int spline) { return spline * density_axis().intervals; });
  }

  void evaluate(Workspace &work) override {
    density_.resize(work.atoms.owned);
    energy_.resize(work.atoms.owned);
    slope_.resize(work.atoms.total);
    site_slopes_.resize(work.sites.count());
    const Tables<Real> tables{pairs_.view(), common_,          radial_axis(),
                              arc_axis(),    Real(cutoff_sq_), types_};
    const Embedding embedding{embedding_.view(), first_of_type_.view(), density_axis(),
                              tables_->rho_max,  density_.span(),       slope_.span(),
                              energy_.span(),    work.beyond_table};
    const StoreSlope<Real> store{site_slopes_.span()};

    sweep("gale::eam_density", work, work.neighbors,
          DensityPass<Real>{{}, tables, densities_.view(), density_arcs_.view(), embedding, store});
    spread_to_ghosts(work, slope_, store);
    sweep("gale::eam_force", work, work.neighbors,
          ForcePass<Real>{
              {}, tables, knots_.view(), arc_knots_.view(), site_slopes_.view(), energy_.view()});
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
  ArcAxis arc_axis() const { return {static_cast<float>(ArcAxis::arcs / cutoff_sq_)}; }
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
    knot_table_.clear();
    std::vector<Knot<Real>> knots;
    for (const EamSpec::Pair &pair : spec.pairs) {
      const auto table = static_cast<int>(knot_table_.size());
      if (!knot_table_.try_emplace({pair.density, pair.pair}, table).second) continue;
      for (int k = 0; k < radial_axis().intervals; ++k) {
        knots.push_back({Cubic<Real>::from(tables_->density[pair.density][k]),
                         Cubic<Real>::from(tables_->pair[pair.pair][k])});
      }
    }
    knots_.upload(knots);
  }

  void upload_arcs() {
    const Axis<double> axis{tables_->inverse_dr, radial_axis().intervals};
    ArcFitter fit(arc_axis(), 1 / axis.per_unit);
    // Of `combine(value, slope, r)`.
    const auto arcs_of = [&](const EamSpec::Spline &spline, const auto &combine) {
      return fit([&](double r) {
        const auto at = axis.find(r);
        const auto piece = Cubic<double>::from(spline[at.interval]);
        return combine(piece.value(at.p), piece.slope(at.p) * axis.per_unit, r);
      });
    };
    std::vector<Arc> densities(tables_->density.size() * (ArcAxis::arcs + 1));
    std::vector<ArcKnot> knots(knot_table_.size() * (ArcAxis::arcs + 1));
    for (const auto &[splines, table] : knot_table_) {
      const EamSpec::Spline &density = tables_->density[splines.first];
      const auto values = arcs_of(density, [](double value, double, double) { return value; });
      const auto slopes =
          arcs_of(density, [](double, double slope, double r) { return slope / r; });
      const auto pair =
          arcs_of(tables_->pair[splines.second],
                  [](double z, double slope, double r) { return (slope - z / r) / (r * r); });
      for (int k = 0; k <= ArcAxis::arcs; ++k) {
        densities[Tables<Real>::arc(splines.first, {k, 0})] = values[k];
        knots[Tables<Real>::arc(table, {k, 0})] = {slopes[k], pair[k]};
      }
    }
    density_arcs_.upload(densities.data(), fit.is_worthwhile() ? densities.size() : 0);
    arc_knots_.upload(knots.data(), fit.is_worthwhile() ? knots.size() : 0);
  }

  int types_ = 0;
  double cutoff_sq_ = 0;
  std::shared_ptr<const EamSpec::Tables> tables_;
  std::map<std::pair<int, int>, int> knot_table_;  // by density spline and pair spline
  PairTables<Real> common_{};
  Buffer<PairTables<Real>> pairs_{"EAM type pairs"};
  Buffer<int> first_of_type_{"EAM types"};
  Buffer<Cubic<double>> embedding_{"EAM embedding splines"};
  Buffer<Cubic<Real>> densities_{"EAM density splines"};
  Buffer<Knot<Real>> knots_{"EAM force splines"};
  Buffer<Arc> density_arcs_{"EAM density arcs"};
  Buffer<ArcKnot> arc_knots_{"EAM force arcs"};
  Buffer<double> density_{"EAM densities"}, slope_{"EAM slopes"}, energy_{"EAM embedding energies"};
  Buffer<Real> site_slopes_{"sites' EAM slopes"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const EamSpec & /*kind*/, Precision precision) {
  return in_precision<Eam>(precision);
}

}  // namespace gale
