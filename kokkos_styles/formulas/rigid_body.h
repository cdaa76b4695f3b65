// The free rotation of an ellipsoid.
#pragma once

#include "interface/math.h"

namespace gale {

// An axis without inertia does not turn.
GALE_INLINE Vec3d mobility_of(const Vec3d &inertia) {
  const auto inverse = [](double moment) { return moment == 0 ? 0 : 1 / moment; };
  return {inverse(inertia.x), inverse(inertia.y), inverse(inertia.z)};
}

// In the body's frame.
GALE_INLINE Vec3d body_spin(const Rotation &rotation, const Vec3d &angmom, const Vec3d &inertia) {
  return componentwise(rotation.to_body(angmom), mobility_of(inertia));
}

GALE_INLINE Vec3d angular_velocity(const Quaternion &q, const Vec3d &angmom, const Vec3d &inertia) {
  const Rotation rotation(q);
  return rotation.to_space(body_spin(rotation, angmom, inertia));
}

// Adds to twice the kinetic energy, as a tensor. For rotation, the weights off the diagonal are
// those of compute temp/asphere.
GALE_INLINE void add_kinetic(const Vec3d &v, const Vec3d &weight, double *tensor) {
  const Vec3d diagonal = componentwise(weight, componentwise(v, v));
  const Vec3d off = componentwise(weight, {v.x * v.y, v.x * v.z, v.y * v.z});
  for (int k = 0; k < 3; ++k) {
    tensor[k] += diagonal[k];
    tensor[3 + k] += off[k];
  }
}

GALE_INLINE Quaternion normalized(double w, const Vec3d &v) {
  const double scale = inverse_sqrt(mad(w, w, dot(v, v)));
  return {w * scale, v.x * scale, v.y * scale, v.z * scale};
}

// One Euler step of dq/dt = omega q / 2.
GALE_INLINE Quaternion turned(const Quaternion &q, const Vec3d &omega, double dt) {
  const Vec3d v{q.x, q.y, q.z};
  return normalized(mad(-dt / 2, dot(omega, v), q.w),
                    mad(mad(omega, q.w, cross(omega, v)), dt / 2, v));
}

// Richardson's extrapolation from one whole step and two half steps, the scheme of nve/asphere.
GALE_INLINE Quaternion rotate(const Quaternion &q, const Vec3d &angmom, const Vec3d &inertia,
                              double dt) {
  const Vec3d omega = angular_velocity(q, angmom, inertia);
  const Quaternion coarse = turned(q, omega, dt);
  const Quaternion midway = turned(q, omega, dt / 2);
  const Quaternion fine = turned(midway, angular_velocity(midway, angmom, inertia), dt / 2);
  return normalized(2 * fine.w - coarse.w,
                    Vec3d{fine.x, fine.y, fine.z} * 2 - Vec3d{coarse.x, coarse.y, coarse.z});
}

}  // namespace gale
