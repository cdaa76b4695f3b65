#include "neighbors/sub_list.h"

#include <algorithm>

namespace gale {
namespace {

// One thread a strand. With fewer lanes than the whole list, it takes several of that.
struct Sift {
  ListedNeighbors whole;
  Span<const Site<float>> sites;
  Span<const int> centers;
  Span<const float> reach_sq;  // in quanta; negative where a pair of types is not listed
  Span<const char> has_type;
  int types;
  unsigned dropped_levels, marked_levels;  // a bit for each special-bond level
  RowFiller rows;

  GALE_INLINE void operator()(int strand) const {
    if (rows.is_done(strand)) return;
    const int row = strand >> rows.layout.lane_bits;
    const std::uint32_t own = centers[row];
    const Site<float> me = sites[own];
    if (!whole.takes_part(row) || has_type[me.type] == 0) {
      rows.counts[strand] = -1;
      return;
    }
    RowFiller::Strand kept = rows.begin(strand, own);
    const auto consider = [&](std::uint32_t site, unsigned level, const Site<float> &other) {
      const Vec3<float> d = me.minus(other, 1);
      const bool near = dot(d, d) <= reach_sq[pair_index(types, me.type, other.type)];
      if (!near || site == own || (dropped_levels >> level & 1) != 0) return;
      rows.append(kept, (marked_levels >> level & 1) != 0 ? site | level << level_shift : site);
    };
    const int lanes = rows.layout.lanes();
    for (int lane = strand & (lanes - 1); lane < whole.layout.lanes(); lane += lanes) {
      whole.visit<true>(row, lane, own, sites, consider);
    }
    rows.end(strand, kept);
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

void SubList::sift(const ListedNeighbors &whole, const SiteTable &sites, const ListRules &rules,
                   double longest_cutoff) {
  std::vector<float> reach_sq;
  for (const double cutoff : rules.cutoff) {
    // Whatever rounds to the cutoff is listed; the force kernels make the exact test.
    const double reach = cutoff * (1 + 1e-6) / sites.quantum() + 2;
    reach_sq.push_back(cutoff > 0 ? static_cast<float>(reach * reach) : -1);
  }
  reach_sq_.upload(reach_sq);
  has_type_.upload(rules.has_type);

  const int rows = static_cast<int>(sites.centers().size());
  // Short rows share out their work only where there are too few of them to fill a GPU.
  const bool short_rows = rules.longest_cutoff() < longest_cutoff * 2 / 3;
  const int lane_bits =
      short_rows ? lane_bits_for(rows, whole.layout.lane_bits) : whole.layout.lane_bits;
  rows_.fill(rows, lane_bits, whole.layout.narrow && lane_bits == whole.layout.lane_bits,
             [&](const RowFiller &filler, int strands) {
               launch(
                   "gale::sift_list", strands,
                   Sift{whole, sites.sites<float>(), sites.centers().view(), reach_sq_.view(),
                        has_type_.view(), rules.types, levels_with(rules, ListRules::Special::drop),
                        levels_with(rules, ListRules::Special::mark), filler});
             });
}

}  // namespace gale
