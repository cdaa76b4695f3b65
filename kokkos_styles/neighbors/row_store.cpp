#include "neighbors/row_store.h"

#include <numeric>
#include <stdexcept>
#include <string>

namespace gale {
namespace {

struct LongestInWarp {
  Span<const int> counts;
  Span<int> longest;
  int rows, rows_each;

  GALE_INLINE void operator()(int warp) const {
    int most = 0;
    for (int row = warp * rows_each; row < smaller((warp + 1) * rows_each, rows); ++row) {
      most = larger(most, counts[row]);
    }
    longest[warp] = most;
  }
};

}  // namespace

void RowStore::lay_out_evenly() {
  layout_.common_rounds = layout_.rounds_for(common_length_);
  layout_.blocks = {};
  chunks_.resize(std::size_t{warp_size} * layout_.common_rounds *
                 warps_for(static_cast<int>(counts_.size()), layout_.lane_bits));
}

// A second launch costs time at every rebuild, so it is left to rows that are twice the mean.
bool RowStore::widen_all() {
  lengths_.clear();
  const int longest = static_cast<int>(larger(longest_.read()[0], 0.0));
  if (longest > max_neighbors) {
    throw std::runtime_error("an atom has " + std::to_string(longest) +
                             " neighbors, and the limit is " + std::to_string(max_neighbors) +
                             ". Check the cutoff, its units and the density");
  }
  if (layout_.rounds_for(longest) <= layout_.common_rounds) return false;

  const int rows = static_cast<int>(counts_.size());
  const int warps = warps_for(rows, layout_.lane_bits);
  warp_lengths_.resize(warps);
  launch("gale::find_long_rows", warps,
         LongestInWarp{counts_.view(), warp_lengths_.span(), rows, warp_size >> layout_.lane_bits});
  lengths_ = warp_lengths_.to_vector();
  const double ordinary = 2 * std::accumulate(lengths_.begin(), lengths_.end(), 0.0) / warps + 32;
  int common = 0;
  for (const int length : lengths_) common = length <= ordinary ? larger(common, length) : common;
  if (layout_.rounds_for(common) <= layout_.common_rounds) return false;
  common_length_ = common + common / 8 + 4;
  return true;
}

bool RowStore::widen_long_ones() {
  if (lengths_.empty()) return false;
  std::vector<Block> blocks;
  auto end = static_cast<std::int64_t>(chunks_.size());
  for (const int length : lengths_) {
    const int rounds = layout_.rounds_for(length);
    if (rounds <= layout_.common_rounds) {
      blocks.push_back(
          layout_.block_of(static_cast<int>(blocks.size()) * (warp_size >> layout_.lane_bits)));
    } else {
      blocks.push_back({end, rounds});
      end += std::int64_t{rounds} * warp_size;
    }
  }
  chunks_.extend(end);
  blocks_.upload(blocks);
  layout_.blocks = blocks_.view();
  return true;
}

std::vector<std::vector<std::uint32_t>> RowStore::download() const {
  const std::vector<Chunk> chunks = chunks_.to_vector();
  const std::vector<Block> blocks = blocks_.to_vector();
  ListLayout layout = layout_;
  if (layout.blocks) layout.blocks = {blocks.data(), blocks.size()};
  std::vector<std::vector<std::uint32_t>> rows;
  for (const int count : counts_.to_vector()) {
    const std::int64_t first = layout.first_of(static_cast<int>(rows.size()), 0);
    rows.emplace_back();
    for (int k = 0; k < count; ++k) {
      const Chunk &four = chunks[first + layout.offset_of(k / 4)];
      rows.back().push_back(std::array{four.a, four.b, four.c, four.d}[k % 4]);
    }
  }
  return rows;
}

}  // namespace gale
