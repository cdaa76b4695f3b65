// A list without the pairs that are too far apart to act soon, so that a wide skin costs little.
//
// It keeps the pairs within a margin of the forces' reach, and the device prunes anew as soon as a
// site has moved by half of that. The host does not wait for either. What is left out adds zero to
// every sum, and the rest keeps its order, so pruning changes no bit.
#pragma once

#include <functional>
#include <tuple>

#include "neighbors/row_store.h"
#include "neighbors/sites.h"

namespace gale {

class PrunedList {
 public:
  // The entries of `whole` that may act at the sites' present places, or all of them where pruning
  // does not pay. No pair acts beyond `reach`; 0 stands for a reach that is not known. The
  // list is for so many `sweeps`, which sit out like the pruning if the word `halt` is set.
  // A pruning reads all sites, and first calls `complete_sites`.
  ListedNeighbors of(const RowStore &whole, const SiteTable &sites, Precision precision,
                     double reach, int sweeps, Span<const int> halt,
                     const std::function<void()> &complete_sites);

 private:
  bool takes_turn(double saving);
  template <class Real>
  void prune(const RowStore &whole, const SiteTable &sites, double reach, double margin, bool anew,
             Span<const int> halt);

  RowStore rows_;
  std::tuple<std::int64_t, Precision, double> pruned_from_{};
  std::tuple<Buffer<Site<float>>, Buffer<Site<double>>> pruned_at_{"sites at the last pruning",
                                                                   "sites at the last pruning"};
  std::int64_t turn_ = 0, rest_ = 0;  // in evaluations
  Buffer<int> stale_{"tests for a pruning"};
  Pinned<int> prunings_{"count of prunings"};
};

}  // namespace gale
