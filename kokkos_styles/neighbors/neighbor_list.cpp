#include "neighbors/neighbor_list.h"

#include <algorithm>

#include "neighbors/pair_filter.h"
#include "neighbors/search.h"

namespace gale {
namespace {

struct FindIds {
  Span<const SiteSource> images;
  Span<const int> tag;
  Span<int> ids;
  int sites;

  GALE_INLINE void operator()(int site) const {
    ids[site] = site < sites ? tag[images[site].atom] : 0;
  }
};

// Long rows get several lanes, however many atoms there are: those of one atom read neighboring
// sites.
int lane_bits_of_rows(int rows, const CellGrid &grid) {
  return larger(grid.lane_bits, lane_bits_for(rows, most_lane_bits));
}

bool needs_filter(const ListRules &rules, double longest_cutoff) {
  for (int i = 1; i <= rules.types; ++i) {
    for (int j = 1; j <= rules.types; ++j) {
      if (rules.cutoff[pair_index(rules.types, i, j)] != longest_cutoff) return true;
    }
  }
  return longest_cutoff == 0 || rules.include_bit != 0 || !rules.exclusions.empty();
}

}  // namespace

void NeighborList::set_specials(const Specials &specials) {
  special_start_.upload(specials.start);
  partners_.upload(specials.partners);
}

void NeighborList::copy_specials(const NeighborList &other) {
  special_start_.copy_first(other.special_start_);
  partners_.copy_first(other.partners_);
}

void NeighborList::build(const Particles &atoms, const SiteTable &sites, const Box &box,
                         const ListRules &rules, Span<int> unfit) {
  runtime::count(&Usage::lists);
  const double cutoff = rules.longest_cutoff();
  const double inner = (cutoff - rules.outer_shell) / sites.quantum();
  const bool marks =
      partners_.size() > 0 &&
      std::count(rules.special.begin() + 1, rules.special.end(), ListRules::Special::mark) > 0;
  const bool may_ascend = !marks && !(rules.outer_shell > 0) && !sites.grid().folded;
  const auto search_in = [&](const auto &filter, auto shells) {
    const OnAllThreads threaded;
    using Kernel = Search<std::decay_t<decltype(filter)>, decltype(shells)::value>;
    const auto launch_with = [&](const RowFiller &rows, int strands) {
      launch_blocks("gale::build_list", (strands + Kernel::threads - 1) / Kernel::threads,
                    Kernel{sites.sites<float>(), sites.images().view(), sites.centers().view(),
                           sites.cell_start(), atoms.x.view(), sites.grid(), filter,
                           reach_sq_in_quanta(cutoff, sites.quantum()),
                           static_cast<float>(inner * inner), rows, strands, unfit});
    };
    if (unfit) return rows_.refill(unfit, launch_with);
    rows_.fill(atoms.owned, lane_bits_of_rows(atoms.owned, sites.grid()), may_ascend,
               rules.prunable_reach(), launch_with);
  };
  const auto search = [&](const auto &filter) {
    rules.outer_shell > 0 ? search_in(filter, std::true_type{})
                          : search_in(filter, std::false_type{});
  };

  const bool plain = !sites.grid().folded && !needs_filter(rules, cutoff);
  if (plain && partners_.size() == 0) return search(KeepAll{});
  ids_.resize(partners_.size() > 0 ? sites.count() + SiteTable::search_overrun : 0);
  launch("gale::find_ids", static_cast<int>(ids_.size()),
         FindIds{sites.images().view(), atoms.tag.view(), ids_.span(), sites.count()});
  exclusions_.upload(rules.exclusions);
  const auto half = [&](int axis) {
    return box.periodic[axis] ? (box.hi[axis] - box.lo[axis]) / 2 : HUGE_VAL;
  };
  const PairFilter filter{sites.images().view(),
                          {atoms.x.view(), box.edges},
                          ids_.view(),
                          atoms.type.view(),
                          atoms.mask.view(),
                          atoms.molecule.view(),
                          atoms.origin.view(),
                          plain ? ReachByTypes{} : reaches_.of(rules, sites.quantum()),
                          sites.quantum() * sites.quantum(),
                          exclusions_.view(),
                          special_start_.view(),
                          partners_.view(),
                          {rules.special[0], rules.special[1], rules.special[2], rules.special[3]},
                          {half(0), half(1), half(2)},
                          std::min({half(0), half(1), half(2)}) < 1.01 * cutoff,
                          static_cast<int>(rules.exclusions.size()),
                          rules.include_bit,
                          sites.grid().folded};
  plain ? search(BondFilter{filter}) : search(filter);
}

std::vector<std::vector<ListEntry>> NeighborList::rows(const Particles &atoms,
                                                       const SiteTable &sites) const {
  const std::vector<int> centers = sites.centers().to_vector();
  const auto rows = rows_.download(centers);
  std::vector<SiteSource> images = sites.images().to_vector();
  const std::vector<int> origin = atoms.origin.to_vector();
  for (SiteSource &image : images) image.atom = origin.empty() ? image.atom : origin[image.atom];
  std::vector<std::vector<ListEntry>> result(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const std::uint32_t entry : rows[row]) {
      result[images[centers[row]].atom].push_back(
          {images[entry & site_bits].atom, static_cast<int>(entry >> level_shift)});
    }
  }
  return result;
}

}  // namespace gale
