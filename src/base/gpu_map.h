#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace gale {

// A rank among those of its partition on one node. Partitions may not all use GALE, so they cannot
// be asked, and an offset sets them apart.
struct PlaceOnNode {
  int rank, ranks, offset;
};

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
  if (place.ranks <= visible) return (place.rank + place.offset) % visible;
  return static_cast<int>(std::int64_t{place.rank} * visible / place.ranks);
}

}  // namespace gale
