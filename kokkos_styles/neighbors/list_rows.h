// The rows of a neighbor list: how they lie in memory, how a kernel reads them, and their room.
//
// Each owned atom has a row of all its neighbors, the special ones and then the rest by cell, so a
// kernel sums the forces on one atom with no atomics and always in the same order. A row is cut
// into chunks of four entries, which are dealt in turn to the atom's lanes. The 32 threads of a
// warp keep their chunks side by side, so that each round of a warp is one contiguous read of 512
// bytes.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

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

struct ListLayout {
  int lane_bits = 0;
  int rounds = 0;  // the most chunks that one lane can hold

  GALE_INLINE std::int64_t first_of(int row, int lane) const {
    const int thread = (row << lane_bits) + lane;
    return std::int64_t{thread / warp_size} * rounds * warp_size + thread % warp_size;
  }
  GALE_INLINE int offset_of(int chunk) const {  // from the row's first
    return (chunk >> lane_bits) * warp_size + (chunk & ((1 << lane_bits) - 1));
  }
  GALE_INLINE int capacity() const { return 4 * (rounds << lane_bits); }
};

// A kernel's way through the list.
struct ListedNeighbors {
  Span<const Chunk> chunks;
  Span<const int> counts;  // -1 for an atom that takes no part at all
  ListLayout layout;

  GALE_INLINE bool takes_part(int row) const { return counts[row] >= 0; }

  // Calls `meet(site, level, its Site)` for the lane's share of the row, padding included. A
  // `light` body takes the four sites of an ordinary chunk at once, so that their loads overlap.
  template <bool light, class Sites, class Meet>
  GALE_INLINE void visit(int row, int lane, const Sites &sites, const Meet &meet) const {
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
      meet_four<light>(now, sites, meet);
    }
  }

 private:
  template <bool light, class Sites, class Meet>
  static GALE_INLINE void meet_four(Chunk now, const Sites &sites, const Meet &meet) {
    if (light && (now.a | now.b | now.c | now.d) <= site_bits) {
      const auto a = sites[now.a];
      const auto b = sites[now.b];
      const auto c = sites[now.c];
      const auto d = sites[now.d];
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

// A kernel that fills rows counts on past their end, so that an overflow tells how much room to
// make.
struct RowFiller {
  Span<Chunk> chunks;
  Span<int> counts;
  ListLayout layout;

  struct Row {
    Chunk last;
    int count;
    std::int64_t first;
  };

  GALE_INLINE Row begin(int row) const { return {{}, 0, layout.first_of(row, 0)}; }

  // Where the chunk now being filled goes, or null past the end of the row. Four entries complete
  // no other, so this is worked out once for them.
  GALE_INLINE Chunk *home_of(const Row &found) const {
    if (found.count >= layout.capacity()) return nullptr;
    return &chunks[found.first + layout.offset_of(found.count >> 2)];
  }

  // Selections and not branches: some lane of a warp nearly always has an entry.
  static GALE_INLINE void append(Row &found, Chunk *home, bool wanted, std::uint32_t entry) {
    const Chunk &old = found.last;
    found.last = {wanted ? old.b : old.a, wanted ? old.c : old.b, wanted ? old.d : old.c,
                  wanted ? entry : old.d};
    found.count += wanted ? 1 : 0;
    if (wanted & ((found.count & 3) == 0) & (home != nullptr)) *home = found.last;
  }

  // Pads the row with the atom's own site, and returns its length.
  GALE_INLINE int end(int row, Row &found, std::uint32_t own) const {
    const int length = counts[row] = found.count;
    while (found.count % 4 != 0) append(found, home_of(found), true, own);
    return length;
  }
};

class ListRows {
 public:
  // Runs the kernel that `make(RowFiller)` gives, whose sum is the longest row, until all fit.
  template <class Make>
  void fill(const char *label, int rows, int lane_bits, const Make &make) {
    counts_.resize(rows);
    layout_.lane_bits = lane_bits;
    for (;;) {
      layout_.rounds = ((longest_ + 3) / 4 + (1 << lane_bits) - 1) >> lane_bits;
      chunks_.resize(std::size_t{warp_size} * warps_for(rows, lane_bits) * layout_.rounds);
      reduce(label, rows, longest_found_, make(RowFiller{chunks_.span(), counts_.span(), layout_}));
      const int longest = static_cast<int>(larger(longest_found_.read()[0], 0.0));
      if (longest <= layout_.capacity()) return;
      if (longest > max_neighbors) {
        throw std::runtime_error("an atom has " + std::to_string(longest) +
                                 " neighbors, and the limit is " + std::to_string(max_neighbors) +
                                 ". Check the cutoff, its units and the density");
      }
      longest_ = longest + longest / 8 + 4;
    }
  }

  ListedNeighbors view() const { return {chunks_.view(), counts_.view(), layout_}; }

  // The entries of each row, padding included.
  std::vector<std::vector<std::uint32_t>> download() const {
    std::vector<Chunk> chunks = chunks_.to_vector();
    std::vector<std::vector<std::uint32_t>> rows;
    for (const int count : counts_.to_vector()) {
      const std::int64_t first = layout_.first_of(static_cast<int>(rows.size()), 0);
      rows.emplace_back();
      for (int k = 0; k < count; ++k) {
        rows.back().push_back(words_of(&chunks[first + layout_.offset_of(k / 4)])[k % 4]);
      }
    }
    return rows;
  }

 private:
  ListLayout layout_;
  int longest_ = 0;  // the row length that there is room for
  Buffer<Chunk> chunks_{"neighbor list"};
  Buffer<int> counts_{"neighbor counts"};
  Reduction<1, true> longest_found_;
};

}  // namespace gale
