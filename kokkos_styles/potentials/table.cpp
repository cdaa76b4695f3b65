// pair_style table, with stock's bins and its ways to find them.

#include <type_traits>

#include "formulas/curve.h"
#include "potentials/sweep.h"
#include "potentials/trial_sweep.h"

namespace gale {
namespace {

using TableLookup = TableSpec::Lookup;

template <class Real, int size>
struct alignas(size * sizeof(Real) < 16 ? size * sizeof(Real) : 16) TableBin {
  Real c[size];
};

template <class Real>
struct alignas(16) TableUse {
  Real cutoff_sq, inner_sq;
  Real stride;  // the bins in a unit of r^2, or a bitmap's shift
  int first;
};

// With `one_type`, the choice of the table stays in registers.
template <class Real, TableLookup lookup, bool one_type>
struct TablePass : Pass<Real> {
  static constexpr bool reads_trios = false;
  static constexpr bool has_epilogue = true;
  static constexpr int extras = 1;  // the pairs inside the inner cutoff
  using Bin = TableBin<Real, lookup == TableLookup::linear ? 2 : 4>;

  Span<const Bin> forces, energies;
  Span<const TableUse<Real>> uses;
  SpecialFactors<Real> special;
  Span<int> inside_table;
  int types, last_bin;

  struct Center {
    int row;
    TableUse<Real> with_own_type;
  };

  GALE_INLINE Center center(int /*site*/, int type) const {
    const int row = pair_index(types, type, 0);
    return {row, uses[row + type]};
  }

  static GALE_INLINE Real value(const Bin &bin, Real p) {
    if constexpr (lookup == TableLookup::spline) {
      return mad(mad(mad(bin.c[3], p, bin.c[2]), p, bin.c[1]), p, bin.c[0]);
    } else if constexpr (lookup == TableLookup::bitmap) {
      return mad(bin.c[1], (p - bin.c[2]) * bin.c[3], bin.c[0]);
    } else {
      return mad(bin.c[1], p, bin.c[0]);
    }
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const TableUse<Real> use = one_type ? me.with_own_type : uses[me.row + other.type];
    // All pairs beyond the cutoff read one bin, and so cost the cache next to nothing.
    const Real rsq = std::fmax(std::fmin(other.rsq, use.cutoff_sq), use.inner_sq);
    int bin = 0;
    Real p = 0;
    if constexpr (lookup == TableLookup::bitmap) {
      const auto rounded = static_cast<float>(rsq);  // stock does so in double too
      bin = (with_bits_of<int>(rounded) >> static_cast<int>(use.stride)) & last_bin;
      p = rounded;
    } else {
      const Real at = (rsq - use.inner_sq) * use.stride;
      bin = smaller(static_cast<int>(at), last_bin);
      p = at - Real(bin);
    }
    const Bin force = forces[use.first + bin];
    const Bin energy = energies[use.first + bin];
    const Real factor = special[other.level];
    const bool acts = other.rsq < use.cutoff_sq;
    sum.add_central(acts ? factor * value(force, p) : 0, other.d);
    sum.add_pair_energy(van_der_waals, acts ? factor * value(energy, p) : 0);
    sum.extra[0] += other.rsq < use.inner_sq ? 1 : 0;
  }

  template <class Sum>
  GALE_INLINE void finish(const Center & /*me*/, int /*atom*/, Sum &sum) const {
    if (sum.extra[0] > 0) inside_table[0] = 1;
  }
};

template <TableLookup lookup>
struct TableTerms : TrialTerms {
  TablePass<double, lookup, false> pass;

  GALE_INLINE PairSums<double, 1, true> sums_of(int type, int other_type, double rsq) const {
    PairSums<double, 1, true> sum;
    pass.pair(pass.center(0, type), {0, other_type, 0, {}, rsq}, sum);
    return sum;
  }
  GALE_INLINE double energy(int type, int other_type, double rsq) const {
    return sums_of(type, other_type, rsq).twice_energy[van_der_waals];
  }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the sweep takes it by its own
  // type
  GALE_INLINE bool refuses(int type, int other_type, double rsq) const {
    return sums_of(type, other_type, rsq).extra[0] > 0;
  }
};

template <class Real>
class StockTables : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<TableSpec>(any);
    types_ = types;
    lookup_ = spec.lookup;
    last_bin_ = spec.bins_in_table - 1;
    if (spec.bins != bins_) {
      bins_ = spec.bins;
      lookup_ == TableLookup::linear ? lines_.upload(*bins_) : fours_.upload(*bins_);
    }
    reach_sq_ = 0;
    for (const TableSpec::Pair &pair : spec.pairs) reach_sq_ = larger(reach_sq_, pair.cutoff_sq);
    upload_as(uses_, spec.pairs, [&](const TableSpec::Pair &pair) {
      const double stride = lookup_ == TableLookup::bitmap ? pair.shift : pair.per_width;
      return TableUse<Real>{Real(pair.cutoff_sq), Real(pair.inner_sq), Real(stride), pair.first};
    });
  }

  void evaluate(Workspace &work) override {
    constexpr bool mixed = std::is_same_v<Real, float>;
    switch (lookup_) {
      case TableLookup::linear:
        if (types_ == 1) return run<TableLookup::linear, mixed>(work, lines_);
        return run<TableLookup::linear>(work, lines_);
      case TableLookup::spline:
        if (types_ == 1) return run<TableLookup::spline, mixed>(work, fours_);
        return run<TableLookup::spline>(work, fours_);
      case TableLookup::bitmap: return run<TableLookup::bitmap>(work, fours_);
    }
  }

  void try_edits([[maybe_unused]] const TrialWork &work) override {
    if constexpr (std::is_same_v<Real, double>) {
      switch (lookup_) {
        case TableLookup::linear: return try_with<TableLookup::linear>(work, lines_);
        case TableLookup::spline: return try_with<TableLookup::spline>(work, fours_);
        case TableLookup::bitmap: return try_with<TableLookup::bitmap>(work, fours_);
      }
    }
  }

  double reach() const override { return std::sqrt(reach_sq_); }

 private:
  template <int size>
  struct Bins {
    Buffer<TableBin<Real, size>> forces{"tables' forces"}, energies{"tables' energies"};

    static TableBin<Real, size> convert(const std::array<double, 4> &c) {
      TableBin<Real, size> bin{};
      for (int k = 0; k < size; ++k) bin.c[k] = Real(c[k]);
      return bin;
    }
    void upload(const std::vector<TableSpec::Bin> &bins) {
      upload_as(forces, bins, [](const TableSpec::Bin &bin) { return convert(bin.force); });
      upload_as(energies, bins, [](const TableSpec::Bin &bin) { return convert(bin.energy); });
    }
  };

  template <TableLookup lookup, bool one_type, int size>
  TablePass<Real, lookup, one_type> pass_over(const Bins<size> &bins, const Request &request,
                                              Span<int> inside_table) const {
    return {{},
            bins.forces.view(),
            bins.energies.view(),
            uses_.view(),
            SpecialFactors<Real>(request.special_lj),
            inside_table,
            types_,
            last_bin_};
  }

  template <TableLookup lookup, bool one_type = false, int size>
  void run(Workspace &work, const Bins<size> &bins) {
    sweep("gale::table", work, work.neighbors,
          pass_over<lookup, one_type>(bins, work.request, work.inside_table.span()));
  }

  template <TableLookup lookup, int size>
  void try_with(const TrialWork &work, const Bins<size> &bins) {
    sweep_trials(work, TableTerms<lookup>{{}, pass_over<lookup, false>(bins, {}, {})});
  }

  int types_ = 0, last_bin_ = 0;
  double reach_sq_ = 0;
  TableLookup lookup_ = TableLookup::linear;
  std::shared_ptr<const std::vector<TableSpec::Bin>> bins_;
  Bins<2> lines_;
  Bins<4> fours_;
  Buffer<TableUse<Real>> uses_{"tables' type pairs"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const TableSpec & /*kind*/, Precision precision) {
  return in_precision<StockTables>(precision);
}

}  // namespace gale
