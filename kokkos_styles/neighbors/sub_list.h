// A part of a neighbor list. It is sifted from the whole, and has the same layout and order.
#pragma once

#include "neighbors/neighbor_list.h"

namespace gale {

class SubList {
 public:
  // What one sub-style of a hybrid acts on: its own pairs of types, out to its own cutoff. The
  // sites must be as they were for the search. This waits for the device.
  void sift(const ListedNeighbors &whole, const SiteTable &sites, const ListRules &rules,
            double longest_cutoff);
  // The special pairs and those within a distance, or else all the others. The fixed-point sites
  // must be fresh.
  void split(const ListedNeighbors &whole, const SiteTable &sites, double distance, bool close);

  const RowStore &store() const { return rows_; }

 private:
  template <class Choice>
  void fill(const ListedNeighbors &whole, const SiteTable &sites, bool short_rows, double reach,
            const Choice &choice);

  RowStore rows_;
  TypeReaches reaches_;
};

}  // namespace gale
