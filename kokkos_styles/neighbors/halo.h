// The periodic ghosts of a resident system, of its own atoms and of its guests.
#pragma once

#include <optional>

#include "core/prefix_sum.h"
#include "neighbors/particles.h"

namespace gale {

class Halo {
 public:
  // Every periodic image that lies within `reach` of the box.
  const Buffer<SiteSource> &make(const Particles &atoms, const Box &box, double reach);
  // Queues the work of the next make(), with the last one's reach, so that it need not wait. The
  // caller does, and leaves the atoms alone until then. With no box this only forgets.
  void anticipate(const Particles &atoms, const std::optional<Box> &box);

 private:
  static Vec3d margins(const Box &box, double reach);
  void queue(const Particles &atoms, const Box &box);
  bool is_anticipated(const Box &box, double reach) const;

  double reach_ = -1;
  std::optional<Box> anticipated_;
  Pinned<Count> total_{"count of ghosts"};
  PrefixSum first_{"ghost counts"};
  Buffer<SiteSource> ghosts_{"ghosts"};
};

}  // namespace gale
