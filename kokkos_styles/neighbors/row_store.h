// How a kernel fills the rows of a list, and the room that they get.
#pragma once

#include <vector>

#include "neighbors/list_rows.h"

namespace gale {

// It counts on past the end of a row, so that an overflow tells how much room to make.
struct RowFiller {
  Span<Chunk> chunks;
  Span<int> counts;
  ListLayout layout;

  struct Row {
    Chunk last;
    int count;
    std::int64_t first;
    int room;  // in chunks
  };

  // Whether an earlier launch has filled it.
  GALE_INLINE bool is_done(int row) const {
    return layout.blocks && layout.block_of(row).rounds == layout.common_rounds;
  }

  GALE_INLINE Row begin(int row) const {
    return {{}, 0, layout.first_of(row, 0), layout.block_of(row).rounds << layout.lane_bits};
  }

  // Null outside the row.
  GALE_INLINE Chunk *chunk_at(const Row &found, int chunk) const {
    if (static_cast<unsigned>(chunk) >= static_cast<unsigned>(found.room)) return nullptr;
    return &chunks[found.first + layout.offset_of(chunk)];
  }
  // Where the chunk now being filled goes. Four entries complete no other, so this is worked out
  // once for them.
  GALE_INLINE Chunk *home_of(const Row &found) const { return chunk_at(found, found.count >> 2); }
  // The same for entries that wait at the end of the room, until join() takes them.
  GALE_INLINE Chunk *home_at_end(const Row &late) const {
    return chunk_at(late, late.room - 1 - (late.count >> 2));
  }

  // Selections and not branches: some lane of a warp nearly always has an entry.
  static GALE_INLINE void append(Row &found, Chunk *home, bool wanted, std::uint32_t entry) {
    const Chunk &old = found.last;
    found.last = {wanted ? old.b : old.a, wanted ? old.c : old.b, wanted ? old.d : old.c,
                  wanted ? entry : old.d};
    found.count += wanted ? 1 : 0;
    if (wanted & ((found.count & 3) == 0) & (home != nullptr)) *home = found.last;
  }

  // Their order does not depend on the room. No chunk is overwritten before it has been read.
  GALE_INLINE void join(Row &found, const Row &late) const {
    if (found.count + late.count > 4 * found.room) {
      found.count += late.count;
      return;
    }
    const auto take = [&](const Chunk &four, int newest) {
      Chunk *home = home_of(found);
      append(found, home, newest > 3, four.a);
      append(found, home, newest > 2, four.b);
      append(found, home, newest > 1, four.c);
      append(found, home, newest > 0, four.d);
    };
    for (int chunk = late.room - (late.count >> 2); chunk < late.room; ++chunk) {
      take(Chunk(chunks[late.first + layout.offset_of(chunk)]), 4);
    }
    take(late.last, late.count & 3);
  }

  // Pads the row with the atom's own site, and returns its length.
  GALE_INLINE int end(int row, Row &found, std::uint32_t own) const {
    const int length = counts[row] = found.count;
    while (found.count % 4 != 0) append(found, home_of(found), true, own);
    return length;
  }
};

class RowStore {
 public:
  // Runs the kernel that `make(RowFiller)` gives, whose sum is the longest row, until all fit.
  template <class Make>
  void fill(const char *label, int rows, int lane_bits, const Make &make) {
    counts_.resize(rows);
    layout_.lane_bits = lane_bits;
    const auto run = [&] {
      reduce(label, rows, longest_, make(RowFiller{chunks_.span(), counts_.span(), layout_}));
    };
    do {
      lay_out_evenly();
      run();
    } while (widen_all());
    if (widen_long_ones()) run();
  }

  ListedNeighbors view() const { return {chunks_.view(), counts_.view(), layout_}; }

  // The entries of each row, padding included.
  std::vector<std::vector<std::uint32_t>> download() const;

 private:
  void lay_out_evenly();
  // These tell whether they have done anything.
  bool widen_all();
  bool widen_long_ones();

  ListLayout layout_;
  int common_length_ = 0;     // that every row has room for
  std::vector<int> lengths_;  // the longest in each warp, if any did not fit
  Buffer<Chunk> chunks_{"neighbor list"};
  Buffer<int> counts_{"neighbor counts"}, warp_lengths_{"warps' longest rows"};
  Buffer<Block> blocks_{"warps' rooms"};
  Reduction<1, true> longest_;
};

}  // namespace gale
