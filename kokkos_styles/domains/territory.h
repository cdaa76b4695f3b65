// Where an engine's atoms are, and which of them the other engines can reach.
//
// Each axis of the box is cut into thin layers, and a territory is the layers that hold its atoms.
// Unlike a pair of bounds, that stays tight when some atoms have come back through a periodic face.
#pragma once

#include <array>
#include <cstdint>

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

  // Fills in the senders and the counts of `halo`, for pairs out to `reach`.
  void choose(const Particles &atoms, const Box &box, double reach, Peers &peers, Shipment &halo);
  // The widest stretch along each axis with none of this engine's atoms, between those that it has.
  Gaps gaps(const Box &box) const;

 private:
  Map occupied_layers(const Particles &atoms, const Box &box);

  Map own_{};
  Buffer<Vec3<std::uint16_t>> layer_of_{"atoms' layers"};
  Buffer<char> marks_{"occupied layers"};
  Buffer<std::uint32_t> reached_{"layers within reach of other engines"};
  PrefixSum first_{"counts of atoms for other engines"};
  Pinned<Count> starts_{"starts of messages"};
};

}  // namespace gale
