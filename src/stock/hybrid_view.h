// A pair hybrid's sub-styles, and how it combines them.
#pragma once

#include <string>
#include <vector>

#include "force.h"
#include "interface/engine.h"
#include "pair_hybrid.h"
#include "stock/type_pairs.h"

namespace gale {

// PairHybrid::check_ijtype goes by name, and so cannot tell two uses of one style apart.
class HybridView : LAMMPS_NS::PairHybrid {
 public:
  // The pair style itself, or else its sub-styles.
  static std::vector<Pair *> styles_of(Pair *pair) {
    auto *hybrid = dynamic_cast<PairHybrid *>(pair);
    if (hybrid == nullptr) return pair != nullptr ? std::vector{pair} : std::vector<Pair *>{};
    Pair **first = hybrid->*(&HybridView::styles);
    return {first, first + hybrid->*(&HybridView::nstyles)};
  }

  // The name by which LAMMPS knows the style.
  static std::string keyword_of(const LAMMPS_NS::Force &force, const Pair *style) {
    auto *hybrid = dynamic_cast<PairHybrid *>(force.pair);
    if (hybrid == nullptr) return force.pair_style;
    return (hybrid->*(&HybridView::keywords))[index_in(hybrid, style)];
  }

  static TypePairs pairs_of(Pair *whole, const Pair *style, int types) {
    auto *hybrid = dynamic_cast<PairHybrid *>(whole);
    TypePairs pairs{types, std::vector<char>(table_size(types), hybrid == nullptr ? 1 : 0)};
    if (hybrid == nullptr) return pairs;
    const int index = index_in(hybrid, style);
    for (int i = 1; i <= types; ++i) {
      // The hybrid sets the other half only at the end of its set-up.
      for (int j = i; j <= types; ++j) {
        const int *first = (hybrid->*(&HybridView::map))[i][j];
        const int *last = first + (hybrid->*(&HybridView::nmap))[i][j];
        pairs.active[pair_index(types, i, j)] = pairs.active[pair_index(types, j, i)] =
            std::find(first, last, index) != last ? 1 : 0;
      }
    }
    return pairs;
  }

  // 0 if the style is the whole.
  static int index_in(Pair *whole, const Pair *style) {
    const std::vector<Pair *> all = styles_of(whole);
    return static_cast<int>(std::find(all.begin(), all.end(), style) - all.begin());
  }

  // Whether it is hybrid, hybrid/overlay or hybrid/scaled, and not a class derived from them.
  static bool is_known(const Pair &whole);
  // Whether it belongs to a package such as OPENMP or GPU, which collects the forces itself.
  static bool is_accelerated_otherwise(const Pair &style);
  // As pair_modify names it: "morse", or "lj/cut 2".
  static std::string name_of(const PairHybrid &whole, int style);
  static bool has_own_factors(const PairHybrid &whole, int style);
  static Request::Weights weights_of(const PairHybrid &whole, int style);

  static std::vector<std::string> scale_variables(const Pair *whole);
  static void renew_scales(PairHybrid &whole);
  // The hybrid's own compute(), for these sub-styles alone and with the scales as they are.
  static void compute_only(PairHybrid &whole, const std::vector<int> &styles, int eflag, int vflag);
  static void begin_tally(Pair &whole, int eflag, int vflag);
};

}  // namespace gale
