// The force of a Langevin operation, which has the same bits in whichever kernel does it.
#pragma once

#include "interface/operation.h"

namespace gale {

GALE_INLINE Vec3d bath_force(const Operation::Langevin &thermostat, int tag, double coupling,
                             double mass, const Vec3d &v) {
  const Vec3d force = thermostat.bath.force(tag, mass, coupling, v);
  if (thermostat.sums == nullptr) return force;
  const double *sums = thermostat.sums;
  return force - Vec3d{sums[0], sums[1], sums[2]} * thermostat.share_of_sums;
}

}  // namespace gale
