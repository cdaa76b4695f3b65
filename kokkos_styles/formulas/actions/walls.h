// Flat walls, and the surfaces of regions as walls.
#pragma once

#include "formulas/region_surface.h"
#include "formulas/wall_potential.h"
#include "interface/action.h"
#include "interface/tripwire.h"

namespace gale {

// Faces count as in LAMMPS: xlo, xhi, ylo, yhi, zlo, zhi.
constexpr int box_faces = 6;

GALE_INLINE double inward_sign(int face) { return face % 2 == 0 ? 1 : -1; }

// All the walls of one fix. `Wall` says what one of them does to an atom within its cutoff.
template <class Wall>
struct FlatWalls : Action {
  // The sums are the energy, the force on each face's wall, and the diagonal of the virial.
  static constexpr int first_force = 1, first_virial = first_force + box_faces;
  static constexpr int sums = first_virial + 3;
  static constexpr const char *label = Wall::label;
  static constexpr Columns writes = Wall::writes;

  struct Face {
    bool present;
    double position;
    WallPotential potential;
  };
  Face faces[box_faces];
  Tripwire breach;
  Tensor6 *virials;  // in the host's order; may be null

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d push{along<0>(atoms, i, share), along<1>(atoms, i, share),
                     along<2>(atoms, i, share)};
    if (push != Vec3d{}) atoms.f[i] += push;
    if (virials != nullptr)
      put(virials[atoms.host_index(i)].value, vector_at(share + first_virial));
  }

  // With indices that the compiler knows, the shares stay in registers.
  template <int axis>
  GALE_INLINE double along(const AtomView &atoms, int i, double *share) const {
    const double from_below = from<2 * axis>(atoms, i, share);
    return from_below + from<2 * axis + 1>(atoms, i, share);
  }

  template <int face>
  GALE_INLINE double from(const AtomView &atoms, int i, double *share) const {
    if (!faces[face].present) return 0;
    const double distance = inward_sign(face) * (atoms.x[i][face / 2] - faces[face].position);
    if (distance >= faces[face].potential.cutoff) return 0;
    const Repulsion felt = Wall::repel(faces[face].potential, face / 2, distance, atoms, i, breach);
    share[0] += felt.energy;
    share[first_force + face] = -inward_sign(face) * felt.force;
    share[first_virial + face / 2] += felt.force * distance;
    return inward_sign(face) * felt.force;
  }
};

struct PointWall {
  static constexpr const char *label = "gale::flat_walls";
  static constexpr Columns writes = column::f;

  static GALE_INLINE Repulsion repel(const WallPotential &potential, int /*axis*/, double distance,
                                     const AtomView & /*atoms*/, int /*i*/,
                                     const Tripwire &breach) {
    if (distance > 0) return potential.at(distance);
    if (distance <= 0) breach.trip();
    return {};
  }
};

// A Lennard-Jones ellipsoid before a half space, after Babadi and Ejtehadi, as the manual of LAMMPS
// gives it for fix wall/ees. It depends on the ellipsoid's reach toward the wall.
struct EllipsoidWall {
  static constexpr const char *label = "gale::ellipsoid_walls";
  static constexpr Columns writes = column::f | column::torque;

  static GALE_INLINE Repulsion repel(const WallPotential &potential, int axis, double r,
                                     const AtomView &atoms, int i, const Tripwire &breach) {
    const Rotation rotation(atoms.orientation[i]);
    const Vec3d normal = unit_vector(axis);
    const Vec3d stretched = componentwise(rotation.to_body(normal), atoms.shape[i]);
    const double ss = dot(stretched, stretched);
    const double reach = std::sqrt(ss);
    if (r <= reach) {
      breach.trip();
      return {};
    }
    const double rr = r * r;
    const double over_gap = 1 / (rr - ss);
    const double tail = potential.epsilon * to_the<6>(potential.sigma);
    const double core = tail * to_the<6>(potential.sigma) * to_the<7>(over_gap) / 315;
    const double logarithm = std::log((r - reach) / (r + reach)) / reach;

    const double twist =
        4 * core * over_gap * r * ((21 * rr + 30 * ss) * rr + 5 * ss * ss) +
        tail * (r * (6 * rr - 10 * ss) * over_gap * over_gap + 3 * logarithm) / (12 * ss * ss);
    const Vec3d lever = rotation.to_space(componentwise(stretched, atoms.shape[i]));
    atoms.torque[i] += cross(normal, lever) * twist;
    return {2 * core * r * ((7 * rr + 14 * ss) * rr + 3 * ss * ss) / 3 -
                tail * (2 * r * over_gap + logarithm) / (12 * ss),
            2 * core * over_gap * (((21 * rr + 63 * ss) * rr + 27 * ss * ss) * rr + to_the<3>(ss)) -
                tail * over_gap * over_gap / 3};
  }
};

using PointWalls = FlatWalls<PointWall>;
using EllipsoidWalls = FlatWalls<EllipsoidWall>;

// The walls take turns, in the order of the fix's arguments.
struct Reflect : Action {
  static constexpr const char *label = "gale::reflect";
  static constexpr Columns writes = column::x | column::v;

  struct Mirror {
    int face;
    double position;
  };
  Mirror mirrors[box_faces];
  int count;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    for (int m = 0; m < count; ++m) {
      const int axis = mirrors[m].face / 2;
      const double overshoot = atoms.x[i][axis] - mirrors[m].position;
      if (inward_sign(mirrors[m].face) * overshoot < 0) {
        component(atoms.x[i], axis) = mirrors[m].position - overshoot;
        component(atoms.v[i], axis) *= -1;
      }
    }
  }

  static GALE_INLINE double &component(Vec3d &v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
  }
};

// The sums are the energy, the force on the wall, and the virial.
struct RegionWall : Action {
  static constexpr const char *label = "gale::region_wall";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 10;
  RegionPart whole;
  const RegionPart *parts;  // null unless it is a compound
  int count;
  WallPotential potential;
  bool colloid;
  Tripwire breach;
  Tensor6 *virials;  // in the host's order; may be null

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d x = atoms.x[i];
    if (parts != nullptr ? !part_holds(parts, count - 1, x) : whole.mark(0, x) == 0) {
      breach.trip();
      return;
    }
    const double radius = colloid ? atoms.radius[i] : 0;
    Vec3d total{};
    const auto feel = [&](const Contact &contact) {
      if (contact.distance <= radius) {
        breach.trip();
        return;
      }
      const Repulsion felt =
          colloid ? potential.of_colloid(contact.distance, radius) : potential.at(contact.distance);
      const Vec3d &arm = contact.offset;
      const Vec3d push = arm * (felt.force / contact.distance);
      total += push;
      share[0] += felt.energy;
      share[4] += push.x * arm.x;
      share[5] += push.y * arm.y;
      share[6] += push.z * arm.z;
      share[7] += push.x * arm.y;
      share[8] += push.x * arm.z;
      share[9] += push.y * arm.z;
    };
    for (int k = 0; k < count; ++k) {
      const RegionPart part = parts != nullptr ? parts[k] : whole;
      if (part.is_compound) continue;
      for_each_contact(part, x, potential.cutoff, [&](const Contact &contact) {
        if (contact.distance >= potential.cutoff) return;
        if (parts == nullptr || is_exposed(parts, k, x - contact.offset)) feel(contact);
      });
    }
    put(share + 1, -total);
    for (int k = 0; k < 6 && virials != nullptr; ++k)
      virials[atoms.host_index(i)].value[k] = share[4 + k];
    if (total != Vec3d{}) atoms.f[i] += total;
  }
};

}  // namespace gale
