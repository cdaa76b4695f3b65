// A full neighbor list over the sites, built on the device, that sizes itself.
#pragma once

#include <vector>

#include "interface/engine.h"
#include "neighbors/row_store.h"
#include "neighbors/sites.h"

namespace gale {

class NeighborList {
 public:
  void set_specials(const Specials &specials);
  // The sites must just have been sorted.
  void build(const Particles &atoms, const SiteTable &sites, const Box &box,
             const ListRules &rules);

  ListedNeighbors view() const { return rows_.view(); }
  std::int64_t builds() const { return builds_; }
  std::vector<std::vector<ListEntry>> rows(const Particles &atoms, const SiteTable &sites) const;

 private:
  RowStore rows_;
  std::int64_t builds_ = 0;
  Buffer<int> special_start_{"special starts"};
  Buffer<int> ids_{"sites' IDs"};
  Buffer<Specials::Partner> partners_{"special partners"};
  Buffer<double> cutoffs_{"list cutoffs"};
  Buffer<char> has_type_{"listed types"};
  Buffer<ListRules::Exclusion> exclusions_{"exclusions"};
};

}  // namespace gale
