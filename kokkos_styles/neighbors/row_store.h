// How a kernel fills the strands of a list, and the room that they get.
#pragma once

#include <vector>

#include "neighbors/list_rows.h"
#include "neighbors/trio_store.h"

namespace gale {

// It counts on past the end of a strand, so that an overflow tells how much room to make.
struct RowFiller {
  Span<Chunk> chunks;
  Span<NarrowChunk> narrow_chunks;
  Span<std::uint32_t> starts;
  Span<int> counts;
  ListLayout layout;
  Span<int> overflow, too_narrow;
  bool only_long_ones;  // an earlier launch has filled the others

  struct Strand {
    Chunk last;
    int count;
    std::int64_t first;
    int room;                     // in chunks
    std::uint32_t own;            // the atom's site
    std::uint32_t start, stored;  // of narrow chunks: where their steps begin and have led
  };

  GALE_INLINE bool is_done(int strand) const {
    return only_long_ones && layout.block_of(strand).rounds == layout.common_rounds;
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

  // In a narrow list, this comes before an entry that may lie a hop or more beyond the last.
  GALE_INLINE void bridge(Strand &found, std::uint32_t entry) const {
    if (found.count == 0) return;
    GALE_NO_UNROLL
    for (std::uint32_t at = latest(found); at + NarrowChunk::hop <= entry;) {
      append(found, at += NarrowChunk::hop);
    }
  }

  // Pads the strand to whole chunks.
  GALE_INLINE void end(int strand, Strand &found) const {
    counts[strand] = found.count;
    if (found.count > 4 * found.room) raise_flag(overflow[0]);
    while ((found.count & 3) != 0) {
      append(found, layout.narrow ? found.last.d + NarrowChunk::hop : found.own);
    }
    if (layout.narrow) starts[strand] = found.start;
  }

 private:
  static GALE_INLINE std::uint32_t latest(const Strand &found) {
    return (found.count & 3) != 0 ? found.last.d : found.stored;
  }

  GALE_INLINE void store(Strand &found, const Chunk &completed) const {
    const int round = (found.count >> 2) - 1;
    const std::int64_t at = found.first + std::int64_t{round} * warp_size;
    if (!layout.narrow) {
      if (round < found.room) chunks[at] = completed;
      return;
    }
    if (round == 0) found.start = found.stored = completed.a;
    const Chunk steps{completed.a - found.stored, completed.b - completed.a,
                      completed.c - completed.b, completed.d - completed.c};
    found.stored = completed.d;
    if ((steps.a | steps.b | steps.c | steps.d) > NarrowChunk::hop) raise_flag(too_narrow[0]);
    if (round < found.room) narrow_chunks[at] = {steps.a | steps.b << 16, steps.c | steps.d << 16};
  }
};

class RowStore {
 public:
  // Calls `launch_with(RowFiller, strands)` until all fit. `reach` is as for reach().
  template <class Launch>
  void fill(int rows, int lane_bits, bool may_ascend, double reach, const Launch &launch_with) {
    serial_ = new_serial();
    reach_ = reach;
    shared_.clear();
    counts_.resize(std::size_t{1} * rows << lane_bits);
    layout_.lane_bits = lane_bits;
    layout_.narrow = may_ascend && !stays_wide_;
    const auto run = [&] { launch_with(filler(static_cast<bool>(layout_.blocks)), strands()); };
    do {
      lay_out_evenly();
      run();
      runtime::wait();
    } while (give_up_narrow() || widen_all());
    if (widen_long_ones()) run();
  }

  // The same for rows that trios share, with `launch_with(TrioFiller)`. It returns false if they do
  // not suit; see TrioStore.
  template <class Launch>
  bool fill_shared(Span<const Trio> trios, int count, int rows, int lane_bits,
                   const Launch &launch_with) {
    serial_ = new_serial();
    reach_ = 0;
    layout_ = {lane_bits};
    release_strands();
    return shared_.fill(trios, count, rows, launch_with);
  }
  bool are_shared() const { return shared_.is_filled(); }

  // Once more in the same room, with no wait. The rows are unfit for use if the word `unfit` is set
  // then.
  template <class Launch>
  void refill(Span<int> unfit, const Launch &launch_with) {
    serial_ = new_serial();
    RowFiller rows = filler(/*only_long_ones=*/false);
    rows.overflow = rows.too_narrow = unfit;
    launch_with(rows, strands());
  }
  template <class Launch>
  void refill_shared(Span<int> unfit, const Launch &launch_with) {
    serial_ = new_serial();
    launch_with(shared_.filler(unfit));
  }
  bool is_even() const { return !layout_.blocks; }

  // Takes the layout of another, in which any part of its entries fits. So a kernel may fill these
  // rows at any time, with no word to the host.
  RowFiller make_room_like(const RowStore &whole);

  int strands() const { return static_cast<int>(counts_.size()); }
  std::int64_t serial() const { return serial_; }  // differs between any two fills of any rows
  std::size_t room() const { return chunks_.size() + narrow_chunks_.size(); }  // in chunks
  // The longest distance that was listed, or 0 for rows that are not to be pruned.
  double reach() const { return reach_; }

  ListedNeighbors view() const;

  // The entries of each row, given the rows' own sites. They are not shared.
  std::vector<std::vector<std::uint32_t>> download(const std::vector<int> &centers) const;

 private:
  RowFiller filler(bool only_long_ones) const {
    return {chunks_.span(), narrow_chunks_.span(), starts_.span(),     counts_.span(),
            layout_,        overflow_.span(),      too_narrow_.span(), only_long_ones};
  }
  static std::int64_t new_serial();
  void lay_out_evenly();
  void release_strands();
  // These tell whether they have done anything.
  bool give_up_narrow();
  bool widen_all();
  bool widen_long_ones();

  std::int64_t serial_ = 0;
  double reach_ = 0;
  ListLayout layout_;
  int common_length_ = 0;     // that every row has room for, if its strands are even
  std::vector<int> lengths_;  // of the longest strand in each warp, if any did not fit
  Buffer<Chunk> chunks_{"neighbor list"};
  Buffer<NarrowChunk> narrow_chunks_{"neighbor list"};
  Buffer<std::uint32_t> starts_{"starts of strands"};
  Buffer<int> counts_{"neighbor counts"}, warp_lengths_{"warps' longest strands"};
  Buffer<Block> blocks_{"warps' rooms"};
  TrioStore shared_;
  Flag overflow_, too_narrow_;
  bool stays_wide_ = false;
};

}  // namespace gale
