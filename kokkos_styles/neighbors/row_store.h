// How a kernel fills the strands of a list, and the room that they get.
#pragma once

#include <vector>

#include "neighbors/list_rows.h"

namespace gale {

// It counts on past the end of a strand, so that an overflow tells how much room to make.
struct RowFiller {
  Span<Chunk> chunks;
  Span<int> counts;
  ListLayout layout;
  Span<int> overflow;

  struct Strand {
    Chunk last;
    int count;
    std::int64_t first;
    int room;  // in chunks
  };

  // Whether an earlier launch has filled it.
  GALE_INLINE bool is_done(int strand) const {
    return layout.blocks && layout.block_of(strand).rounds == layout.common_rounds;
  }

  GALE_INLINE Strand begin(int strand) const {
    return {{}, 0, layout.first_of(strand), layout.block_of(strand).rounds};
  }

  GALE_INLINE void append(Strand &found, std::uint32_t entry) const {
    found.last = {found.last.b, found.last.c, found.last.d, entry};
    if ((++found.count & 3) == 0) store(found, found.last);
  }

  // Appends what `next()` gives, mostly by whole chunks, which a warp then stores together.
  template <class Next>
  GALE_INLINE void append_many(Strand &found, int entries, const Next &next) const {
    GALE_NO_UNROLL
    for (; entries > 0 && (found.count & 3) != 0; --entries) append(found, next());
    GALE_NO_UNROLL
    for (; entries >= 4; entries -= 4) {
      found.count += 4;
      store(found, {next(), next(), next(), next()});
    }
    GALE_NO_UNROLL
    for (; entries > 0; --entries) append(found, next());
  }

  // Pads the strand with the atom's own site.
  GALE_INLINE void end(int strand, Strand &found, std::uint32_t own) const {
    counts[strand] = found.count;
    if (found.count > 4 * found.room) raise_flag(overflow[0]);
    while ((found.count & 3) != 0) append(found, own);
  }

 private:
  GALE_INLINE void store(const Strand &found, const Chunk &completed) const {
    const int round = (found.count >> 2) - 1;
    if (round < found.room) chunks[found.first + std::int64_t{round} * warp_size] = completed;
  }
};

class RowStore {
 public:
  // Calls `launch_with(RowFiller, strands)` until all fit.
  template <class Launch>
  void fill(int rows, int lane_bits, const Launch &launch_with) {
    counts_.resize(std::size_t{1} * rows << lane_bits);
    layout_.lane_bits = lane_bits;
    const auto run = [&] {
      launch_with(RowFiller{chunks_.span(), counts_.span(), layout_, overflow_.span()}, strands());
    };
    do {
      lay_out_evenly();
      run();
    } while (widen_all());
    if (widen_long_ones()) run();
  }

  ListedNeighbors view() const { return {chunks_.view(), counts_.view(), layout_}; }

  // The entries of each row.
  std::vector<std::vector<std::uint32_t>> download() const;

 private:
  int strands() const { return static_cast<int>(counts_.size()); }
  void lay_out_evenly();
  // These tell whether they have done anything.
  bool widen_all();
  bool widen_long_ones();

  ListLayout layout_;
  int common_length_ = 0;     // that every row has room for, if its strands are even
  std::vector<int> lengths_;  // of the longest strand in each warp, if any did not fit
  Buffer<Chunk> chunks_{"neighbor list"};
  Buffer<int> counts_{"neighbor counts"}, warp_lengths_{"warps' longest strands"};
  Buffer<Block> blocks_{"warps' rooms"};
  Flag overflow_;
};

}  // namespace gale
