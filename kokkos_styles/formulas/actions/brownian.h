// Overdamped motion, self-propulsion, and the Langevin dynamics of Gronbech-Jensen and Farago.
#pragma once

#include "interface/action.h"
#include "interface/langevin.h"
#include "interface/math.h"

namespace gale {

// Velocity is mobility times force, with noise, along each of three axes.
struct Overdamping {
  Vec3d mobility, noise;
};

// Euler's step, as in Delong et al., J. Chem. Phys. 143, 144107 (2015).
struct BrownianStep : Action {
  static constexpr const char *label = "gale::brownian_step";
  static constexpr Columns writes = column::x | column::v;
  LangevinBath bath;  // for its random numbers
  bool gaussian;
  double dt;
  Overdamping moving, turning;

  GALE_INLINE Vec3d respond(const Overdamping &along, const Vec3d &load, int tag,
                            std::uint32_t purpose) const {
    const Vec3d kicks = gaussian ? bath.draw_gaussians(tag, purpose) : bath.draw(tag, purpose);
    return componentwise(along.mobility, load) + componentwise(along.noise, kicks);
  }
  GALE_INLINE void move(const AtomView &atoms, int i, const Vec3d &v) const {
    atoms.v[i] = v;
    atoms.x[i] = mad(v, dt, atoms.x[i]);
  }

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    move(atoms, i, respond(moving, atoms.f[i], atoms.tag[i], 0));
  }
};

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): a kernel takes each by its own type
struct BrownianSphereStep : BrownianStep {
  static constexpr const char *label = "gale::brownian_sphere_step";
  static constexpr Columns writes = BrownianStep::writes | column::dipole;
  bool exact_turn, planar;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    BrownianStep::operator()(atoms, i, share);
    Vec3d &moment = atoms.dipole[i].moment;
    const double length_sq = dot(moment, moment);
    const Vec3d omega = respond(turning, atoms.torque[i], atoms.tag[i], 2);
    Vec3d turned = mad(cross(omega, moment), dt, moment);
    if (exact_turn) {
      const Vec3d across =
          planar ? Vec3d{0, 0, omega.z} : mad(moment, -dot(omega, moment) / length_sq, omega);
      const double rate = std::sqrt(dot(across, across));
      if (rate == 0) return;
      const Vec3d axis = across * (1 / rate);
      const Vec3d still = axis * dot(axis, moment);
      turned = mad(moment - still, std::cos(rate * dt),
                   mad(cross(axis, moment), std::sin(rate * dt), still));
    }
    if (length_sq > 0) moment = turned * std::sqrt(length_sq / dot(turned, turned));
  }
};

// Its axes are the body's.
struct BrownianEllipsoidStep : BrownianStep {
  static constexpr const char *label = "gale::brownian_ellipsoid_step";
  static constexpr Columns writes = BrownianStep::writes | column::orientation | column::dipole;
  bool carries_dipole;
  Vec3d dipole;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    Quaternion &q = atoms.orientation[i];
    const Rotation frame(q);
    move(atoms, i, frame.to_space(respond(moving, frame.to_body(atoms.f[i]), atoms.tag[i], 0)));
    const Vec3d half = respond(turning, frame.to_body(atoms.torque[i]), atoms.tag[i], 2) * (dt / 2);
    const Vec3d before{q.x, q.y, q.z};
    const Vec3d after = mad(half, q.w, before + cross(before, half));
    const double w = q.w - dot(before, half);
    const double scale = 1 / std::sqrt(w * w + dot(after, after));
    q = {w * scale, after.x * scale, after.y * scale, after.z * scale};
    if (carries_dipole) atoms.dipole[i].moment = Rotation(q).to_space(dipole);
  }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

// The sums are its virial.
struct SelfPropulsion : Action {
  static constexpr const char *label = "gale::self_propulsion";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 6;
  enum Along : std::uint8_t { dipole, velocity, body_axis };
  Along along;
  double strength;
  Vec3d axis;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d way = along == dipole     ? atoms.dipole[i].moment
                      : along == velocity ? atoms.v[i]
                                          : Rotation(atoms.orientation[i]).to_space(axis);
    const double speed_sq = dot(way, way);
    const Vec3d f = way * (along != velocity  ? strength
                           : speed_sq > 1e-14 ? strength / std::sqrt(speed_sq)
                                              : 0);
    atoms.f[i] += f;
    const Vec3d r = atoms.unwrapped(i);
    put(share, componentwise(f, r));
    put(share + 3, {f.x * r.y, f.x * r.z, f.y * r.z});
  }
};

// The hooks of `fix langevin ... gjf`, around those of fix nve: Gronbech-Jensen and Farago, Mol.
// Phys. 111, 983 (2013), with the velocities of Gronbech-Jensen and Gronbech-Jensen, Mol. Phys.
// 117, 2511 (2019). Between steps an atom has the velocity that is shown, and `other` the true one.
struct GjfForces : Action {
  static constexpr const char *label = "gale::gjf_forces";
  static constexpr Columns writes = column::f | column::v;
  enum Hook : std::uint8_t { begin, thermalize, end };
  Hook hook;
  bool shows_on_site;
  LangevinBath bath;
  const double *coupling;
  double half_kick;                     // dt / 2, in units of velocity
  double damping;                       // dt / 2 over the fix's time
  Vec3d *other, *last_noise, *on_site;  // in the host's order; the last is for one step

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const int own = atoms.host_index(i);
    const double a = (1 - damping) / (1 + damping);
    const double root = std::sqrt(1 + damping);
    const Vec3d v = atoms.v[i];
    const double mass = atoms.mass[i];
    if (hook == begin) {
      atoms.f[i] = atoms.f[i] * (1 / a);
      atoms.v[i] = other[own];
    } else if (hook == thermalize) {
      const double strength = coupling[atoms.type[i]];
      const Vec3d noise =
          bath.draw_gaussians(atoms.tag[i], 0) * (bath.noise * std::sqrt(mass * strength / 12));
      const Vec3d drag = bath.drag(mass, strength, v, {});
      on_site[own] = drag + last_noise[own] - noise;
      atoms.f[i] = mad(noise + last_noise[own], 0.5, atoms.f[i] + drag) * a;
      last_noise[own] = noise;
      other[own] = v * root;
    } else {
      const double kick = half_kick / mass;
      atoms.v[i] = !shows_on_site ? other[own]
                                  : mad(atoms.f[i], kick / a, v) * ((1 + damping) / 2) +
                                        on_site[own] * (kick / 2) +
                                        other[own] * ((root * a + damping / root) / 2);
      other[own] = v;
    }
  }
};

// The hooks of fix gjf, which integrates too: Gronbech-Jensen, Mol. Phys. 118, e1662506 (2020).
struct GjfStep : Action {
  static constexpr const char *label = "gale::gjf_step";
  static constexpr Columns writes = column::x | column::v;
  enum Hook : std::uint8_t { begin, begin_from_other, kick, trade };
  Hook hook;
  LangevinBath bath;
  double c1, c2, c3;
  double dt, half_kick;
  Vec3d *other;  // as above

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    Vec3d &kept = other[atoms.host_index(i)];
    Vec3d v = hook == begin_from_other || hook == trade ? kept : atoms.v[i];
    const double pace = std::sqrt(c3 / c1);
    const double per_force = half_kick / atoms.mass[i];
    if (hook == trade) {
      kept = atoms.v[i];
    } else {
      v = mad(atoms.f[i], pace * per_force, v);
    }
    if (hook <= begin_from_other) {
      const Vec3d noise = bath.draw_gaussians(atoms.tag[i], 0) *
                          (bath.noise * std::sqrt(atoms.mass[i] / 12) * per_force);
      kept = mad(v, std::sqrt(c1), noise * std::sqrt(c3));
      const Vec3d after = mad(kept, c2 / std::sqrt(c1), noise * pace);
      atoms.x[i] = mad(v + after, pace * dt / 2, atoms.x[i]);
      v = after;
    }
    atoms.v[i] = v;
  }
};

}  // namespace gale
