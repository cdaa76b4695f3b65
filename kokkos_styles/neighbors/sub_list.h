// The part of a neighbor list that one sub-style of a hybrid acts on: its own pairs of types, out
// to its own cutoff. It is sifted from the whole list, and has the same layout and order.
#pragma once

#include "neighbors/neighbor_list.h"

namespace gale {

class SubList {
 public:
  // The sites must be as they were for the search. This waits for the device.
  void sift(const ListedNeighbors &whole, const SiteTable &sites, const ListRules &rules,
            double longest_cutoff);

  ListedNeighbors view() const { return rows_.view(); }

 private:
  RowStore rows_;
  Buffer<float> reach_sq_{"sub-style's list cutoffs"};
  Buffer<char> has_type_{"sub-style's types"};
};

}  // namespace gale
