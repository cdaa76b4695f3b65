// The rows of a neighbor list: how they lie in memory, and how a kernel reads them.
//
// Each owned atom has a row of all its neighbors, the special ones and then the rest by cell, so a
// kernel sums the forces on one atom with no atomics and always in the same order. A row is cut
// into chunks of four entries, which are dealt in turn to the atom's lanes. The 32 threads of a
// warp keep their chunks side by side, so that each round of a warp is one contiguous read of 512
// bytes. All warps have the same room, but for those with far longer rows than the rest.
#pragma once

#include <cstdint>

#include "core/launch.h"
#include "interface/system.h"

namespace gale {

// A list entry is a site, with the special-bond level in the top two bits.
constexpr int level_shift = 30;
constexpr std::uint32_t site_bits = (1U << level_shift) - 1;

struct alignas(16) Chunk {
  std::uint32_t a, b, c, d;  // the atom's own site pads its row to whole chunks
};

GALE_INLINE std::uint32_t *words_of(Chunk *chunk) { return &chunk->a; }

// The room of one warp.
struct Block {
  std::int64_t first;
  int rounds;  // the most chunks that one lane can hold
};

struct ListLayout {
  int lane_bits = 0;
  int common_rounds = 0;
  Span<const Block> blocks{};  // empty if all are alike

  GALE_INLINE Block block_of(int row) const {
    const int warp = (row << lane_bits) / warp_size;
    return blocks ? blocks[warp]
                  : Block{std::int64_t{warp} * common_rounds * warp_size, common_rounds};
  }
  GALE_INLINE std::int64_t first_of(int row, int lane) const {
    return block_of(row).first + ((row << lane_bits) + lane) % warp_size;
  }
  GALE_INLINE int offset_of(int chunk) const {  // from the row's first
    return (chunk >> lane_bits) * warp_size + (chunk & ((1 << lane_bits) - 1));
  }
  GALE_INLINE int rounds_for(int entries) const {
    return ((entries + 3) / 4 + (1 << lane_bits) - 1) >> lane_bits;
  }
};

// A kernel's way through the list.
struct ListedNeighbors {
  Span<const Chunk> chunks;
  Span<const int> counts;  // -1 for an atom that takes no part at all
  ListLayout layout;

  struct Always {
    template <class Site>
    GALE_INLINE int operator()(std::uint32_t /*site*/, const Site & /*its*/) const {
      return 1;
    }
  };

  GALE_INLINE bool takes_part(int row) const { return counts[row] >= 0; }

  // Calls `meet(site, level, its Site)` for the lane's share of the row, padding included. A
  // `light` body takes the four sites of an ordinary chunk at once, so that their loads overlap.
  // It is spared those of which `matters(site, its Site)` holds for none.
  template <bool light, class Sites, class Meet, class Matters = Always>
  GALE_INLINE void visit(int row, int lane, const Sites &sites, const Meet &meet,
                         const Matters &matters = {}) const {
    const int lanes = 1 << layout.lane_bits;
    int left = (counts[row] + 3) / 4 - lane;
    if (left <= 0) return;
    std::int64_t at = layout.first_of(row, lane);
    Chunk next = stream(at);
    for (; left > 0; left -= lanes) {
      const Chunk now = next;
      at += warp_size;
      if (left > lanes) next = stream(at);
      if (left > (early_rounds + 1) * lanes) prefetch(at + std::int64_t{early_rounds} * warp_size);
      meet_four<light>(now, sites, meet, matters);
    }
  }

 private:
  template <bool light, class Sites, class Meet, class Matters>
  static GALE_INLINE void meet_four(Chunk now, const Sites &sites, const Meet &meet,
                                    const Matters &matters) {
    if (light && (now.a | now.b | now.c | now.d) <= site_bits) {
      const auto a = sites[now.a];
      const auto b = sites[now.b];
      const auto c = sites[now.c];
      const auto d = sites[now.d];
      if (!(matters(now.a, a) | matters(now.b, b) | matters(now.c, c) | matters(now.d, d))) return;
      meet(now.a, 0, a);
      meet(now.b, 0, b);
      meet(now.c, 0, c);
      meet(now.d, 0, d);
      return;
    }
    GALE_NO_UNROLL
    for (int k = 0; k < 4; ++k) {
      const auto site = sites[now.a & site_bits];
      meet(now.a & site_bits, static_cast<int>(now.a >> level_shift), site);
      now = {now.b, now.c, now.d, 0};
    }
  }

  // Asking for a chunk this much sooner keeps the memory busy, and takes no registers.
  static constexpr int early_rounds = 2;

  GALE_INLINE void prefetch(std::int64_t at) const {
    [[maybe_unused]] const Chunk *chunk = &chunks[at];
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" : : "l"(chunk));
#endif
  }

  // The list is read once a step, and must not push the sites out of the caches.
  GALE_INLINE Chunk stream(std::int64_t at) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    std::uint64_t policy;
    Chunk chunk;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    asm volatile("ld.global.nc.L1::no_allocate.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                 : "=r"(chunk.a), "=r"(chunk.b), "=r"(chunk.c), "=r"(chunk.d)
                 : "l"(&chunks[at]), "l"(policy));
    return chunk;
#else
    return chunks[at];
#endif
  }
};

}  // namespace gale
