#include "neighbors/sub_list.h"

#include "neighbors/sift.h"
#include "neighbors/trio_search.h"

namespace gale {
namespace {

struct OfSubStyle {
  ReachByTypes reaches;
  unsigned dropped_levels, marked_levels;  // a bit for each special-bond level

  GALE_INLINE bool takes_part(int type) const { return reaches.has_type[type] != 0; }

  GALE_INLINE int operator()(int type, int other_type, int level, float rsq) const {
    const bool near = rsq <= reaches.reach_sq[reaches.row(type) + other_type];
    if (!near || (dropped_levels >> level & 1) != 0) return left_out;
    return (marked_levels >> level & 1) != 0 ? level : 0;
  }
};

struct ByCloseness {
  float distance_sq;
  bool close;

  static GALE_INLINE bool takes_part(int /*type*/) { return true; }

  GALE_INLINE int operator()(int /*type*/, int /*other_type*/, int level, float rsq) const {
    return (level != 0 || rsq < distance_sq) == close ? level : left_out;
  }
};

unsigned levels_with(const ListRules &rules, ListRules::Special treatment) {
  unsigned levels = 0;
  for (int level = 1; level <= 3; ++level) {
    if (rules.special[level] == treatment) levels |= 1U << level;
  }
  return levels;
}

}  // namespace

template <class Choice>
void SubList::fill(const ListedNeighbors &whole, const SiteTable &sites, bool short_rows,
                   double reach, const Choice &choice) {
  const int rows = sites.owned();
  // Short rows share out their work only where there are too few of them to fill a GPU.
  const int lane_bits =
      short_rows ? lane_bits_for(rows, whole.layout.lane_bits) : whole.layout.lane_bits;
  rows_.fill(rows, lane_bits, whole.layout.narrow && lane_bits == whole.layout.lane_bits, reach,
             [&](const RowFiller &filler, int strands) {
               launch("gale::sift_list", strands,
                      Sift<float, Choice>{whole, sites.sites<float>(), sites.centers().view(),
                                          choice, filler});
             });
}

void SubList::sift(const ListedNeighbors &whole, const SiteTable &sites, const ListRules &rules,
                   double longest_cutoff) {
  const OfSubStyle choice{reaches_.of(rules, sites.quantum()),
                          levels_with(rules, ListRules::Special::drop),
                          levels_with(rules, ListRules::Special::mark)};
  const bool short_rows = rules.longest_cutoff() < longest_cutoff * 2 / 3;
  const auto sift_trios = [&](const TrioFiller &filler) {
    launch("gale::sift_list", filler.count * Warp::width,
           TrioSift<OfSubStyle>{whole.trios, sites.sites<float>(), sites.centers().view(), choice,
                                inner_sq_in_quanta(rules, sites.quantum()), filler});
  };
  const bool shared = whole.trios && rules.in_trios && !short_rows &&
                      rows_.fill_shared(whole.trios.trios, whole.trios.count, sites.owned(),
                                        whole.layout.lane_bits, sift_trios);
  if (!shared) fill(whole, sites, short_rows, rules.prunable_reach(), choice);
}

void SubList::split(const ListedNeighbors &whole, const SiteTable &sites, double distance,
                    bool close) {
  const double quanta = distance / sites.quantum();
  fill(whole, sites, close, 0, ByCloseness{static_cast<float>(quanta * quanta), close});
}

}  // namespace gale
