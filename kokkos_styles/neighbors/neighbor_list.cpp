#include "neighbors/neighbor_list.h"

#include <algorithm>

#include "neighbors/search.h"
#include "neighbors/sift.h"
#include "neighbors/trio_search.h"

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

bool marks_specials(const ListRules &rules) {
  return std::count(rules.special.begin() + 1, rules.special.end(), ListRules::Special::mark) > 0;
}

struct EachPair {
  static GALE_INLINE bool takes_part(int /*type*/) { return true; }
  GALE_INLINE int operator()(int /*type*/, int /*other_type*/, int level, float /*rsq*/) const {
    return level;
  }
};

}  // namespace

void NeighborList::set_specials(const Specials &specials) {
  special_start_.upload(specials.start);
  partners_.upload(specials.partners);
}

void NeighborList::copy_specials(const NeighborList &other) {
  special_start_.copy_first(other.special_start_);
  partners_.copy_first(other.partners_);
}

void NeighborList::choose_trios(const Atoms &atoms, const Specials &specials,
                                const ListRules &rules) {
  rules.in_trios && !runtime::sabotage().never_shares_rows ? trios_.choose(atoms, specials)
                                                           : trios_.give_up();
}

void NeighborList::build(Particles &atoms, const SiteTable &sites, const Box &box,
                         const ListRules &rules, Span<int> unfit) {
  runtime::count(&Usage::lists);
  const bool plain = !sites.grid().folded && !needs_filter(rules, rules.longest_cutoff());
  if (plain && partners_.size() == 0) return search_by_atoms(atoms, sites, rules, KeepAll{}, unfit);
  const auto search = [&](const auto &filter) {
    if (search_by_trios(atoms, sites, rules, filter, unfit))
      return runtime::count(&Usage::trio_lists);
    search_by_atoms(atoms, sites, rules, filter, unfit);
  };
  const PairFilter filter = filter_for(atoms, sites, box, rules, !plain);
  plain ? search(BondFilter{filter}) : search(filter);
}

template <class Filter>
void NeighborList::search_by_atoms(const Particles &atoms, const SiteTable &sites,
                                   const ListRules &rules, const Filter &filter, Span<int> unfit) {
  const bool marks = partners_.size() > 0 && marks_specials(rules);
  const bool may_ascend = !marks && !(rules.outer_shell > 0) && !sites.grid().folded;
  const auto search = [&](auto shells) {
    const OnAllThreads threaded;
    using Kernel = Search<Filter, decltype(shells)::value>;
    const auto launch_with = [&](const RowFiller &rows, int strands) {
      launch_blocks("gale::build_list", (strands + Kernel::threads - 1) / Kernel::threads,
                    Kernel{sites.sites<float>(), sites.images().view(), sites.centers().view(),
                           sites.cell_start(), atoms.x.view(), sites.grid(), filter,
                           reach_sq_in_quanta(rules.longest_cutoff(), sites.quantum()),
                           inner_sq_in_quanta(rules, sites.quantum()), rows, strands, unfit});
    };
    if (unfit) return rows_.refill(unfit, launch_with);
    rows_.fill(atoms.owned, lane_bits_of_rows(atoms.owned, sites.grid()), may_ascend,
               rules.prunable_reach(), launch_with);
  };
  rules.outer_shell > 0 ? search(std::true_type{}) : search(std::false_type{});
}

// Returns whether they suit. A warp is too much for a short row.
template <class Filter>
bool NeighborList::search_by_trios(Particles &atoms, const SiteTable &sites, const ListRules &rules,
                                   const Filter &filter, Span<int> unfit) {
  const CellGrid &grid = sites.grid();
  const double spread = 0.3 * rules.longest_cutoff();
  const int images = !marks_specials(rules) ? 0 : filter.small_box ? 8 : 1;
  const auto launch_with = [&](const TrioFiller &rows) {
    const OnAllThreads threaded;
    launch<8>(
        "gale::build_list", rows.count * Warp::width,
        TrioSearch<Filter>{sites.sites<float>(), sites.centers().view(), sites.cell_start(),
                           atoms.x.view(), grid, (grid.per_length * sites.quantum()).as<float>(),
                           filter, reach_sq_in_quanta(rules.longest_cutoff(), sites.quantum()),
                           inner_sq_in_quanta(rules, sites.quantum()), images, rows, unfit});
  };
  if (unfit) {
    if (!rows_.are_shared()) return false;
    trios_.form_again(atoms, spread, unfit);
    rows_.refill_shared(unfit, launch_with);
    return true;
  }
  const bool suits = grid.lane_bits > 0 && !grid.folded && sites.count() <= Trios::most_sites;
  if (!suits || !trios_.are_chosen() || !trios_.form(atoms, spread)) return false;
  if (rows_.fill_shared(trios_.view(), trios_.room(), atoms.owned,
                        lane_bits_of_rows(atoms.owned, grid), launch_with))
    return true;
  trios_.give_up();
  return false;
}

PairFilter NeighborList::filter_for(const Particles &atoms, const SiteTable &sites, const Box &box,
                                    const ListRules &rules, bool by_types) {
  ids_.resize(partners_.size() > 0 ? sites.count() + SiteTable::search_overrun : 0);
  launch("gale::find_ids", static_cast<int>(ids_.size()),
         FindIds{sites.images().view(), atoms.tag.view(), ids_.span(), sites.count()});
  exclusions_.upload(rules.exclusions);
  const auto half = [&](int axis) {
    return box.periodic[axis] ? (box.hi[axis] - box.lo[axis]) / 2 : HUGE_VAL;
  };
  return {sites.images().view(),
          {atoms.x.view(), box.edges},
          ids_.view(),
          atoms.type.view(),
          atoms.mask.view(),
          atoms.molecule.view(),
          atoms.origin.view(),
          by_types ? reaches_.of(rules, sites.quantum()) : ReachByTypes{},
          sites.quantum() * sites.quantum(),
          exclusions_.view(),
          special_start_.view(),
          partners_.view(),
          {rules.special[0], rules.special[1], rules.special[2], rules.special[3]},
          {half(0), half(1), half(2)},
          std::min({half(0), half(1), half(2)}) < 1.01 * rules.longest_cutoff(),
          static_cast<int>(rules.exclusions.size()),
          rules.include_bit,
          sites.grid().folded};
}

std::vector<std::vector<ListEntry>> NeighborList::rows(const Particles &atoms,
                                                       const SiteTable &sites) const {
  std::vector<int> centers = sites.centers().to_vector();
  centers.resize(atoms.owned);
  RowStore by_atoms;
  if (rows_.are_shared()) {
    by_atoms.fill(atoms.owned, 0, /*may_ascend=*/false, 0, [&](const RowFiller &to, int strands) {
      launch("gale::sift_list", strands,
             Sift<float, EachPair>{
                 rows_.view(), sites.sites<float>(), sites.centers().view(), {}, to});
    });
  }
  const auto rows = (rows_.are_shared() ? by_atoms : rows_).download(centers);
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
