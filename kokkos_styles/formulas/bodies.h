// Rigid bodies of many atoms, and their equations of motion.
#pragma once

#include "formulas/rigid_body.h"
#include "interface/columns.h"
#include "interface/langevin.h"

namespace gale {

GALE_INLINE Quaternion operator*(const Quaternion &a, const Quaternion &b) {
  const Vec3d u{a.x, a.y, a.z};
  const Vec3d v{b.x, b.y, b.z};
  const Vec3d w = mad(v, a.w, mad(u, b.w, cross(u, v)));
  return {mad(a.w, b.w, -dot(u, v)), w.x, w.y, w.z};
}

GALE_INLINE Quaternion operator*(const Quaternion &q, double s) {
  return {q.w * s, q.x * s, q.y * s, q.z * s};
}

// Without the components whose bits are set.
GALE_INLINE Vec3d without(int bits, const Vec3d &v) {
  return {(bits & 1) != 0 ? 0 : v.x, (bits & 2) != 0 ? 0 : v.y, (bits & 4) != 0 ? 0 : v.z};
}

struct Wrench {
  Vec3d force, torque;
};

// Half a time step, with what a thermostat and a barostat do to it.
struct BodyStep {
  double dt;
  double kick;      // half of it, in units of velocity times mass over force
  bool symplectic;  // the splitting of Miller et al., in place of Richardson's extrapolation
  Vec3d stride;     // how far a unit velocity carries the center, along each axis
  Vec3d damping;
  double spin_damping;
};

// Vectors are in the frame of space. What the atoms read comes first.
struct RigidBody {
  Quaternion q;
  Vec3d x, v, omega;
  int image;
  int id;                   // which keys its noise
  int no_force, no_torque;  // a bit for each axis along which these are switched off
  int first_slice, slices;  // of its atoms
  Quaternion p;             // conjugate to q, for the symplectic scheme
  Vec3d angmom, force, torque;
  Vec3d inertia;  // the principal moments
  double mass;

  // The edges from an atom's place in the box to its place beside the center.
  GALE_INLINE Vec3d edges_from(int atom_image) const {
    const auto apart = [&](int shift) {
      return (((atom_image >> shift) - (image >> shift) + 512) & 1023) - 512.0;
    };
    return {apart(0), apart(10), apart(20)};
  }

  // The angular momentum that `p` stands for, in the body's frame.
  GALE_INLINE Vec3d own_angmom() const {
    const Quaternion twice = Quaternion{q.w, -q.x, -q.y, -q.z} * p;
    return Vec3d{twice.x, twice.y, twice.z} * 0.5;
  }

  // Friction and noise act about the principal axes.
  GALE_INLINE Wrench in_bath(const LangevinBath &bath) const {
    const Rotation axes(q);
    return {bath.force(id, mass, 1, v),
            axes.to_space(bath.torque(id, inertia, 1, axes.to_body(omega)))};
  }

  // The order of the factors is that of Kamberaj, Low and Neal, J. Chem. Phys. 122, 224114 (2005).
  GALE_INLINE void first_half(const BodyStep &step) {
    v = componentwise(mad(without(no_force, force), step.kick / mass, v), step.damping);
    x += componentwise(v, step.stride);
    if (step.symplectic) {
      twist(step.kick);
      p = p * step.spin_damping;
      spin_about({0, 0, 1}, step.dt / 2);
      spin_about({0, 1, 0}, step.dt / 2);
      spin_about({1, 0, 0}, step.dt);
      spin_about({0, 1, 0}, step.dt / 2);
      spin_about({0, 0, 1}, step.dt / 2);
      return follow_p();
    }
    angmom = mad(without(no_torque, torque), step.kick, angmom);
    const Quaternion midway = turned(q, angular_velocity(q, angmom, inertia), step.dt / 2);
    omega = angular_velocity(midway, angmom, inertia);
    q = rotate(q, angmom, inertia, step.dt);
  }

  GALE_INLINE void second_half(const BodyStep &step) {
    v = mad(without(no_force, force), step.kick / mass, componentwise(v, step.damping));
    if (step.symplectic) {
      p = p * step.spin_damping;
      twist(step.kick);
      return follow_p();
    }
    angmom = mad(without(no_torque, torque), step.kick, angmom);
    omega = angular_velocity(q, angmom, inertia);
  }

  GALE_INLINE void flatten() {
    x.z = v.z = force.z = 0;
    angmom = without(3, angmom);
    torque = without(3, torque);
  }

 private:
  GALE_INLINE void twist(double kick) {
    torque = without(no_torque, torque);
    const Vec3d own = Rotation(q).to_body(torque) * (2 * kick);
    const Quaternion gain = q * Quaternion{0, own.x, own.y, own.z};
    p = {p.w + gain.w, p.x + gain.x, p.y + gain.y, p.z + gain.z};
  }

  // The exact free motion about one principal axis: Miller et al., J. Chem. Phys. 116, 8649 (2002).
  GALE_INLINE void spin_about(const Vec3d &axis, double dt) {
    const double moment = dot(axis, inertia);
    if (moment == 0) return;
    const double half_angle = dt * dot(axis, own_angmom()) / (2 * moment);
    const Vec3d sine = axis * std::sin(half_angle);
    const Quaternion turn{std::cos(half_angle), sine.x, sine.y, sine.z};
    q = q * turn;
    p = p * turn;
  }

  GALE_INLINE void follow_p() {
    angmom = Rotation(q).to_space(own_angmom());
    omega = angular_velocity(q, angmom, inertia);
  }
};

// An atom's part in a body.
struct alignas(16) BodyMember {
  enum Trait : std::uint8_t { sphere = 1, ellipsoid = 2, dipole = 4 };

  Vec3d arm{};    // from the center, in the body's frame
  int body = -1;  // for none
  int traits = 0;
};

// How an ellipsoid and a dipole lie in the body's frame.
struct Posture {
  Quaternion orientation;
  Vec3d dipole;
};

// Some of a body's atoms, few enough for one team of lanes to sum over.
struct BodySlice {
  int body;
  int first, last;  // in BodyTable::roster
};

// The device's bodies.
struct BodyTable {
  RigidBody *bodies;
  int count;
  int counted;  // the first ones, in this engine's sums; the others are in those of another
  bool flat;    // the system has two dimensions
  const BodyMember *members;  // for each atom and partner, in the host's order
  const Posture *postures;    // likewise, if any member has a trait
  const int *roster;          // the members' indices on the host, body by body
  const BodySlice *slices;    // at least one for each body
  int slice_count;
  int atom_lane_bits, slice_lane_bits;  // of the teams that sum a slice, and a body's slices
};

}  // namespace gale
