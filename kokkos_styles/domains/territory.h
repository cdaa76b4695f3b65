// Where an engine's atoms are, and which of them the other engines can reach.
//
// Each axis of the box is cut into thin layers, and a territory is the layers that hold its atoms.
// Unlike a pair of bounds, that stays tight when some atoms have come back through a periodic face.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/prefix_sum.h"
#include "domains/shipment.h"
#include "neighbors/cell_grid.h"
#include "neighbors/particles.h"

namespace gale {

class Territory {
 public:
  static constexpr int layers = 4096;
  // A bit for each layer of each axis.
  using Map = std::array<std::uint32_t, 3 * layers / 32>;

  // Calls `visit(first, end)` for each run of the map's layers along an axis.
  template <class Visit>
  static void for_each_run(const Map &map, int axis, const Visit &visit) {
    for (int first = next_layer(map, axis, 0, true); first < layers;) {
      const int end = next_layer(map, axis, first, false);
      visit(first, end);
      first = next_layer(map, axis, end, true);
    }
  }

  // Fills in the senders and the counts of `halo`, for pairs out to `reach`.
  void choose(const Particles &atoms, const Box &box, double reach, Peers &peers, Shipment &halo);
  // The widest stretch along each axis with none of this engine's atoms, between those that it has.
  Gaps gaps(const Box &box) const;
  // Of the last choice: for each engine, the layers within that reach of its atoms.
  const std::vector<Map> &reaches() const { return reaches_; }
  const Vec3<bool> &periodic() const { return periodic_; }
  std::int64_t choices() const { return choices_; }

 private:
  static int next_layer(const Map &map, int axis, int from, bool held);
  Map occupied_layers(const Particles &atoms, const Box &box);

  Map own_{};
  std::vector<Map> reaches_;
  Vec3<bool> periodic_{};
  std::int64_t choices_ = 0;
  Buffer<Vec3<std::uint16_t>> layer_of_{"atoms' layers"};
  Buffer<char> marks_{"occupied layers"};
  Pinned<Map> marked_{"occupied layers"};
  Buffer<std::uint32_t> reached_{"layers within reach of other engines"};
  PrefixSum first_{"counts of atoms for other engines"};
  Pinned<Count> starts_{"starts of messages"};
};

}  // namespace gale
