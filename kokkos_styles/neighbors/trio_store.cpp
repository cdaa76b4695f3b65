#include "neighbors/trio_store.h"

#include "interface/system.h"

namespace gale {

void TrioStore::clear() {
  trios_ = {};
  room_ = warp_size;
  Buffer<std::uint32_t>("neighbor list").swap(entries_);
}

bool TrioStore::widen() {
  int longest = 0;
  double all = 0;
  for (const TrioRow &row : rows_.to_vector()) {
    longest = larger(longest, row.end);
    all += row.end;
  }
  room_ = (longest + longest / 16 + warp_size) / warp_size * warp_size;
  if (longest > max_neighbors || longest > 4 * all / count() + 256) clear();
  return is_filled();
}

}  // namespace gale
