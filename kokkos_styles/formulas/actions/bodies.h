// The steps of rigid bodies. Those that take a RigidBody have a thread for each body.
#pragma once

#include "formulas/bodies.h"
#include "interface/action.h"
#include "interface/operation.h"
#include "interface/system.h"

namespace gale {

struct BodyAction : Action {
  BodyTable table;
};

// Twice the kinetic energies of translation and of rotation.
GALE_INLINE void put_kinetic(const RigidBody &body, double *share) {
  share[0] = body.mass * dot(body.v, body.v);
  share[1] = dot(body.angmom, body.omega);
}

struct AdvanceBodies : BodyAction {
  static constexpr const char *label = "gale::advance_bodies";
  static constexpr int sums = 2;
  BodyStep step;

  GALE_INLINE void operator()(RigidBody &stored, double *share) const {
    RigidBody body = stored;
    body.first_half(step);
    put_kinetic(body, share);
    stored = body;
  }
};

// Sums the forces on each body's atoms, takes the second half of the step, or does both.
struct KickBodies : BodyAction {
  static constexpr const char *label = "gale::kick_bodies";
  static constexpr int sums = 2;
  bool gathers, kicks, bathed;
  BodyStep step;
  Vec3d gravity;
  LangevinBath bath;

  // Atom i has the index `on_host` there.
  GALE_INLINE Wrench from_atom(const AtomView &atoms, int i, int on_host,
                               const RigidBody &body) const {
    const Vec3d arm = atoms.x[i] + atoms.edges * body.edges_from(atoms.image[i]) - body.x;
    Wrench wrench{atoms.f[i], cross(arm, atoms.f[i])};
    constexpr int has_size = BodyMember::sphere | BodyMember::ellipsoid;
    if (table.postures != nullptr && (table.members[on_host].traits & has_size) != 0) {
      wrench.torque += atoms.torque[i];
    }
    return wrench;
  }

  GALE_INLINE void operator()(RigidBody &stored, const Wrench &of_atoms, double *share) const {
    RigidBody body = stored;
    if (gathers) {
      const Wrench more = bathed ? body.in_bath(bath) : Wrench{};
      body.force = mad(gravity, body.mass, of_atoms.force + without(body.no_force, more.force));
      body.torque = of_atoms.torque + without(body.no_torque, more.torque);
    }
    if (kicks) {
      // As in stock, the symplectic scheme leaves that to the forces.
      if (table.flat && !step.symplectic) body.flatten();
      body.second_half(step);
    }
    put_kinetic(body, share);
    stored = body;
  }
};

// Takes the centers along with the box.
struct MapBodies : BodyAction {
  static constexpr const char *label = "gale::map_bodies";
  Operation::Remap map;

  GALE_INLINE void operator()(RigidBody &body, double * /*share*/) const {
    body.x = map.matrix * (body.x - map.from) + map.to;
  }
};

// Brings the centers back into the box, from any distance.
struct WrapBodies : BodyAction {
  static constexpr const char *label = "gale::wrap_bodies";
  Box box;

  GALE_INLINE void operator()(RigidBody &body, double * /*share*/) const {
    const Vec3d s = box.edges.inverse() * (body.x - box.lo);
    const auto crossings = [&](int axis) {
      const double whole = std::floor(s[axis]);
      // A center that is a rounding error below a face would land on the opposite one.
      const double count = s[axis] - whole < 1 ? whole : whole + 1;
      return box.periodic[axis] ? static_cast<int>(clamp(count, -1e6, 1e6)) : 0;
    };
    const Vec3<int> crossed{crossings(0), crossings(1), crossings(2)};
    body.x = body.x - box.edges * crossed.as<double>();
    body.image = add_images(body.image, crossed);
  }
};

struct BodyEnergies : BodyAction {
  static constexpr const char *label = "gale::body_energies";
  // Twice each kinetic energy. `unconstrained` is of the axes that are not switched off, and
  // `conjugate` is that of rotation, by the momentum of the symplectic scheme.
  enum Sum : std::uint8_t { translation, rotation, unconstrained, conjugate };
  static constexpr int sums = 4;

  GALE_INLINE void operator()(RigidBody &body, double *share) const {
    const Vec3d spin = body_spin(Rotation(body.q), body.angmom, body.inertia);
    const Vec3d own = componentwise(spin, body.inertia);
    share[translation] = body.mass * dot(body.v, body.v);
    share[rotation] = dot(spin, own);
    share[unconstrained] = body.mass * dot(body.v, without(body.no_force, body.v)) +
                           dot(spin, without(body.no_torque, own));
    constexpr double least_moment = 1e-6;  // that stock counts here
    const Vec3d angmom = body.own_angmom();
    for (int k = 0; k < 3; ++k) {
      if (body.inertia[k] >= least_moment)
        share[conjugate] += angmom[k] * angmom[k] / body.inertia[k];
    }
  }
};

// What the atoms need to follow their bodies.
struct Following : BodyAction {
  double kick;
  Tensor6 *virials;  // each atom's share is added, in the host's order; may be null
};

// Gives the atoms their bodies' motion and, after the first half of a step, their places. The sums
// are half the virial of the constraints, whose force is what the change of velocity takes beyond
// the atom's own.
template <bool moves, bool tallies>
struct FollowBodies : Following {
  static constexpr const char *label =
      moves ? (tallies ? "gale::place_members_and_tally" : "gale::place_members")
            : (tallies ? "gale::kick_members_and_tally" : "gale::kick_members");
  static constexpr Columns writes = column::v | column::omega | column::angmom |
                                    (moves ? column::x | column::orientation | column::dipole : 0);
  static constexpr int sums = tallies ? 6 : 0;

  GALE_INLINE void operator()(const AtomView &atoms, int i, [[maybe_unused]] double *share) const {
    const int on_host = atoms.host_index(i);
    const BodyMember member = table.members[on_host];
    if (member.body >= 0) follow(atoms, i, member, on_host, share);
    if constexpr (tallies) {
      // Only a member's first half has gone along, if it has changed ranks on the host.
      for (int k = 0; virials != nullptr && k < 6; ++k) {
        double &sum = virials[on_host].value[k];
        sum = member.body >= 0 ? sum + share[k] : 0;
      }
    }
  }

 private:
  GALE_INLINE void follow(const AtomView &atoms, int i, const BodyMember &member, int on_host,
                          [[maybe_unused]] double *share) const {
    const RigidBody &body = table.bodies[member.body];
    const Rotation axes(body.q);
    const Vec3d arm = axes.to_space(member.arm);
    const int depth = table.flat ? 4 : 0;
    const Vec3d v = without(depth, cross(body.omega, arm) + body.v);
    if constexpr (moves || tallies) {
      const Vec3d shift = atoms.edges * body.edges_from(atoms.image[i]);
      if constexpr (tallies) {
        const Vec3d half_x = (atoms.x[i] + shift) * 0.5;
        const Vec3d f = (v - atoms.v[i]) * (atoms.mass[i] / kick) - atoms.f[i];
        put(share, componentwise(half_x, f));
        put(share + 3, {half_x.x * f.y, half_x.x * f.z, half_x.y * f.z});
      }
      if constexpr (moves) atoms.x[i] = without(depth, arm) + (body.x - shift);
    }
    atoms.v[i] = v;

    if ((member.traits & BodyMember::sphere) != 0) atoms.omega[i] = body.omega;
    if ((member.traits & BodyMember::ellipsoid) != 0) {
      if constexpr (moves) {
        const Quaternion q = body.q * table.postures[on_host].orientation;
        atoms.orientation[i] = normalized(q.w, {q.x, q.y, q.z});
      }
      const Rotation own(atoms.orientation[i]);
      atoms.angmom[i] = own.to_space(componentwise(own.to_body(body.omega), atoms.inertia[i]));
    }
    if (moves && (member.traits & BodyMember::dipole) != 0) {
      const Vec3d along = axes.to_space(table.postures[on_host].dipole);
      atoms.dipole[i].moment = along * (atoms.dipole[i].length * inverse_sqrt(dot(along, along)));
    }
  }
};

using PlaceMembers = FollowBodies<true, false>;
using PlaceMembersAndTally = FollowBodies<true, true>;
using KickMembers = FollowBodies<false, false>;
using KickMembersAndTally = FollowBodies<false, true>;

}  // namespace gale
