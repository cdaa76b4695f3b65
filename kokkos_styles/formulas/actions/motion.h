// Motion that is limited, prescribed or taken away.
#pragma once

#include "formulas/per_atom.h"
#include "formulas/periods.h"
#include "interface/action.h"
#include "interface/math.h"

namespace gale {

// A kick that leaves no atom faster than a limit, and a drift.
struct LimitedStep : Action {
  static constexpr const char *label = "gale::limited_step";
  static constexpr Columns writes = column::v | column::x;
  double kick, drift, limit_sq;
  double *slowed;  // counts, one for each atom, of which only the total has a meaning

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    Vec3d v = mad(atoms.f[i], kick / atoms.mass[i], atoms.v[i]);
    const double speed_sq = dot(v, v);
    if (speed_sq > limit_sq) {
      v = v * std::sqrt(limit_sq / speed_sq);
      slowed[i] += 1;
    }
    atoms.v[i] = v;
    if (drift != 0) atoms.x[i] = mad(v, drift, atoms.x[i]);
  }
};

// Sums those counts, and clears them.
struct CountSlowed : Action {
  static constexpr const char *label = "gale::count_slowed";
  static constexpr int sums = 1;
  double *slowed;

  GALE_INLINE void operator()(const AtomView & /*atoms*/, int i, double *share) const {
    share[0] = slowed[i];
    slowed[i] = 0;
  }
};

// Minus the longest time step that keeps every atom within a distance and a gain of energy.
struct SafeTimeStep : Action {
  static constexpr const char *label = "gale::safe_time_step";
  static constexpr int sums = 1;
  static constexpr bool maxima = true;
  static constexpr double unbounded = 1e20;
  double distance;
  double energy;  // in units of force times distance; not positive if there is no such limit
  double ftm2v;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d v = atoms.v[i];
    const Vec3d f = atoms.f[i];
    const double per_force = ftm2v / atoms.mass[i];
    const double speed = std::sqrt(dot(v, v));
    const double force = std::sqrt(dot(f, f));
    double dt = unbounded;
    if (speed > 0) dt = smaller(dt, distance / speed);
    if (force > 0) dt = smaller(dt, std::sqrt(2 * distance / (force * per_force)));
    if (energy > 0 && force * speed > 0) dt = smaller(dt, energy / (force * speed));
    const Vec3d path = mad(f, per_force * dt * dt / 2, v * dt);
    const double length = std::sqrt(dot(path, path));
    share[0] = length > distance ? -dt * distance / length : -dt;
  }
};

// The mass, and its products with the unwrapped position, the velocity and the speed squared.
struct BulkMotion : Action {
  static constexpr const char *label = "gale::bulk_motion";
  enum Sum : std::uint8_t { mass = 0, moment = 1, momentum = 4, twice_kinetic = 7 };
  static constexpr int sums = 8;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const double m = share[mass] = atoms.mass[i];
    put(share + moment, atoms.unwrapped(i) * m);
    put(share + momentum, atoms.v[i] * m);
    share[twice_kinetic] = m * dot(atoms.v[i], atoms.v[i]);
  }
};

// About a moving center: the angular momentum, and the inertia as xx, yy, zz, xy, xz, yz.
struct BulkRotation : Action {
  static constexpr const char *label = "gale::bulk_rotation";
  static constexpr int sums = 9;
  Vec3d center, velocity;
  // The images of this group's atoms move with the edges of a deforming box.
  int streaming_bit = 0;
  Triangular box_rate{};

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const double m = atoms.mass[i];
    Vec3d v = atoms.v[i] - velocity;
    if ((atoms.mask[i] & streaming_bit) != 0) v += box_rate * image_counts(atoms.image[i]);
    const Vec3d r = atoms.unwrapped(i) - center;
    const Vec3d sq = componentwise(r, r);
    put(share, cross(r, v) * m);
    put(share + 3, Vec3d{sq.y + sq.z, sq.x + sq.z, sq.x + sq.y} * m);
    put(share + 6, Vec3d{r.x * r.y, r.x * r.z, r.y * r.z} * -m);
  }
};

// The sum is twice the kinetic energy that is left.
struct RemoveBulkMotion : Action {
  static constexpr const char *label = "gale::remove_bulk_motion";
  static constexpr Columns writes = column::v;
  static constexpr int sums = 1;
  Vec3d center, velocity, omega;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d v = atoms.v[i] - velocity - cross(omega, atoms.unwrapped(i) - center);
    atoms.v[i] = v;
    share[0] = atoms.mass[i] * dot(v, v);
  }
};

// What is prescribed along one axis. With neither, the atom follows its force.
struct AxisPath {
  bool has_offset, has_velocity;
  PerAtom offset, velocity;

  GALE_INLINE bool is_free() const { return !has_offset && !has_velocity; }
  GALE_INLINE void step(int i, double origin, double gain, double dt, double &x, double &v) const {
    if (has_velocity) v = velocity(i);
    if (is_free()) v += gain;
    x = has_offset ? origin + offset(i) : mad(v, dt, x);
  }
};

struct FollowPath : Action {
  static constexpr const char *label = "gale::follow_path";
  static constexpr Columns writes = column::x | column::v;
  AxisPath along_x, along_y, along_z;
  double kick, drift;
  const Vec3d *origins;  // in the host's order
  Periods periods;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const Vec3d origin = origins[atoms.host_index(i)];
    const Vec3d gain = atoms.f[i] * (kick / atoms.mass[i]);
    Vec3d x = atoms.x[i];
    Vec3d v = atoms.v[i];
    along_x.step(i, origin.x, gain.x, drift, x.x, v.x);
    along_y.step(i, origin.y, gain.y, drift, x.y, v.y);
    along_z.step(i, origin.z, gain.z, drift, x.z, v.z);
    atoms.x[i] = periods.image_near(x, atoms.x[i]);
    atoms.v[i] = v;
  }
};

struct KickAlongAxes : Action {
  static constexpr const char *label = "gale::kick_along_axes";
  static constexpr Columns writes = column::v;
  Vec3<bool> chosen;
  double kick;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const Vec3d v = atoms.v[i];
    const Vec3d kicked = mad(atoms.f[i], kick / atoms.mass[i], v);
    atoms.v[i] = {chosen.x ? kicked.x : v.x, chosen.y ? kicked.y : v.y, chosen.z ? kicked.z : v.z};
  }
};

// The atoms turn as one body about a center, which may itself move.
struct FollowRotation : Action {
  static constexpr const char *label = "gale::follow_rotation";
  static constexpr Columns writes =
      column::x | column::v | column::omega | column::angmom | column::orientation;
  Quaternion turn;  // since the start
  Vec3d center, omega, offset, velocity;
  const Vec3d *origins;            // in the host's order
  const Quaternion *orientations;  // likewise, at the start
  Periods periods;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const int host = atoms.host_index(i);
    const Vec3d arm = Rotation(turn).to_space(origins[host] - center);
    atoms.x[i] = periods.image_near(center + arm + offset, atoms.x[i]);
    atoms.v[i] = cross(omega, arm) + velocity;
    if (atoms.omega != nullptr && atoms.radius != nullptr && atoms.radius[i] > 0) {
      atoms.omega[i] = omega;
    }
    if (orientations == nullptr || atoms.shape[i].x == 0) return;
    // Fix move takes the angular momentum from the orientation of the step before.
    const Rotation body(atoms.orientation[i]);
    atoms.angmom[i] = body.to_space(componentwise(body.to_body(omega), atoms.inertia[i]));
    const Quaternion first = orientations[host];
    const Vec3d a{turn.x, turn.y, turn.z};
    const Vec3d b{first.x, first.y, first.z};
    const Vec3d part = mad(b, turn.w, mad(a, first.w, cross(a, b)));
    atoms.orientation[i] = {turn.w * first.w - dot(a, b), part.x, part.y, part.z};
  }
};

}  // namespace gale
