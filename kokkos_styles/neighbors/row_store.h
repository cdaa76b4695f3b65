// How a kernel fills the strands of a list, and the room that they get.
#pragma once

#include <vector>

#include "neighbors/list_rows.h"

namespace gale {

// It counts on past the end of a strand, so that an overflow tells how much room to make.
struct RowFiller {
  Span<Chunk> chunks;
  Span<NarrowChunk> narrow_chunks;
  Span<std::uint32_t> starts;
  Span<int> counts;
  ListLayout layout;
  Span<int> overflow, too_narrow;

  struct Strand {
    Chunk last;
    int count;
    std::int64_t first;
    int room;                     // in chunks
    std::uint32_t own;            // the atom's site
    std::uint32_t start, stored;  // of narrow chunks: where their steps begin and have led
  };

  // Whether an earlier launch has filled it.
  GALE_INLINE bool is_done(int strand) const {
    return layout.blocks && layout.block_of(strand).rounds == layout.common_rounds;
  }

  GALE_INLINE Strand begin(int strand, std::uint32_t own) const {
    return {{}, 0, layout.first_of(strand), layout.block_of(strand).rounds, own, 0, 0};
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
  GALE_INLINE void end(int strand, Strand &found) const {
    counts[strand] = found.count;
    if (found.count > 4 * found.room) raise_flag(overflow[0]);
    while ((found.count & 3) != 0) append(found, found.own);
    if (layout.narrow) starts[strand] = found.start;
  }

 private:
  GALE_INLINE void store(Strand &found, const Chunk &completed) const {
    const int round = (found.count >> 2) - 1;
    const std::int64_t at = found.first + std::int64_t{round} * warp_size;
    if (!layout.narrow) {
      if (round < found.room) chunks[at] = completed;
      return;
    }
    if (round == 0) found.start = found.stored = completed.a - 1;
    const auto step_to = [&](std::uint32_t entry) {
      if (entry == found.own) return 0U;
      const std::uint32_t step = entry - found.stored;
      found.stored = entry;
      return step;
    };
    const Chunk steps{step_to(completed.a), step_to(completed.b), step_to(completed.c),
                      step_to(completed.d)};
    if ((steps.a | steps.b | steps.c | steps.d) > NarrowChunk::longest) raise_flag(too_narrow[0]);
    if (round < found.room) narrow_chunks[at] = {steps.a | steps.b << 16, steps.c | steps.d << 16};
  }
};

class RowStore {
 public:
  // Calls `launch_with(RowFiller, strands)` until all fit.
  template <class Launch>
  void fill(int rows, int lane_bits, bool may_ascend, const Launch &launch_with) {
    counts_.resize(std::size_t{1} * rows << lane_bits);
    layout_.lane_bits = lane_bits;
    layout_.narrow = may_ascend && !stays_wide_;
    const auto run = [&] {
      launch_with(RowFiller{chunks_.span(), narrow_chunks_.span(), starts_.span(), counts_.span(),
                            layout_, overflow_.span(), too_narrow_.span()},
                  strands());
    };
    do {
      lay_out_evenly();
      run();
      runtime::wait();
    } while (give_up_narrow() || widen_all());
    if (widen_long_ones()) run();
  }

  ListedNeighbors view() const {
    return {chunks_.view(), narrow_chunks_.view(), starts_.view(), counts_.view(), layout_};
  }

  // The entries of each row, given the rows' own sites.
  std::vector<std::vector<std::uint32_t>> download(const std::vector<int> &centers) const;

 private:
  int strands() const { return static_cast<int>(counts_.size()); }
  void lay_out_evenly();
  // These tell whether they have done anything.
  bool give_up_narrow();
  bool widen_all();
  bool widen_long_ones();

  ListLayout layout_;
  int common_length_ = 0;     // that every row has room for, if its strands are even
  std::vector<int> lengths_;  // of the longest strand in each warp, if any did not fit
  Buffer<Chunk> chunks_{"neighbor list"};
  Buffer<NarrowChunk> narrow_chunks_{"neighbor list"};
  Buffer<std::uint32_t> starts_{"starts of strands"};
  Buffer<int> counts_{"neighbor counts"}, warp_lengths_{"warps' longest strands"};
  Buffer<Block> blocks_{"warps' rooms"};
  Flag overflow_, too_narrow_;
  bool stays_wide_ = false;
};

}  // namespace gale
