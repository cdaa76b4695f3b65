// pair_style table.

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/catalog.h"
#include "pair/pair_gale.h"
#include "pair_table.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class PairTableGale : public PairGale<PairTable> {
 public:
  using PairGale::PairGale;

  PairTraits traits() const override { return {}; }

  void coeff(int narg, char **arg) override {
    bins_.reset();
    PairGale::coeff(narg, arg);
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    TableSpec spec;
    spec.lookup = tabstyle == SPLINE   ? TableSpec::Lookup::spline
                  : tabstyle == BITMAP ? TableSpec::Lookup::bitmap
                                       : TableSpec::Lookup::linear;
    spec.bins_in_table = tabstyle == BITMAP ? 1 << tablength : tablength - 1;
    // Stock keeps the tables that later commands have replaced.
    std::vector<int> used;
    std::map<int, int> first_of;
    spec.pairs = pairs.table([&](int i, int j) {
      const auto [entry, added] =
          first_of.try_emplace(tabindex[i][j], used.size() * spec.bins_in_table);
      if (added) used.push_back(tabindex[i][j]);
      const Table &table = tables[tabindex[i][j]];
      return TableSpec::Pair{cutsq[i][j], table.innersq, table.invdelta,
                             tabstyle == BITMAP ? table.nshiftbits : 0, entry->second};
    });
    if (!bins_ || used != used_) {
      auto bins = std::make_shared<std::vector<TableSpec::Bin>>();
      for (const int index : used) {
        for (int k = 0; k < spec.bins_in_table; ++k) bins->push_back(bin(tables[index], k));
      }
      bins_ = bins;
      used_ = used;
    }
    spec.bins = bins_;
    return spec;
  }

  std::string beyond_float() const override {
    return tabstyle == LOOKUP ? "a lookup table jumps from bin to bin, and float may miss the bin"
                              : "";
  }

 private:
  TableSpec::Bin bin(const Table &t, int k) const {
    // A cubic spline from its values and second derivatives at both ends.
    const auto cubic = [&](const double *y, const double *y2) {
      const double left = y2[k] * t.deltasq6;
      const double right = y2[k + 1] * t.deltasq6;
      return std::array{y[k], y[k + 1] - y[k] - 2 * left - right, 3 * left, right - left};
    };
    switch (tabstyle) {
      case LOOKUP: return {{t.f[k]}, {t.e[k]}};
      case LINEAR: return {{t.f[k], t.df[k]}, {t.e[k], t.de[k]}};
      case SPLINE: return {cubic(t.f, t.f2), cubic(t.e, t.e2)};
      default:
        return {{t.f[k], t.df[k], t.rsq[k], t.drsq[k]}, {t.e[k], t.de[k], t.rsq[k], t.drsq[k]}};
    }
  }

  std::shared_ptr<const std::vector<TableSpec::Bin>> bins_;
  std::vector<int> used_;  // the tables in `bins_`
};

const Offer offer_table([](Catalog &catalog) {
  catalog.add<Pair, PairTableGale>("pair", "table/gale");
});

}  // namespace
}  // namespace gale
