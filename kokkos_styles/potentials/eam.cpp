// The embedded-atom method: Daw and Baskes, Phys. Rev. B 29, 6443 (1984), with the pairwise
// densities of Finnis and Sinclair, Philos. Mag. A 50, 45 (1984).

#include <map>
#include <utility>

#include "potentials/splines.h"
#include "potentials/spread.h"
#include "potentials/sweep.h"
#include "potentials/trial_sweep.h"

namespace gale {
namespace {

// What the force needs of one interval, together in one cache sector.
template <class Real>
struct alignas(32) Knot {
  Cubic<Real> density, pair;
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

// Double precision takes the splines, as do many types, and files that arcs do not suit.
// `one_element` is by arcs.
enum class Way : std::uint8_t { splines, arcs, one_element };

template <class Real, Way way>
struct Tables {
  Span<const PairTables<Real>> pairs;
  Real common_scale;
  Axis<Real> axis;
  Real cutoff_sq;
  int types;

  GALE_INLINE PairTables<Real> of([[maybe_unused]] int pair) const {
    if constexpr (way == Way::one_element) {
      return {0, 0, 0, common_scale};
    } else {
      return pairs[pair];
    }
  }
};

// With arcs, the force pass reads copies of the sites that have the slope in the high bits of their
// type, which spares it a read for each pair.
constexpr int type_bits = 15;

template <class Real>
struct StoreSlope {
  Span<Real> at_sites;
  Span<const Site<Real>> sites;
  Span<Site<Real>> copies;  // or else `at_sites`

  GALE_INLINE void operator()(int site, double slope) const {
    if (!copies) {
      at_sites[site] = Real(slope);
      return;
    }
    Site<Real> copy = sites[site];
    // Rounded so that the whole word is as near to the slope as it can be.
    const auto word = same_bits<std::uint32_t>(static_cast<float>(slope));
    const bool ordinary = std::abs(slope) > 1e-30 && std::abs(slope) < 1e30;
    copy.type |=
        static_cast<int>((ordinary ? word + type_bits / 2 - copy.type : word) & ~type_bits);
    copies[site] = copy;
  }
};

struct Embedding {
  Span<const Cubic<double>> splines;
  Span<const int> first_of_type;
  Axis<double> axis;
  double rho_max;
  Span<double> density, slope, energy;  // by atom
  Span<int> beyond_table;

  struct Value {
    double energy, slope;
  };
  // It goes on as a straight line beyond the table.
  GALE_INLINE Value operator()(int type, double rho) const {
    const auto at = axis.find(rho);
    const Cubic<double> spline = splines[first_of_type[type] + at.interval];
    const double rise = spline.slope(at.p) * axis.per_unit;
    return {mad(rise, larger(rho - rho_max, 0.0), spline.value(at.p)), rise};
  }
};

template <class Real, Way way>
struct DensityPass : Pass<Real> {
  static constexpr bool reads_trios = false;
  static constexpr bool gives_forces = false;
  static constexpr bool looks_up = true;
  static constexpr int extras = 1;  // the density

  Tables<Real, way> tables;
  Span<const Cubic<Real>> densities;
  Span<const Arc> arcs;
  ArcAxis arc_axis;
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
    if (way == Way::splines) return NAN;
    const auto at = arc_axis.find(other.rsq);
    return arcs[tables.of(me.row + other.type).density * (arc_axis.arcs + 1) + at.arc](at.p);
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
    const Embedding::Value embedded = embedding(me.type, rho);
    if (rho > embedding.rho_max) embedding.beyond_table[0] = 1;
    record(me.site, atom, rho, embedded.slope);
    embedding.energy[atom] = tables.of(me.row + me.type).scale * embedded.energy;
  }

  GALE_INLINE void skip(int site, int atom) const { record(site, atom, 0, 0); }

  GALE_INLINE void record(int site, int atom, double rho, double slope) const {
    embedding.density[atom] = rho;
    embedding.slope[atom] = slope;
    store(site, slope);
  }
};

template <class Real, Way way>
struct ForcePass : Pass<Real> {
  static constexpr bool reads_trios = false;
  static constexpr bool has_epilogue = true;
  static constexpr bool looks_up = true;

  Tables<Real, way> tables;
  Span<const Knot<Real>> knots;
  Span<const ArcKnot> arcs;
  ArcAxis arc_axis;
  Span<const Real> slopes;  // unless the sites hold them
  Span<const double> embedding_energy;
  bool with_energies;  // which take the splines, and so twice the time

  struct Center {
    int row;
    Real slope;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {pair_index(tables.types, type_in(type), 0), slope_of(site, type)};
  }
  GALE_INLINE int type_in(int word) const { return way == Way::splines ? word : word & type_bits; }
  GALE_INLINE Real slope_of(int site, int word) const {
    return way == Way::splines ? slopes[site] : same_bits<float>(word);
  }

  // The force over r, or NaN if there is no arc.
  GALE_INLINE float look_up(const Center &me, const Neighbor<Real> &other) const {
    if (way == Way::splines) return NAN;
    const PairTables<Real> t = tables.of(me.row + type_in(other.type));
    const auto at = arc_axis.find(other.rsq);
    const ArcKnot knot = arcs[t.knots * (arc_axis.arcs + 1) + at.arc];
    const Arc reverse = t.reverse_knots == t.knots
                            ? knot.density
                            : arcs[t.reverse_knots * (arc_axis.arcs + 1) + at.arc].density;
    return -t.scale *
           mad<Real>(me.slope, knot.density(at.p),
                     mad<Real>(slope_of(other.site, other.type), reverse(at.p), knot.pair(at.p)));
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Real force, Sum &sum) const {
    const bool no_arc = std::isnan(force);
    if (no_arc) force = 0;
    if ((no_arc || (Sum::has_energies && with_energies)) && other.rsq < tables.cutoff_sq) {
      const PairTables<Real> t = tables.of(me.row + type_in(other.type));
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
            mad(me.slope, taken,
                mad(slope_of(other.site, other.type), given, pair.slope(at.p) * inverse_r));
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

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the sweep takes it by its own type
struct EamTerms : TrialTerms {
  static constexpr bool embeds = true;

  Tables<double, Way::splines> tables;
  Span<const Knot<double>> knots;
  Embedding embedded;

  GALE_INLINE double energy(int type, int other_type, double rsq) const {
    const PairTables<double> t = tables.of(pair_index(tables.types, type, other_type));
    const auto at = tables.axis.find(std::sqrt(rsq));
    return t.scale * knots[t.knots * tables.axis.intervals + at.interval].pair.value(at.p) /
           std::sqrt(rsq);
  }
  GALE_INLINE double density(int type, int from, double rsq) const {
    const PairTables<double> t = tables.of(pair_index(tables.types, type, from));
    const auto at = tables.axis.find(std::sqrt(rsq));
    return knots[t.knots * tables.axis.intervals + at.interval].density.value(at.p);
  }
  GALE_INLINE double embedding(int type, double rho) const {
    return tables.of(pair_index(tables.types, type, type)).scale * embedded(type, rho).energy;
  }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

template <class Real>
class Eam : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<EamSpec>(any);
    types_ = types;
    std::vector<std::pair<int, int>> used;
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        const EamSpec::Pair &pair = spec.pairs[pair_index(types, i, j)];
        used.emplace_back(pair.density, pair.pair);
      }
    }
    if (spec.tables != tables_ || used != used_) {
      tables_ = spec.tables;
      used_ = std::move(used);
      upload_tables();
    }

    std::vector<PairTables<Real>> pairs(table_size(types));
    common_scale_ = Real(spec.pairs[pair_index(types, 1, 1)].scale);
    bool alike = true;
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        const EamSpec::Pair &forth = spec.pairs[pair_index(types, i, j)];
        const EamSpec::Pair &back = spec.pairs[pair_index(types, j, i)];
        const PairTables<Real> own{density_table_.at(forth.density),
                                   knot_table_.at({forth.density, forth.pair}),
                                   knot_table_.at({back.density, back.pair}), Real(forth.scale)};
        alike = alike && own.knots == 0 && own.scale == common_scale_;
        pairs[pair_index(types, i, j)] = own;
      }
    }
    pairs_.upload(pairs);
    way_ = arc_knots_.size() == 0 || types > type_bits ? Way::splines
           : alike                                     ? Way::one_element
                                                       : Way::arcs;
    upload_as(first_of_type_, spec.embedding,
              [&](int spline) { return spline * density_axis().intervals; });
  }

  void evaluate(Workspace &work) override {
    density_.resize(work.atoms.owned);
    energy_.resize(work.atoms.owned);
    slope_.resize(work.atoms.total);
    site_slopes_.resize(way_ == Way::splines ? work.sites.count() : 0);
    site_copies_.resize(way_ == Way::splines ? 0 : work.sites.count());
    if constexpr (std::is_same_v<Real, float>) {
      if (way_ == Way::arcs) return run<Way::arcs>(work);
      if (way_ == Way::one_element) return run<Way::one_element>(work);
    }
    run<Way::splines>(work);
  }

  void try_edits([[maybe_unused]] const TrialWork &work) override {
    if constexpr (std::is_same_v<Real, double>)
      sweep_trials(work,
                   EamTerms{{}, tables_for<Way::splines>(), knots_.view(), embedding_with({})});
  }

  double reach() const override { return std::sqrt(tables_->cutoff_sq); }
  bool is_pairwise() const override { return false; }

  const Buffer<double> *quantity(PairQuantity which) const override {
    switch (which) {
      case PairQuantity::density: return &density_;
      case PairQuantity::embedding_slope: return &slope_;
      default: return nullptr;
    }
  }

 private:
  template <Way way>
  Tables<Real, way> tables_for() const {
    return {pairs_.view(), common_scale_, radial_axis(), Real(tables_->cutoff_sq), types_};
  }
  Embedding embedding_with(Span<int> beyond_table) const {
    return {embedding_.view(), first_of_type_.view(), density_axis(), tables_->rho_max,
            density_.span(),   slope_.span(),         energy_.span(), beyond_table};
  }

  template <Way way>
  void run(Workspace &work) {
    const Tables<Real, way> tables = tables_for<way>();
    const Embedding embedding = embedding_with(work.beyond_table);
    const StoreSlope<Real> store{site_slopes_.span(), work.sites.sites<Real>(),
                                 site_copies_.span()};

    sweep("gale::eam_density", work, work.neighbors,
          DensityPass<Real, way>{{},
                                 tables,
                                 densities_.view(),
                                 density_arcs_.view(),
                                 tables_->density_arcs.axis,
                                 embedding,
                                 store});
    spread_to_ghosts(work, slope_, store);
    sweep("gale::eam_force", work, work.neighbors,
          ForcePass<Real, way>{{site_copies_.view()},
                               tables,
                               knots_.view(),
                               arc_knots_.view(),
                               tables_->force_arcs.axis,
                               site_slopes_.view(),
                               energy_.view(),
                               !work.request.virial_only});
  }

  Axis<Real> radial_axis() const {
    return {Real(tables_->inverse_dr), static_cast<int>(tables_->density.front().size())};
  }
  Axis<double> density_axis() const {
    return {tables_->inverse_drho, static_cast<int>(tables_->embedding.front().size())};
  }

  // Only those in use, numbered in the order of the types.
  void upload_tables() {
    const EamSpec::Tables &all = *tables_;
    const auto &slopes = all.force_arcs.functions;
    const bool by_arcs =
        std::is_same_v<Real, float> && !all.density_arcs.functions.empty() && !slopes.empty();
    std::vector<Cubics> densities;
    std::vector<Knot<Real>> knots;
    std::vector<Arc> density_arcs;
    std::vector<ArcKnot> arc_knots;
    density_table_.clear();
    knot_table_.clear();
    for (const auto &[density, pair] : used_) {
      if (density_table_.try_emplace(density, static_cast<int>(density_table_.size())).second) {
        densities.push_back(all.density[density]);
        for (int k = 0; by_arcs && k <= all.density_arcs.axis.arcs; ++k) {
          density_arcs.push_back(all.density_arcs.functions[density][k]);
        }
      }
      if (!knot_table_.try_emplace({density, pair}, static_cast<int>(knot_table_.size())).second)
        continue;
      for (int k = 0; k < radial_axis().intervals; ++k) {
        knots.push_back(
            {Cubic<Real>::from(all.density[density][k]), Cubic<Real>::from(all.pair[pair][k])});
      }
      for (int k = 0; by_arcs && k <= all.force_arcs.axis.arcs; ++k) {
        arc_knots.push_back({slopes[density][k], slopes[all.density.size() + pair][k]});
      }
    }
    embedding_.upload(flatten<double>(all.embedding));
    densities_.upload(flatten<Real>(densities));
    knots_.upload(knots);
    density_arcs_.upload(density_arcs);
    arc_knots_.upload(arc_knots);
  }

  int types_ = 0;
  std::vector<std::pair<int, int>> used_;  // the density and the pair spline of each pair of types
  std::shared_ptr<const EamSpec::Tables> tables_;
  std::map<std::pair<int, int>, int> knot_table_;  // by density spline and pair spline
  std::map<int, int> density_table_;               // by spline
  Way way_ = Way::splines;
  Real common_scale_ = 0;
  Buffer<PairTables<Real>> pairs_{"EAM type pairs"};
  Buffer<int> first_of_type_{"EAM types"};
  Buffer<Cubic<double>> embedding_{"EAM embedding splines"};
  Buffer<Cubic<Real>> densities_{"EAM density splines"};
  Buffer<Knot<Real>> knots_{"EAM force splines"};
  Buffer<Arc> density_arcs_{"EAM density arcs"};
  Buffer<ArcKnot> arc_knots_{"EAM force arcs"};
  Buffer<double> density_{"EAM densities"}, slope_{"EAM slopes"}, energy_{"EAM embedding energies"};
  Buffer<Real> site_slopes_{"sites' EAM slopes"};
  Buffer<Site<Real>> site_copies_{"sites with EAM slopes"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const EamSpec & /*kind*/, Precision precision) {
  return in_precision<Eam>(precision);
}

}  // namespace gale
