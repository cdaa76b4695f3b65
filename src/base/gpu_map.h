// Which of a node's GPUs a rank takes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace gale {

struct PlaceOnNode {
  int rank;                // among those of its partition here
  std::vector<int> ranks;  // that each partition on this node has here
  int partition;           // its own, among those
  int offset;              // sets the partitions apart where they choose the same GPUs
};

// The place of a rank whose partition has `here` ranks on its node. Partitions may not all use
// GALE, so they cannot be asked. The node is taken to hold `on_node` ranks of the universe from
// `first` on, and where that does not fit, all partitions.
inline PlaceOnNode place_among(const std::vector<int> &sizes, int own, int rank, int here,
                               int first, int on_node) {
  PlaceOnNode place{rank, {}, -1, std::accumulate(sizes.begin(), sizes.begin() + own, 0)};
  int start = 0;
  for (int world = 0; world < static_cast<int>(sizes.size()); start += sizes[world++]) {
    const int overlap = std::min(start + sizes[world], first + on_node) - std::max(start, first);
    if (world == own && overlap == here) place.partition = static_cast<int>(place.ranks.size());
    if (overlap > 0) place.ranks.push_back(overlap);
  }
  if (place.partition < 0) {
    place.ranks = sizes;
    place.ranks[place.partition = own] = here;
  }
  return place;
}

// How many GPUs each partition gets: all get one before any gets two, and none more than it has
// ranks.
inline std::vector<int> deal_gpus(const std::vector<int> &ranks, int visible) {
  std::vector<int> shares(ranks.size(), 1);
  int left = visible - static_cast<int>(ranks.size());
  for (int round = 2; round <= visible; ++round) {
    for (std::size_t k = 0; k < ranks.size() && left > 0; ++k) {
      if (ranks[k] < round) continue;
      ++shares[k];
      --left;
    }
  }
  return shares;
}

// The ranks take the `chosen` GPUs in turn. With none chosen, neighboring ranks share a visible
// one, so that its atoms lie together. The numbers count within CUDA_VISIBLE_DEVICES.
inline int gpu_for_rank(const PlaceOnNode &place, int visible, const std::vector<int> &chosen) {
  for (const int gpu : chosen) {
    if (gpu >= visible) {
      throw std::runtime_error("'gale gpus' names GPU " + std::to_string(gpu) +
                               ", but the visible ones are 0 to " + std::to_string(visible - 1));
    }
  }
  if (!chosen.empty()) return chosen[(place.rank + place.offset) % chosen.size()];
  const std::vector<int> shares = deal_gpus(place.ranks, visible);
  const int first = std::accumulate(shares.begin(), shares.begin() + place.partition, 0);
  const auto own =
      std::int64_t{place.rank} * shares[place.partition] / place.ranks[place.partition];
  return (first + static_cast<int>(own)) % visible;
}

}  // namespace gale
