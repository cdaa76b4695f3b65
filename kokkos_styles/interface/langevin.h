// The Langevin force, the same for the host's atoms and the device's.
#pragma once

#include <Random123/philox.h>

#include <cstdint>

#include "interface/vec3.h"

namespace gale {

// With a bias, as in stock, a component that has no thermal velocity gets no noise.
GALE_INLINE Vec3d where_moving(const Vec3d &noise, const Vec3d &v) {
  return {v.x != 0 ? noise.x : 0, v.y != 0 ? noise.y : 0, v.z != 0 ? noise.z : 0};
}

struct LangevinBath {
  std::int64_t step;
  std::uint32_t seed;
  std::uint32_t stream;  // a new one for each fix, and each time that a step number comes again
  double friction;       // force per momentum
  double noise;          // the width of the uniform force on a unit mass
  double spin_scale;     // the friction on rotation relative to that on translation; 0 for none

  GALE_INLINE LangevinBath warmed_by(double factor) const {
    LangevinBath warmer = *this;
    warmer.noise *= std::sqrt(factor);
    return warmer;
  }

  // Three numbers uniform in (-1/2, 1/2), from Philox 4x32-10 (Salmon et al., SC '11).
  GALE_INLINE Vec3d draw(int tag, std::uint32_t purpose) const {
    const auto time = static_cast<std::uint64_t>(step);
    const philox4x32_ctr_t counter = {{static_cast<std::uint32_t>(tag), purpose,
                                       static_cast<std::uint32_t>(time),
                                       static_cast<std::uint32_t>(time >> 32)}};
    const philox4x32_key_t key = {{seed, stream}};
    const philox4x32_ctr_t bits = philox4x32(counter, key);
    const auto centered = [](std::uint32_t word) { return (word + 0.5) * 0x1p-32 - 0.5; };
    return {centered(bits.v[0]), centered(bits.v[1]), centered(bits.v[2])};
  }

  // Three of unit variance, from this purpose and the next: Box and Muller (1958).
  GALE_INLINE Vec3d draw_gaussians(int tag, std::uint32_t purpose) const {
    const Vec3d sizes = draw(tag, purpose);
    const Vec3d turns = draw(tag, purpose + 1) * (2 * M_PI);
    const double first = std::sqrt(-2 * std::log(sizes.x + 0.5));
    const double second = std::sqrt(-2 * std::log(sizes.y + 0.5));
    return {first * std::cos(turns.x), first * std::sin(turns.x), second * std::cos(turns.y)};
  }

  // `coupling` is one over the `scale` of the atom's type.
  GALE_INLINE Vec3d random_force(int tag, double mass, double coupling) const {
    return draw(tag, 0) * (noise * std::sqrt(mass * coupling));
  }

  GALE_INLINE Vec3d drag(double mass, double coupling, const Vec3d &v, const Vec3d &plus) const {
    return mad(v, -friction * mass * coupling, plus);
  }

  GALE_INLINE Vec3d force(int tag, double mass, double coupling, const Vec3d &v) const {
    return drag(mass, coupling, v, random_force(tag, mass, coupling));
  }

  // As in stock LAMMPS, the principal moments weigh the axes of space. Friction and noise carry the
  // same weights, so the ensemble is canonical all the same.
  GALE_INLINE Vec3d torque(int tag, const Vec3d &inertia, double coupling,
                           const Vec3d &omega) const {
    const Vec3d weight = inertia * (spin_scale * coupling);
    const Vec3d root{std::sqrt(weight.x), std::sqrt(weight.y), std::sqrt(weight.z)};
    return mad(componentwise(weight, omega), -friction, componentwise(root, draw(tag, 1)) * noise);
  }
};

}  // namespace gale
