// Forces that steer a group or a chunk as a whole.
#pragma once

#include "interface/action.h"

namespace gale {

// Adds a force that is linear in the place about a center, and in the mass. The sums are its energy
// as fix addtorque counts it, and the torque of the forces that were there.
struct LinearPull : Action {
  static constexpr const char *label = "gale::linear_pull";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 4;
  Vec3d center;
  Vec3d along[3];  // the acceleration for a unit step along each axis

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d d = atoms.unwrapped(i) - center;
    const Vec3d pull = (along[0] * d.x + along[1] * d.y + along[2] * d.z) * atoms.mass[i];
    share[0] = -dot(pull, atoms.x[i]);
    put(share + 1, cross(d, atoms.f[i]));
    atoms.f[i] += pull;
  }
};

struct PullChunks : Action {
  static constexpr const char *label = "gale::pull_chunks";
  static constexpr Columns writes = column::f;
  const int *chunk_of;  // in the host's order; negative for none
  const Vec3d *force_per_mass;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const int chunk = chunk_of[atoms.host_index(i)];
    if (chunk >= 0) atoms.f[i] += force_per_mass[chunk] * atoms.mass[i];
  }
};

// Part of the way to an Einstein crystal: Freitas, Asta and de Koning, Comput. Mater. Sci. 112, 333
// (2016). The sum is the energy of the springs.
struct SwitchToSprings : Action {
  static constexpr const char *label = "gale::switch_to_springs";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 1;
  const Vec3d *anchors;  // in the host's order
  double stiffness, lambda;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d back = anchors[atoms.host_index(i)] - atoms.unwrapped(i);
    atoms.f[i] = atoms.f[i] * (1 - lambda) + back * (lambda * stiffness);
    share[0] = stiffness * dot(back, back) / 2;
  }
};

}  // namespace gale
