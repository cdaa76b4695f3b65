#include "neighbors/row_store.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <stdexcept>
#include <string>

namespace gale {
namespace {

struct LongestInWarp {
  Span<const int> counts;
  Span<int> longest;
  int strands;

  GALE_INLINE void operator()(int warp) const {
    int most = 0;
    for (int k = warp * warp_size; k < smaller((warp + 1) * warp_size, strands); ++k) {
      most = larger(most, counts[k]);
    }
    longest[warp] = most;
  }
};

}  // namespace

std::int64_t RowStore::new_serial() {
  static std::atomic<std::int64_t> last{0};
  return ++last;
}

void RowStore::lay_out_evenly() {
  layout_.common_rounds = ListLayout::rounds_for(common_length_ >> layout_.lane_bits);
  layout_.blocks = {};
  const std::size_t room = std::size_t{warp_size} * layout_.common_rounds * warps_for(strands(), 0);
  chunks_.resize(layout_.narrow ? 0 : room);
  narrow_chunks_.resize(layout_.narrow ? room : 0);
  starts_.resize(layout_.narrow ? strands() : 0);
}

void RowStore::release_strands() {
  Buffer<Chunk>("neighbor list").swap(chunks_);
  Buffer<NarrowChunk>("neighbor list").swap(narrow_chunks_);
  counts_.resize(0);
}

ListedNeighbors RowStore::view() const {
  if (are_shared()) return {shared_.entries_as<Chunk>(), {}, {}, {}, layout_, shared_.view()};
  return {chunks_.view(), narrow_chunks_.view(), starts_.view(), counts_.view(), layout_, {},
          room()};
}

RowFiller RowStore::make_room_like(const RowStore &whole) {
  layout_ = whole.layout_;
  chunks_.resize(whole.chunks_.size());
  narrow_chunks_.resize(whole.narrow_chunks_.size());
  starts_.resize(whole.starts_.size());
  counts_.resize(whole.counts_.size());
  return filler(/*only_long_ones=*/false);
}

// For good, since a system that is too large for it will stay so.
bool RowStore::give_up_narrow() {
  if (!too_narrow_.take()) return false;
  stays_wide_ = true;
  layout_.narrow = false;
  Buffer<NarrowChunk>("neighbor list").swap(narrow_chunks_);
  return true;
}

// A second launch costs time at every rebuild, so it is left to rows that are twice the mean.
bool RowStore::widen_all() {
  lengths_.clear();
  if (!overflow_.take()) return false;

  const int warps = warps_for(strands(), 0);
  warp_lengths_.resize(warps);
  launch("gale::find_long_rows", warps,
         LongestInWarp{counts_.view(), warp_lengths_.span(), strands()});
  lengths_ = warp_lengths_.to_vector();
  const std::int64_t longest = std::int64_t{*std::max_element(lengths_.begin(), lengths_.end())}
                               << layout_.lane_bits;
  if (longest > max_neighbors) {
    throw std::runtime_error("an atom has about " + std::to_string(longest) +
                             " neighbors, and the limit is " + std::to_string(max_neighbors) +
                             ". Check the cutoff, its units and the density");
  }
  const double ordinary = 2 * std::accumulate(lengths_.begin(), lengths_.end(), 0.0) / warps + 32;
  int common = 0;
  for (const int length : lengths_) common = length <= ordinary ? larger(common, length) : common;
  if (ListLayout::rounds_for(common) <= layout_.common_rounds) return false;
  common_length_ = (common + common / 8 + 2) << layout_.lane_bits;
  return true;
}

bool RowStore::widen_long_ones() {
  if (lengths_.empty()) return false;
  std::vector<Block> blocks;
  auto end = static_cast<std::int64_t>(room());
  for (const int length : lengths_) {
    const int rounds = ListLayout::rounds_for(length);
    if (rounds <= layout_.common_rounds) {
      blocks.push_back(layout_.block_of(static_cast<int>(blocks.size()) * warp_size));
    } else {
      blocks.push_back({end, rounds});
      end += std::int64_t{rounds} * warp_size;
    }
  }
  layout_.narrow ? narrow_chunks_.extend(end) : chunks_.extend(end);
  blocks_.upload(blocks);
  layout_.blocks = blocks_.view();
  return true;
}

std::vector<std::vector<std::uint32_t>> RowStore::download(const std::vector<int> &centers) const {
  const std::vector<NarrowChunk> narrow_chunks = narrow_chunks_.to_vector();
  const std::vector<Chunk> chunks = chunks_.to_vector();
  const std::vector<Block> blocks = blocks_.to_vector();
  const std::vector<std::uint32_t> starts = starts_.to_vector();
  const std::vector<int> counts = counts_.to_vector();
  ListLayout layout = layout_;
  if (layout.blocks) layout.blocks = {blocks.data(), blocks.size()};
  std::vector<std::vector<std::uint32_t>> rows(strands() >> layout.lane_bits);
  for (int strand = 0; strand < strands(); ++strand) {
    const int row = strand >> layout.lane_bits;
    std::uint32_t last = layout.narrow ? starts[strand] : 0;
    std::int64_t at = layout.first_of(strand);
    for (int left = counts[strand]; left > 0; left -= 4, at += warp_size) {
      const Chunk four = layout.narrow ? narrow_chunks[at].widened(last, centers[row]) : chunks[at];
      for (const std::uint32_t entry : {four.a, four.b, four.c, four.d}) {
        if (entry != static_cast<std::uint32_t>(centers[row])) rows[row].push_back(entry);
      }
    }
  }
  return rows;
}

}  // namespace gale
