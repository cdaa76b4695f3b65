// The kernel that finds each atom's neighbors.
//
// A thread fills one strand. Of an atom's L lanes, lane l tries the sites that are l modulo L,
// along the rows of cells that the atom's sphere touches. It notes what it finds as bits, which is
// cheap and has no branch, and turns them into entries at the end. The special pairs, which take a
// slower way through the kernels, so come first. With `shells`, those beyond the inner reach come
// last.
#pragma once

#include "core/blocks.h"
#include "core/lanes.h"
#include "neighbors/row_store.h"
#include "neighbors/sites.h"

namespace gale {

template <class Filter, bool shells>
struct Search {
  static constexpr int threads = 128, phases = 1;
  // Enough for the usual rows of cells. More take from the cache, and fewer cost only time.
  static constexpr int max_notes = shells ? 25 : 18;

  // A note is its last site and a word for each shell, whose bit b stands for the site b L before.
  static constexpr int note_words = shells ? 3 : 2, note_step = note_words * threads;
  struct Shared {
    std::uint32_t words[max_notes * note_step];
  };

  Span<const Site<float>> sites;
  Span<const SiteSource> images;
  Span<const int> centers;
  CellStarts cell_start;
  Span<const Vec3d> x;
  CellGrid grid;
  Filter filter;
  float reach_sq, inner_sq;  // in quanta
  RowFiller rows;
  int strands;
  Span<int> halt;  // it may stop short if this word is set

  GALE_INLINE void operator()(int /*phase*/, int block, int thread, Shared &shared) const {
    const int strand = block * threads + thread;
    if (strand >= strands || rows.is_done(strand) || is_raised(halt)) return;
    const int lane_bits = rows.layout.lane_bits;
    const int lanes = 1 << lane_bits;
    const int own = centers[strand >> lane_bits];
    const int atom = images[own].atom;
    const Site<float> me = sites[own];
    if (!filter.takes_part(atom, me.type)) {
      rows.counts[strand] = -1;
      return;
    }
    const auto center = filter.center(atom, me.type);
    RowFiller::Strand found = rows.begin(strand, own);
    Notes notes{shared.words + thread, shared.words + thread};
    int noted = site_bits;  // the last site of the last note

    for_each_run(grid.place(x[atom]), [&](int first, int end) {
      first += (strand - first) & (lanes - 1);
      for (int left = (end - first + lanes - 1) >> lane_bits; left > 0; left -= 32) {
        const int tries = smaller(left, 32);
        const int last = first + (tries - 1) * lanes;
        Finds finds = try_sites(me, center, first, tries);
        if (own >= first && own <= last && ((last - own) & (lanes - 1)) == 0) {
          finds.near &= ~(1U << ((last - own) >> lane_bits));
        }
        for (std::uint32_t doubts = finds.near & finds.doubtful; doubts != 0;) {
          const int bit = take_highest(doubts);
          const int site = last - bit * lanes;
          const int level = filter.level(center, site);
          if (level != 0) finds.near ^= 1U << bit;
          if (level > 0) rows.append(found, site | static_cast<unsigned>(level) << level_shift);
        }
        // A note's first entry may lie so far beyond the last one's that it takes hops.
        const int gap = shells || finds.near == 0 ? 0 : last - noted;
        const bool far = gap >= shortest_wide_gap && gap < longest_bridge && rows.layout.narrow;
        if (notes.are_full() || far) write_out(notes, found);
        if (far) rows.bridge(found, last - highest_bit(finds.near) * lanes);
        if (finds.near != 0) noted = last;
        notes.add(last, finds);
        first = last + lanes;
      }
    });
    write_out(notes, found);
    rows.end(strand, found);
  }

 private:
  static constexpr int shortest_wide_gap = NarrowChunk::hop - (32 << most_lane_bits);
  static constexpr int longest_bridge = 12 * NarrowChunk::hop;  // beyond it, a wide list is shorter

  struct Finds {
    std::uint32_t near = 0, inner = 0, doubtful = 0;
  };

  struct Notes {
    std::uint32_t *first, *end;
    int entries = 0;

    GALE_INLINE bool are_full() const { return end == first + max_notes * note_step; }
    GALE_INLINE void add(int last, const Finds &finds) {
      if (finds.near == 0) return;
      end[0] = last;
      end[threads] = shells ? finds.near & finds.inner : finds.near;
      if constexpr (shells) end[2 * threads] = finds.near & ~finds.inner;
      end += note_step;
      entries += count_bits(finds.near);
    }
  };

  static GALE_INLINE int take_highest(std::uint32_t &bits) {
    const int bit = highest_bit(bits);
    bits ^= 1U << bit;
    return bit;
  }

  static GALE_INLINE std::uint32_t with_sign(std::uint32_t bits, float of) {
    return bits << 1 | same_bits<std::uint32_t>(of) >> 31;
  }

  GALE_INLINE Finds try_sites(const Site<float> &me, const typename Filter::Center &center,
                              int site, int tries) const {
    constexpr int batch = 4;  // loads in flight
    static_assert((batch - 1) << most_lane_bits <= SiteTable::search_overrun);
    Finds finds;
    GALE_NO_UNROLL
    for (; tries > 0; tries -= batch) {
      GALE_UNROLL
      for (int k = 0; k < batch; ++k, site += rows.layout.lanes()) {
        const Site<float> other = sites[site];
        const Vec3<float> d = me.minus(other, 1);
        const float own_reach_sq = filter.reach_sq(center, other.type, reach_sq);
        const float excess = mad(d.x, d.x, mad(d.y, d.y, mad(d.z, d.z, -own_reach_sq)));
        finds.near = with_sign(finds.near, excess);
        if constexpr (shells)
          finds.inner = with_sign(finds.inner, excess + (own_reach_sq - inner_sq));
        finds.doubtful = finds.doubtful << 1 | (filter.doubts(center, site) ? 1U : 0U);
      }
    }
    const int too_many = -tries;
    return {finds.near >> too_many, finds.inner >> too_many, finds.doubtful >> too_many};
  }

  GALE_INLINE void write_out(Notes &notes, RowFiller::Strand &found) const {
    const std::uint32_t *note = notes.first;
    int word = threads;
    std::uint32_t last = 0;
    std::uint32_t bits = 0;
    const auto read_on = [&] {
      if (shells && note == notes.end) {
        note = notes.first;
        word = 2 * threads;
      }
      last = note[0];
      const std::uint32_t found_there = note[word];
      note += note_step;
      return found_there;
    };
    rows.append_many(found, notes.entries, [&]() -> std::uint32_t {
      if (bits == 0) bits = read_on();
      while (shells && bits == 0) bits = read_on();
      return last - take_highest(bits) * rows.layout.lanes();
    });
    notes = {notes.first, notes.first};
  }

  // The distance, in cells, from a point within its cell to the cell `steps` away.
  static GALE_INLINE float gap(int steps, float within) {
    const float from = static_cast<float>(steps) - within;
    return larger(larger(from, -1 - from), 0.0F);
  }

  // Calls `search(first, end)` for each run of sites in the cells that the atom's sphere touches.
  template <class Visit>
  GALE_INLINE void for_each_run(const CellGrid::Place &at, const Visit &search) const {
    const int reach = grid.reach;
    const auto radius = static_cast<float>(reach);
    const float stretch = static_cast<float>(grid.reach_x) / radius;
    const float within = clamp(at.within.x, 0.0F, 0.9999F);
    GALE_NO_UNROLL
    for (int dz = -reach; dz <= reach; ++dz) {
      const float gap_z = gap(dz, at.within.z);
      GALE_NO_UNROLL
      for (int dy = -reach; dy <= reach; ++dy) {
        const float gap_y = gap(dy, at.within.y);
        const float rest = radius * radius - gap_z * gap_z - gap_y * gap_y;
        if (!(rest > 0)) continue;
        const float half_chord = clamp(std::sqrt(rest), 0.0F, radius) * stretch;
        const int cells = grid.row(at.cell.y + dy, at.cell.z + dz);
        const int end = at.cell.x + static_cast<int>(within + half_chord) + 1;
        // Twice only where the row wraps around a folded grid.
        for (int from = at.cell.x + static_cast<int>(std::floor(within - half_chord));
             from < end;) {
          const int cell = CellGrid::wrap(from, grid.size.x);
          const int length = smaller(end - from, grid.size.x - cell);
          search(cell_start[cells + cell], cell_start[cells + cell + length]);
          from += length;
        }
      }
    }
  }
};

}  // namespace gale
