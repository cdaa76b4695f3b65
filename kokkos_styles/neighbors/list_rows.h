// The rows of a neighbor list: how they lie in memory, and how a kernel reads them.
//
// Each owned atom has a row of all its neighbors, so a kernel sums the forces on one atom with no
// atomics and always in the same order. A row is made of strands, one for each of the atom's lanes,
// and strand s belongs to thread s. A strand is cut into chunks of four entries. The 32 threads of
// a warp keep their chunks side by side, so that each round of a warp is one contiguous read. All
// warps have the same room, but for those with far longer rows than the rest.
//
// A list whose strands all ascend is narrow: it holds the steps from site to site, in half the
// bytes. The rows of a molecular system may be shared instead (neighbors/trio_rows.h), and an
// atom's lanes then take turns at the chunks of its trio's.
#pragma once

#include <cstdint>

#include "core/launch.h"
#include "core/read_once.h"
#include "interface/system.h"
#include "neighbors/trio_rows.h"

namespace gale {

// A list entry is a site, with the special-bond level in the top two bits.
constexpr int level_shift = 30;
constexpr std::uint32_t site_bits = (1U << level_shift) - 1;

constexpr int most_lane_bits = 3;

struct alignas(16) Chunk {
  std::uint32_t a, b, c, d;  // the atom's own site pads a strand to whole chunks
};

// Four steps of 16 bits. The longest is a hop, which meets no site: hops bridge wide gaps, and pad.
struct alignas(8) NarrowChunk {
  std::uint32_t ab, cd;

  static constexpr std::uint32_t hop = 0xffff;

  GALE_INLINE Chunk widened(std::uint32_t &last, std::uint32_t own) const {
    const auto take = [&](std::uint32_t step) {
      last += step;
      return step != hop ? last : own;
    };
    return {take(ab & hop), take(ab >> 16), take(cd & hop), take(cd >> 16)};
  }

  GALE_INLINE int sites() const {
    const auto in = [](std::uint32_t two) {
      return ((two & hop) != hop ? 1 : 0) + (two >> 16 != hop ? 1 : 0);
    };
    return in(ab) + in(cd);
  }
};

// The room of one warp.
struct Block {
  std::int64_t first;
  int rounds;  // the most chunks that a strand can hold
};

struct ListLayout {
  int lane_bits = 0;
  bool narrow = false;
  int common_rounds = 0;
  Span<const Block> blocks{};  // empty if all are alike

  GALE_INLINE int lanes() const { return 1 << lane_bits; }
  GALE_INLINE int strand(int row, int lane) const { return (row << lane_bits) + lane; }
  GALE_INLINE Block block_of(int strand) const {
    const int warp = strand / warp_size;
    return blocks ? blocks[warp]
                  : Block{std::int64_t{warp} * common_rounds * warp_size, common_rounds};
  }
  // Its further chunks follow at steps of `warp_size`.
  GALE_INLINE std::int64_t first_of(int strand) const {
    return block_of(strand).first + strand % warp_size;
  }
  static GALE_INLINE int rounds_for(int entries) { return (entries + 3) / 4; }
};

// A kernel's way through the list.
struct ListedNeighbors {
  Span<const Chunk> chunks;
  Span<const NarrowChunk> narrow_chunks;  // or these
  Span<const std::uint32_t> starts;       // of the strands' steps
  Span<const int> counts;                 // by strand; -1 for an atom that takes no part at all
  ListLayout layout;
  TrioRows trios{};      // or these, with `chunks` for their entries
  std::size_t room = 0;  // of the strands, in chunks

  struct Always {
    template <class Site>
    GALE_INLINE int operator()(std::uint32_t /*site*/, const Site & /*its*/) const {
      return 1;
    }
  };

  GALE_INLINE bool takes_part(int row) const {
    return (trios ? trios.seats[row] : counts[layout.strand(row, 0)]) >= 0;
  }
  GALE_INLINE int length(int row) const {
    if (trios) return trios.length(row);
    int sum = 0;
    for (int strand = layout.strand(row, 0); strand < layout.strand(row + 1, 0); ++strand) {
      if (!layout.narrow || counts[strand] <= 0) {
        sum += counts[strand];
        continue;
      }
      for_each_chunk(narrow_chunks, layout.first_of(strand), ListLayout::rounds_for(counts[strand]),
                     warp_size, [&](const NarrowChunk &steps) { sum += steps.sites(); });
    }
    return sum;
  }

  // Calls `meet(site, level, its Site)` for the lane's strand, padding included. A `light` body
  // takes the four sites of an ordinary chunk at once, so that their loads overlap. It is spared
  // those of which `matters(site, its Site)` holds for none. If `meet` returns a function, that
  // is the rest of its work, and is called once all four have begun.
  template <bool light, bool may_share = true, class Sites, class Meet, class Matters = Always>
  GALE_INLINE void visit(int row, int lane, std::uint32_t own, const Sites &sites, const Meet &meet,
                         const Matters &matters = {}) const {
    const bool shared = may_share && trios;
    const Way way = shared ? way_in_trio(row, lane) : way_along(layout.strand(row, lane));
    if (way.rounds <= 0) return;
    if (layout.narrow) {
      // Lists for a body that looks first have shells, and so are seldom narrow.
      constexpr bool at_once = light && std::is_same_v<Matters, Always>;
      std::uint32_t last = starts[layout.strand(row, lane)];
      for_each_chunk(
          narrow_chunks, way.first, way.rounds, warp_size, [&](const NarrowChunk &steps) {
            const Chunk now = steps.widened(last, own);
            at_once ? meet_at_once(now, sites, meet, matters) : meet_in_turn(now, sites, meet);
          });
      return;
    }
    for_each_chunk(chunks, way.first, way.rounds, way.step, [&](Chunk now) {
      if (shared) {
        const auto take = [&](std::uint32_t entry) {
          return (entry & way.member_bit) != 0 ? entry & ~TrioRows::member_bits : own;
        };
        now = {take(now.a), take(now.b), take(now.c), take(now.d)};
      }
      const bool at_once = light && (now.a | now.b | now.c | now.d) <= site_bits;
      at_once ? meet_at_once(now, sites, meet, matters) : meet_in_turn(now, sites, meet);
    });
  }

 private:
  struct Way {
    std::int64_t first;
    int rounds, step;
    std::uint32_t member_bit;
  };

  GALE_INLINE Way way_along(int strand) const {
    return {layout.first_of(strand), ListLayout::rounds_for(counts[strand]), warp_size, 0};
  }

  GALE_INLINE Way way_in_trio(int atom, int lane) const {
    const int seat = trios.seats[atom];
    if (seat < 0) return {};
    const TrioRow row = trios.rows[seat / 4];
    return {(trios.start_of(seat / 4) + row.first) / 4 + lane,
            ((row.end - row.first) / 4 - lane + layout.lanes() - 1) >> layout.lane_bits,
            layout.lanes(), TrioRows::bit_of(seat % 4)};
  }

  struct Nothing {
    GALE_INLINE void operator()() const {}
  };

  template <class Meet, class Site>
  static GALE_INLINE auto begin(const Meet &meet, std::uint32_t site, int level, const Site &its) {
    if constexpr (std::is_void_v<decltype(meet(site, level, its))>) {
      meet(site, level, its);
      return Nothing{};
    } else {
      return meet(site, level, its);
    }
  }

  template <class Stored, class Take>
  static GALE_INLINE void for_each_chunk(Span<const Stored> stored, std::int64_t first, int left,
                                         int step, const Take &take) {
    // Asking for a chunk this much sooner keeps the memory busy, and takes no registers.
    constexpr int early_rounds = 2;
    const Stored *at = stored.range(first, (left - 1) * std::int64_t{step} + 1);
    Stored next = read_once(at);
    GALE_NO_UNROLL
    for (; left > 0; --left, at += step) {
      const Stored now = next;
      if (left > 1) next = read_once(at + step);
      if (left > early_rounds + 1) prefetch(at + std::int64_t{early_rounds + 1} * step);
      take(now);
    }
  }

  template <class Sites, class Meet, class Matters>
  static GALE_INLINE void meet_at_once(const Chunk &now, const Sites &sites, const Meet &meet,
                                       const Matters &matters) {
    const auto a = sites[now.a];
    const auto b = sites[now.b];
    const auto c = sites[now.c];
    const auto d = sites[now.d];
    if (!(matters(now.a, a) | matters(now.b, b) | matters(now.c, c) | matters(now.d, d))) return;
    const auto rest_of_a = begin(meet, now.a, 0, a);
    const auto rest_of_b = begin(meet, now.b, 0, b);
    const auto rest_of_c = begin(meet, now.c, 0, c);
    const auto rest_of_d = begin(meet, now.d, 0, d);
    // In the strand's order, so that no sum depends on where the chunks are cut.
    rest_of_a();
    rest_of_b();
    rest_of_c();
    rest_of_d();
  }

  template <class Sites, class Meet>
  static GALE_INLINE void meet_in_turn(Chunk now, const Sites &sites, const Meet &meet) {
    GALE_NO_UNROLL
    for (int k = 0; k < 4; ++k) {
      const auto site = sites[now.a & site_bits];
      begin(meet, now.a & site_bits, static_cast<int>(now.a >> level_shift), site)();
      now = {now.b, now.c, now.d, 0};
    }
  }
};

}  // namespace gale
