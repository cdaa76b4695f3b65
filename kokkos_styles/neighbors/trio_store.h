// How a warp fills the row of a trio, and the room that the rows get.
#pragma once

#include "core/lanes.h"
#include "neighbors/trio_rows.h"

namespace gale {

// All lanes of a Warp make each call. It counts on past the end of a row, so that an overflow tells
// how much room to make.
struct TrioFiller {
  Span<const Trio> trios;
  Span<TrioRow> rows;
  Span<std::uint32_t> entries;
  Span<int> seats, overflow;
  int count, room;

  // The special pairs grow down from `ordinary` and the inner ones up. The outer ones wait at the
  // end of the room.
  struct Row {
    std::uint32_t *entries;
    int first, ordinary, inner_end, outer;
  };

  GALE_INLINE Row begin(int trio, int most_specials) const {
    const int ordinary = (most_specials + 3) & ~3;
    return {entries.range(std::int64_t{trio} * room, room), ordinary, ordinary, ordinary, 0};
  }

  GALE_INLINE void seat(int trio, int member, int atom, bool takes_part) const {
    seats[atom] = takes_part ? 4 * trio + member : -1;
  }

  GALE_INLINE void add_special(const Warp &warp, Row &row, std::uint32_t entry, bool has) const {
    const std::uint32_t all = Warp::where(has);
    if (has) put(row, row.first - 1 - warp.before(all), entry);
    row.first -= count_bits(all);
  }

  GALE_INLINE void add(const Warp &warp, Row &row, std::uint32_t entry, bool has,
                       bool is_inner) const {
    const std::uint32_t inner = Warp::where(has && is_inner);
    const std::uint32_t outer = Warp::where(has && !is_inner);
    const int before = warp.before(is_inner ? inner : outer);
    if (has) put(row, is_inner ? row.inner_end + before : room - 1 - row.outer - before, entry);
    row.inner_end += count_bits(inner);
    row.outer += count_bits(outer);
  }

  GALE_INLINE void end(const Warp &warp, int trio, const Row &row) const {
    const int last = row.inner_end + row.outer;
    const TrioRow whole{row.first & ~3, row.ordinary, row.inner_end, (last + 4) & ~3};
    if (warp.lane == 0) rows[trio] = whole;
    if (whole.end > room) return raise_flag(overflow[0]);
    for (int k = whole.first + warp.lane; k < row.first; k += Warp::width) put(row, k, 0);
    for (int round = row.inner_end; round < whole.end; round += Warp::width) {
      const int k = round + warp.lane;
      Warp::meet();
      const std::uint32_t entry = k < last ? row.entries[room - last + k] : 0;
      Warp::meet();
      if (k < whole.end) put(row, k, entry);
    }
  }

 private:
  GALE_INLINE void put(const Row &row, int place, std::uint32_t entry) const {
    if (static_cast<unsigned>(place) < static_cast<unsigned>(room))
      row.entries[static_cast<unsigned>(place)] = entry;
  }
};

class TrioStore {
 public:
  // Calls `launch_with(TrioFiller)` until all fit. All rows have the same room, so it returns
  // false, and is empty, if a few are far longer than the rest.
  template <class Launch>
  bool fill(Span<const Trio> trios, int count, int atoms, const Launch &launch_with) {
    trios_ = trios;
    rows_.resize(count);
    seats_.resize(atoms);
    do {
      entries_.resize(std::size_t{1} * count * room_);
      launch_with(filler(overflow_.span()));
      runtime::wait();
    } while (overflow_.take() && widen());
    return is_filled();
  }

  TrioFiller filler(Span<int> overflow) const {
    return {trios_, rows_.span(), entries_.span(), seats_.span(), overflow, count(), room_};
  }
  TrioRows view() const {
    if (!is_filled()) return {};
    return {trios_, rows_.view(), entries_.view(), seats_.view(), count(), room_};
  }
  template <class Chunk>
  Span<const Chunk> entries_as() const {
    return {reinterpret_cast<const Chunk *>(entries_.data()),
            entries_.size() * sizeof(std::uint32_t) / sizeof(Chunk)};
  }
  bool is_filled() const { return static_cast<bool>(trios_); }
  void clear();

 private:
  int count() const { return static_cast<int>(rows_.size()); }
  bool widen();

  Span<const Trio> trios_;
  int room_ = warp_size;
  Buffer<TrioRow> rows_{"rows of trios"};
  Buffer<std::uint32_t> entries_{"neighbor list"};
  Buffer<int> seats_{"atoms' trios"};
  Flag overflow_;
};

}  // namespace gale
