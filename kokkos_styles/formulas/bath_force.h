// The force of a Langevin operation, which has the same bits in whichever kernel does it.
#pragma once

#include "interface/operation.h"

namespace gale {

GALE_INLINE Vec3d bath_force(const Operation::Langevin &thermostat, int tag, double coupling,
                             double mass, const Vec3d &v) {
  return thermostat.bath.force(tag, mass, coupling, v) - thermostat.mean;
}

}  // namespace gale
