// A full neighbor list over the sites, built on the device, that sizes itself.
#pragma once

#include <vector>

#include "interface/engine.h"
#include "neighbors/row_store.h"
#include "neighbors/sites.h"
#include "neighbors/type_reaches.h"

namespace gale {

class NeighborList {
 public:
  void set_specials(const Specials &specials);
  void copy_specials(const NeighborList &other);
  // The sites must just have been sorted. With the word `unfit`, this is as RowStore::refill().
  void build(const Particles &atoms, const SiteTable &sites, const Box &box, const ListRules &rules,
             Span<int> unfit = {});

  const RowStore &store() const { return rows_; }
  std::vector<std::vector<ListEntry>> rows(const Particles &atoms, const SiteTable &sites) const;

 private:
  RowStore rows_;
  Buffer<int> special_start_{"special starts"};
  Buffer<int> ids_{"sites' IDs"};
  Buffer<Specials::Partner> partners_{"special partners"};
  TypeReaches reaches_;
  Buffer<ListRules::Exclusion> exclusions_{"exclusions"};
};

}  // namespace gale
