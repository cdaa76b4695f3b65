// A full neighbor list over the sites, built on the device, that sizes itself.
#pragma once

#include <vector>

#include "interface/engine.h"
#include "neighbors/pair_filter.h"
#include "neighbors/row_store.h"
#include "neighbors/sites.h"
#include "neighbors/trios.h"
#include "neighbors/type_reaches.h"

namespace gale {

class NeighborList {
 public:
  void set_specials(const Specials &specials);
  // After that, for a resident system: lets bonded atoms share their rows if the rules ask for it.
  void choose_trios(const Atoms &atoms, const Specials &specials, const ListRules &rules);
  void copy_specials(const NeighborList &other);
  // The sites must just have been sorted. With the word `unfit`, this is as RowStore::refill().
  void build(Particles &atoms, const SiteTable &sites, const Box &box, const ListRules &rules,
             Span<int> unfit = {});

  const RowStore &store() const { return rows_; }
  std::vector<std::vector<ListEntry>> rows(const Particles &atoms, const SiteTable &sites) const;

 private:
  PairFilter filter_for(const Particles &atoms, const SiteTable &sites, const Box &box,
                        const ListRules &rules, bool by_types);
  template <class Filter>
  void search_by_atoms(const Particles &atoms, const SiteTable &sites, const ListRules &rules,
                       const Filter &filter, Span<int> unfit);
  template <class Filter>
  bool search_by_trios(Particles &atoms, const SiteTable &sites, const ListRules &rules,
                       const Filter &filter, Span<int> unfit);

  RowStore rows_;
  Trios trios_;
  Buffer<int> special_start_{"special starts"};
  Buffer<int> ids_{"sites' IDs"};
  Buffer<Specials::Partner> partners_{"special partners"};
  TypeReaches reaches_;
  Buffer<ListRules::Exclusion> exclusions_{"exclusions"};
};

}  // namespace gale
