// The rotation of spheres, and of the dipoles that they carry.
#pragma once

#include "interface/action.h"
#include "interface/math.h"

namespace gale {

struct KickSpheres : Action {
  static constexpr const char *label = "gale::kick_spheres";
  static constexpr Columns writes = column::omega;
  double dt;  // as that of a kick, over 2/5 for spheres or 1/2 for discs

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const double r = atoms.radius[i];
    atoms.omega[i] = mad(atoms.torque[i], dt / (r * r * atoms.mass[i]), atoms.omega[i]);
  }
};

// One Euler step, after which a dipole gets its length back.
struct TurnDipoles : Action {
  static constexpr const char *label = "gale::turn_dipoles";
  static constexpr Columns writes = column::dipole;
  double dt;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    Dipole &dipole = atoms.dipole[i];
    if (!(dipole.length > 0)) return;
    const Vec3d turned = mad(cross(atoms.omega[i], dipole.moment), dt, dipole.moment);
    dipole.moment = turned * (dipole.length / std::sqrt(dot(turned, turned)));
  }
};

// Five turns about the axes of a frame whose z lies along the dipole: Dullweber, Leimkuhler and
// McLachlan, J. Chem. Phys. 107, 5840 (1997).
struct TurnDipolesDlm : Action {
  static constexpr const char *label = "gale::turn_dipoles_dlm";
  static constexpr Columns writes = column::dipole | column::omega;
  double dt;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    Dipole &dipole = atoms.dipole[i];
    if (!(dipole.length > 0)) return;
    const Vec3d u = dipole.moment * (1 / dipole.length);
    const auto along = [&](const Vec3d &axis) { return Axis{axis, dot(axis, atoms.omega[i])}; };
    // The frame is that of the shortest rotation from z to the dipole.
    const double off_axis = u.x * u.x + u.y * u.y;
    const bool upright = off_axis == 0;
    const double bend = upright ? 0 : (1 - u.z) / off_axis;
    const double sign = upright ? u.z : 1;
    Axis x = along(Vec3d{1 - bend * u.x * u.x, -bend * u.x * u.y, -u.x} * sign);
    Axis y = along(Vec3d{-bend * u.x * u.y, 1 - bend * u.y * u.y, -u.y} * sign);
    Axis z = along(u);

    turn(x.spin * dt / 2, y, z);
    turn(y.spin * dt / 2, z, x);
    turn(z.spin * dt, x, y);
    turn(y.spin * dt / 2, z, x);
    turn(x.spin * dt / 2, y, z);
    atoms.omega[i] = mad(x.direction, x.spin, mad(y.direction, y.spin, z.direction * z.spin));
    dipole.moment = z.direction * dipole.length;
  }

  struct Axis {
    Vec3d direction;
    double spin;
  };

  // Cayley's form of the rotation in the plane of two axes, with the signs of fix nve/sphere.
  static GALE_INLINE void turn(double angle, Axis &a, Axis &b) {
    const double quarter = angle * angle / 4;
    const double c = (1 - quarter) / (1 + quarter);
    const double s = angle / (1 + quarter);
    const Axis first{mad(a.direction, c, b.direction * s), c * a.spin - s * b.spin};
    b = {mad(b.direction, c, a.direction * -s), s * a.spin + c * b.spin};
    a = first;
  }
};

}  // namespace gale
