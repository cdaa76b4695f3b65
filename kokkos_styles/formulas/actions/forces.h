// Forces that are set or added.
#pragma once

#include "formulas/per_atom.h"
#include "interface/action.h"

namespace gale {

// The sums are the force from before.
struct SetForce : Action {
  static constexpr const char *label = "gale::set_force";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 3;
  PerAtomVector force;
  Vec3<bool> chosen;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d f = atoms.f[i];
    const Vec3d value = force(i);
    put(share, f);
    atoms.f[i] = {chosen.x ? value.x : f.x, chosen.y ? value.y : f.y, chosen.z ? value.z : f.z};
  }
};

// The sums are the potential energy, and the force from before.
struct AddForce : Action {
  static constexpr const char *label = "gale::add_force";
  static constexpr Columns writes = column::f;
  static constexpr int sums = 4;
  PerAtomVector force;
  const double *energy;  // in the device's order; null for that of a uniform force

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d value = force(i);
    share[0] = energy != nullptr ? energy[i] : -dot(value, atoms.unwrapped(i));
    put(share + 1, atoms.f[i]);
    atoms.f[i] += value;
  }
};

struct AddedVirial : Action {
  static constexpr const char *label = "gale::added_virial";
  static constexpr int sums = 6;
  PerAtomVector force;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d f = force(i);
    const Vec3d r = atoms.unwrapped(i);
    put(share, componentwise(f, r));
    put(share + 3, {f.x * r.y, f.x * r.z, f.y * r.z});
  }
};

// Keeps motion in the xy plane.
struct Flatten : Action {
  static constexpr const char *label = "gale::flatten";
  static constexpr Columns writes =
      column::v | column::f | column::angmom | column::omega | column::torque;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    atoms.v[i].z = atoms.f[i].z = 0;
    const auto about_z = [i](Vec3d *turning) {
      if (turning != nullptr) turning[i].x = turning[i].y = 0;
    };
    about_z(atoms.angmom);
    about_z(atoms.omega);
    about_z(atoms.torque);
  }
};

struct ClearVirials : Action {
  static constexpr const char *label = "gale::clear_virials";
  Tensor6 *virials;

  GALE_INLINE void operator()(const AtomView & /*atoms*/, int i, double * /*share*/) const {
    virials[i] = {};
  }
};

}  // namespace gale
