// The kernel that copies some of a list's entries into other rows, in their order.
#pragma once

#include "neighbors/row_store.h"
#include "neighbors/sites.h"

namespace gale {

constexpr int left_out = -1;

// One thread a strand. With fewer lanes than the whole list, it takes several of that.
//
// A choice gives the special-bond level at which a pair is kept. Between fixed-point sites,
// distances are in quanta.
template <class Real, class Choice>
struct Sift {
  ListedNeighbors whole;
  Span<const Site<Real>> sites;
  Span<const int> centers;
  Choice choice;
  RowFiller rows;

  GALE_INLINE void operator()(int strand) const {
    if (rows.is_done(strand)) return;
    const int row = strand >> rows.layout.lane_bits;
    const std::uint32_t own = centers[row];
    const Site<Real> me = sites[own];
    if (!whole.takes_part(row) || !choice.takes_part(me.type)) {
      rows.counts[strand] = -1;
      return;
    }
    RowFiller::Strand kept = rows.begin(strand, own);
    const auto consider = [&](std::uint32_t site, int level, const Site<Real> &other) {
      const Vec3<Real> d = me.minus(other, 1);
      const int chosen = choice(me.type, other.type, level, dot(d, d));
      if (chosen == left_out || site == own) return;
      if (rows.layout.narrow) rows.bridge(kept, site);
      rows.append(kept, site | static_cast<unsigned>(chosen) << level_shift);
    };
    const int lanes = rows.layout.lanes();
    for (int lane = strand & (lanes - 1); lane < whole.layout.lanes(); lane += lanes) {
      whole.visit<true>(row, lane, own, sites, consider);
    }
    rows.end(strand, kept);
  }
};

}  // namespace gale
