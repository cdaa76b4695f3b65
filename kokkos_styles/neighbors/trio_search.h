// The kernel that finds the neighbors of trios. A warp takes one, and its lanes try the sites along
// the rows of cells that any member's sphere may touch. The grid is not folded.
#pragma once

#include "neighbors/list_rows.h"
#include "neighbors/pair_filter.h"
#include "neighbors/sites.h"
#include "neighbors/trio_store.h"

namespace gale {

// Where a trio's members lie. A site's distance to all three then takes one exact difference.
struct TrioSites {
  std::uint32_t site[Trio::most];
  int type[Trio::most];
  Site<float> first;
  Vec3<float> offset[Trio::most];  // from the first, in quanta

  GALE_INLINE TrioSites(const Trio &trio, Span<const int> centers, Span<const Site<float>> sites)
      : site{}, type{}, first(sites[centers[trio.atom[0]]]), offset{} {
    GALE_UNROLL
    for (int k = 0; k < Trio::most; ++k) {
      site[k] = centers[trio.atom[k]];
      const Site<float> own = sites[site[k]];
      type[k] = own.type;
      offset[k] = own.minus(first, 1);
    }
  }

  GALE_INLINE float distance_sq(int member, const Site<float> &other) const {
    const Vec3<float> to_first = first.minus(other, 1);
    const Vec3<float> d = member == 0 ? to_first : to_first + offset[member];
    return dot(d, d);
  }
};

template <class Filter>
struct TrioSearch {
  Span<const Site<float>> sites;
  Span<const int> centers;
  CellStarts cell_start;
  Span<const Vec3d> x;
  CellGrid grid;
  Vec3<float> cells_per_quantum;
  Filter filter;
  float reach_sq, inner_sq;  // in quanta
  int images_of_partners;    // the most that can be special
  TrioFiller rows;
  Span<int> halt;  // it may stop short if this word is set

  GALE_INLINE void operator()(int thread) const {
    const Warp warp(thread);
    const int index = warp.item;
    if (Warp::where(is_raised(halt)) != 0) return;
    const Trio trio = rows.trios[index];
    if (trio.size == 0) return rows.end(warp, index, rows.begin(index, 0));

    const TrioSites own(trio, centers, sites);
    PairFilter::Center members[Trio::most];
    std::uint32_t present = 0;
    int partners = 0;
    GALE_UNROLL
    for (int k = 0; k < Trio::most; ++k) {
      members[k] = filter.center(trio.atom[k], own.type[k]);
      if (k >= trio.size) continue;
      const bool takes_part = filter.takes_part(trio.atom[k], own.type[k]);
      if (warp.lane == 0) rows.seat(index, k, trio.atom[k], takes_part);
      present |= takes_part ? TrioRows::bit_of(k) : 0;
      partners += members[k].last - members[k].first;
    }
    filter.join_doubts(members, own.site);

    TrioFiller::Row row = rows.begin(index, partners * images_of_partners);
    for_each_run(warp, grid.place(x[trio.atom[0]]), own, [&](int first, int end) {
      GALE_NO_UNROLL
      for (; first < end; first += Warp::width) {
        const int site = smaller(first + warp.lane, end - 1);
        const Site<float> other = sites[site];
        const bool doubtful = filter.doubts(members[0], site);
        std::uint32_t near = 0;
        float nearest = HUGE_VALF;
        GALE_UNROLL
        for (int k = 0; k < Trio::most; ++k) {
          const float rsq = own.distance_sq(k, other);
          if (rsq <= filter.reach_sq(members[k], other.type, reach_sq)) near |= TrioRows::bit_of(k);
          nearest = k == 0 ? rsq : std::fmin(nearest, rsq);
        }
        near &= first + warp.lane < end ? present : 0;
        if (Warp::where(doubtful && near != 0) != 0) {
          GALE_UNROLL
          for (int k = 0; k < Trio::most; ++k) {
            const bool asks = doubtful && (near & TrioRows::bit_of(k)) != 0;
            const int level = !asks ? 0
                              : site == static_cast<int>(own.site[k])
                                  ? PairFilter::dropped
                                  : filter.level(members[k], site);
            if (level != 0) near ^= TrioRows::bit_of(k);
            rows.add_special(
                warp, row, site | TrioRows::bit_of(k) | static_cast<unsigned>(level) << level_shift,
                level > 0);
          }
        }
        rows.add(warp, row, site | near, near != 0, nearest < inner_sq);
      }
    });
    rows.end(warp, index, row);
  }

 private:
  // Calls `search(first, end)` for the runs of sites within reach of the box around the members.
  // Each lane finds the run in one row of cells.
  template <class Visit>
  GALE_INLINE void for_each_run(const Warp &warp, const CellGrid::Place &at, const TrioSites &own,
                                const Visit &search) const {
    const auto corner = [&](const auto &pick) {
      const Vec3<float> a = own.offset[1];
      const Vec3<float> b = own.offset[2];
      const Vec3<float> offset{pick(0, pick(a.x, b.x)), pick(0, pick(a.y, b.y)),
                               pick(0, pick(a.z, b.z))};
      return at.within + componentwise(offset, cells_per_quantum);
    };
    const Vec3<float> low = corner([](float a, float b) { return smaller(a, b); });
    const Vec3<float> high = corner([](float a, float b) { return larger(a, b); });
    const auto gap = [&](int axis, int cell) {
      const auto from = static_cast<float>(cell - at.cell[axis]);
      return larger(larger(from - high[axis], low[axis] - from - 1), 0.0F);
    };
    const auto cell_at = [&](int axis, float place) {
      return clamp(at.cell[axis] + static_cast<int>(std::floor(place)), 0, grid.size[axis] - 1);
    };
    const auto radius = static_cast<float>(grid.reach);
    const float stretch = static_cast<float>(grid.reach_x) / radius;
    const int first_y = cell_at(1, low.y - radius);
    const int first_z = cell_at(2, low.z - radius);
    const int along_y = cell_at(1, high.y + radius) + 1 - first_y;
    const int all = along_y * (cell_at(2, high.z + radius) + 1 - first_z);
    GALE_NO_UNROLL
    for (int batch = 0; batch < all; batch += Warp::width) {
      const int y = first_y + (batch + warp.lane) % along_y;
      const int z = first_z + (batch + warp.lane) / along_y;
      const float rest = radius * radius - gap(1, y) * gap(1, y) - gap(2, z) * gap(2, z);
      int first = 0;
      int end = 0;
      if (batch + warp.lane < all && rest > 0) {
        const float half_chord = std::sqrt(rest) * stretch;
        const int cells = (z * grid.size.y + y) * grid.size.x;
        first = cell_start[cells + cell_at(0, low.x - half_chord)];
        end = cell_start[cells + cell_at(0, high.x + half_chord) + 1];
      }
      GALE_NO_UNROLL
      for (std::uint32_t left = Warp::where(first < end); left != 0; left &= left - 1) {
        search(Warp::from(lowest_lane(left), first), Warp::from(lowest_lane(left), end));
      }
    }
  }
};

// Copies some of the entries into other rows, as Sift does.
template <class Choice>
struct TrioSift {
  TrioRows whole;
  Span<const Site<float>> sites;
  Span<const int> centers;
  Choice choice;
  float inner_sq;
  TrioFiller rows;

  GALE_INLINE void operator()(int thread) const {
    const Warp warp(thread);
    const int index = warp.item;
    const Trio trio = whole.trios[index];
    const TrioRow from = whole.rows[index];
    const TrioSites own(trio, centers, sites);
    std::uint32_t present = 0;
    GALE_UNROLL
    for (int k = 0; k < Trio::most; ++k) {
      if (k >= trio.size) continue;
      const bool takes_part = whole.seats[trio.atom[k]] >= 0 && choice.takes_part(own.type[k]);
      if (warp.lane == 0) rows.seat(index, k, trio.atom[k], takes_part);
      present |= takes_part ? TrioRows::bit_of(k) : 0;
    }
    TrioFiller::Row row = rows.begin(index, from.ordinary - from.first);
    for (int first = from.first; first < from.end; first += Warp::width) {
      const int place = first + warp.lane;
      const std::uint32_t entry =
          place < from.end ? whole.entries[whole.start_of(index) + place] : 0;
      const Site<float> other = sites[entry & TrioRows::site_bits];
      std::uint32_t kept = 0;
      bool inner = false;
      GALE_UNROLL
      for (int k = 0; k < Trio::most; ++k) {
        const float rsq = own.distance_sq(k, other);
        const int level = choice(own.type[k], other.type, entry >> level_shift, rsq);
        if ((entry & present & TrioRows::bit_of(k)) == 0 || level < 0) continue;
        kept |= TrioRows::bit_of(k) | static_cast<unsigned>(level) << level_shift;
        inner |= rsq < inner_sq;
      }
      const bool special = kept >> level_shift != 0;
      const std::uint32_t copy = kept | (entry & TrioRows::site_bits);
      rows.add_special(warp, row, copy, special);
      rows.add(warp, row, copy, kept != 0 && !special, inner);
    }
    rows.end(warp, index, row);
  }
};

}  // namespace gale
