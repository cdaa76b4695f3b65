// How the rows of trios (neighbors/trios.h) lie in memory.
//
// A row is contiguous, and a whole warp reads it, 32 entries to a round. Its special pairs come
// first, and the outer shell last. Each entry says which members have that neighbor, so the rows
// hold just the pairs that the atoms' own would.
#pragma once

#include <cstdint>

#include "core/launch.h"

namespace gale {

struct alignas(16) Trio {
  static constexpr int most = 3;

  int atom[most];  // the first one again where there are fewer
  int size;
};

// Places within a row's room. Entries of no member pad `first` and `end` to whole chunks of four,
// and the last is always such a one.
struct alignas(16) TrioRow {
  int first, ordinary, outer, end;
};

struct TrioRows {
  // An entry is as in an atom's row, with a bit for each member between its site and its level.
  static constexpr int member_shift = 27;
  static constexpr std::uint32_t site_bits = (1U << member_shift) - 1;
  static constexpr std::uint32_t member_bits = 7U << member_shift;
  static GALE_INLINE std::uint32_t bit_of(int member) { return 1U << (member_shift + member); }

  Span<const Trio> trios;  // empty if each atom has a row of its own
  Span<const TrioRow> rows;
  Span<const std::uint32_t> entries;
  Span<const int> seats;  // by atom: 4 times its trio, plus its place; -1 if it takes no part
  int count = 0, room = 0;

  GALE_INLINE explicit operator bool() const { return static_cast<bool>(trios); }
  GALE_INLINE std::int64_t start_of(int trio) const { return std::int64_t{trio} * room; }

  GALE_INLINE int length(int atom) const {
    const int seat = seats[atom];
    if (seat < 0) return -1;
    int sum = 0;
    for (int k = rows[seat / 4].first; k < rows[seat / 4].end; ++k) {
      sum += (entries[start_of(seat / 4) + k] & bit_of(seat % 4)) != 0 ? 1 : 0;
    }
    return sum;
  }
};

}  // namespace gale
