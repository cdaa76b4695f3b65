// The periodic ghosts of a resident system, of its own atoms and of its guests.
#pragma once

#include "core/prefix_sum.h"
#include "neighbors/particles.h"

namespace gale {

class Halo {
 public:
  // Every periodic image that lies within `reach` of the box.
  const Buffer<SiteSource> &make(const Particles &atoms, const Box &box, double reach);

 private:
  PrefixSum first_{"ghost counts"};
  Buffer<SiteSource> ghosts_{"ghosts"};
};

}  // namespace gale
