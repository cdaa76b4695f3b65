#include "neighbors/sub_list.h"

#include <algorithm>

namespace gale {
namespace {

constexpr int left_out = -1;

// A choice gives the special-bond level at which a pair is kept. Distances are in quanta.
struct OfSubStyle {
  Span<const float> reach_sq;  // negative where a pair of types is not listed
  Span<const char> has_type;
  int types;
  unsigned dropped_levels, marked_levels;  // a bit for each special-bond level

  GALE_INLINE bool takes_part(int type) const { return has_type[type] != 0; }

  GALE_INLINE int operator()(int type, int other_type, int level, float rsq) const {
    const bool near = rsq <= reach_sq[pair_index(types, type, other_type)];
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

// One thread a strand. With fewer lanes than the whole list, it takes several of that.
template <class Choice>
struct Sift {
  ListedNeighbors whole;
  Span<const Site<float>> sites;
  Span<const int> centers;
  Choice choice;
  RowFiller rows;

  GALE_INLINE void operator()(int strand) const {
    if (rows.is_done(strand)) return;
    const int row = strand >> rows.layout.lane_bits;
    const std::uint32_t own = centers[row];
    const Site<float> me = sites[own];
    if (!whole.takes_part(row) || !choice.takes_part(me.type)) {
      rows.counts[strand] = -1;
      return;
    }
    RowFiller::Strand kept = rows.begin(strand, own);
    const auto consider = [&](std::uint32_t site, int level, const Site<float> &other) {
      const Vec3<float> d = me.minus(other, 1);
      const int chosen = choice(me.type, other.type, level, dot(d, d));
      if (chosen == left_out || site == own) return;
      rows.append(kept, site | static_cast<unsigned>(chosen) << level_shift);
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

template <class Choice>
void SubList::fill(const ListedNeighbors &whole, const SiteTable &sites, bool short_rows,
                   const Choice &choice) {
  const int rows = static_cast<int>(sites.centers().size());
  // Short rows share out their work only where there are too few of them to fill a GPU.
  const int lane_bits =
      short_rows ? lane_bits_for(rows, whole.layout.lane_bits) : whole.layout.lane_bits;
  rows_.fill(
      rows, lane_bits, whole.layout.narrow && lane_bits == whole.layout.lane_bits,
      [&](const RowFiller &filler, int strands) {
        launch("gale::sift_list", strands,
               Sift<Choice>{whole, sites.sites<float>(), sites.centers().view(), choice, filler});
      });
}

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
  fill(whole, sites, rules.longest_cutoff() < longest_cutoff * 2 / 3,
       OfSubStyle{reach_sq_.view(), has_type_.view(), rules.types,
                  levels_with(rules, ListRules::Special::drop),
                  levels_with(rules, ListRules::Special::mark)});
}

void SubList::split(const ListedNeighbors &whole, const SiteTable &sites, double distance,
                    bool close) {
  const double quanta = distance / sites.quantum();
  fill(whole, sites, close, ByCloseness{static_cast<float>(quanta * quanta), close});
}

}  // namespace gale
