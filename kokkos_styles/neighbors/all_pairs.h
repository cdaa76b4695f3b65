// Every site as every owned atom's neighbor, in memory linear in the atoms.
//
// The lanes of a warp walk the sites together, so each tile of sites is loaded once a warp.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "neighbors/neighbor_list.h"

namespace gale {

struct EveryNeighbor {
  // For each atom, by ascending site: list entries for itself and for its special partners.
  Span<const int> start;
  Span<const std::uint32_t> exceptions;
  int sites_in_all;
  struct {
    int lane_bits;
  } layout;

  static GALE_INLINE bool takes_part(int /*row*/) { return true; }

  template <bool light, class Sites, class Meet>
  GALE_INLINE void visit(int row, int own_site, int lane, const Sites &sites,
                         const Meet &meet) const {
    const int lanes = 1 << layout.lane_bits;
    const auto site_at = [&](int k) { return static_cast<int>(exceptions[k] & site_bits); };
    int cursor = start[row];
    int j = lane;
    const auto plain_until = [&](int end) {
      GALE_UNROLL_BY_FOUR
      for (; j < end; j += lanes) {
        const auto site = sites[j];
        meet(j, 0, site);
      }
    };
    plain_until(site_at(cursor));
    for (const int last = site_at(start[row + 1] - 1); j <= last; j += lanes) {
      while (site_at(cursor) < j) ++cursor;
      const int level = site_at(cursor) == j ? exceptions[cursor] >> level_shift : 0;
      const auto site = sites[j];
      if (j != own_site) meet(j, level, site);
    }
    plain_until(sites_in_all);
  }
};

class AllPairs {
 public:
  // The sites must keep the order of `atoms`.
  void build(const Atoms &atoms, const Specials &specials) {
    std::unordered_map<int, std::uint32_t> site_of_tag;
    for (int i = 0; i < atoms.total && !specials.partners.empty(); ++i) {
      site_of_tag[atoms.tag[i]] = i;
    }
    std::vector<int> start{0};
    std::vector<std::uint32_t> exceptions;
    for (int i = 0; i < atoms.owned; ++i) {
      exceptions.push_back(i);
      if (!specials.start.empty()) {
        for (int k = specials.start[i]; k < specials.start[i + 1]; ++k) {
          const auto site = site_of_tag.find(specials.partners[k].tag);
          const auto level = static_cast<std::uint32_t>(specials.partners[k].level);
          if (site != site_of_tag.end()) exceptions.push_back(site->second | level << level_shift);
        }
      }
      std::stable_sort(exceptions.begin() + start.back(), exceptions.end(),
                       [](auto a, auto b) { return (a & site_bits) < (b & site_bits); });
      start.push_back(static_cast<int>(exceptions.size()));
    }
    start_.upload(start);
    exceptions_.upload(exceptions);
    total_ = atoms.total;
    lane_bits_ = lane_bits_for(atoms.owned, 5);
  }

  EveryNeighbor view() const { return {start_.view(), exceptions_.view(), total_, {lane_bits_}}; }

 private:
  Buffer<int> start_{"exception starts"};
  Buffer<std::uint32_t> exceptions_{"special partners"};
  int total_ = 0, lane_bits_ = 0;
};

}  // namespace gale
