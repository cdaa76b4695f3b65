// The per-atom arrays of a resident system.
#pragma once

#include <algorithm>
#include <functional>

#include "interface/dynamics.h"
#include "neighbors/particles.h"

namespace gale {

// What only integration needs. The rotational arrays are empty for point particles.
struct Motion {
  Buffer<Vec3d> v{"velocities"};
  Buffer<Vec3d> last_force{"last forces"};
  Buffer<int> image{"image flags"};
  Buffer<double> mass{"masses"};
  Buffer<Vec3d> angmom{"angular momenta"}, inertia{"moments of inertia"};
  bool alike = false;  // all atoms have the first one's type and mass, so a step need read no other
};

// A kernel's handles on all of them.
struct StateView {
  Span<Vec3d> x, v, f, last_force, angmom, torque, inertia;
  Span<Quaternion> orientation;
  Span<double> mass, charge;
  Span<int> type, tag, mask, molecule, image, origin;
};

// One whole set of the arrays, wherever they are kept.
struct StateArrays {
  Particles &atoms;
  Motion &motion;
  Buffer<Vec3d> &force, &torque;

  StateView view() const {
    return {atoms.x.span(),           motion.v.span(),          force.span(),
            motion.last_force.span(), motion.angmom.span(),     torque.span(),
            motion.inertia.span(),    atoms.orientation.span(), motion.mass.span(),
            atoms.charge.span(),      atoms.type.span(),        atoms.tag.span(),
            atoms.mask.span(),        atoms.molecule.span(),    motion.image.span(),
            atoms.origin.span()};
  }

  void upload(const State &state) const {
    const int count = state.atoms.owned;
    atoms.upload(state.atoms);
    motion.v.upload(state.v, count);
    motion.last_force.upload(state.last_force, count);
    motion.image.upload(state.image, count);
    motion.mass.upload(state.mass, count);
    motion.angmom.upload(state.angmom, count);
    motion.inertia.upload(state.inertia, count);
    const auto uniform = [count](const auto *values) {
      return std::adjacent_find(values, values + count, std::not_equal_to<>()) == values + count;
    };
    motion.alike = uniform(state.atoms.type) && uniform(state.mass);
    force.upload(state.f, count);
    torque.upload(state.torque, count);
  }

  // Calls `visit(mine, theirs)` for each array.
  template <class Visit>
  void zip(const StateArrays &other, const Visit &visit) const {
    visit(atoms.x, other.atoms.x);
    visit(atoms.type, other.atoms.type);
    visit(atoms.tag, other.atoms.tag);
    visit(atoms.mask, other.atoms.mask);
    visit(atoms.molecule, other.atoms.molecule);
    visit(atoms.charge, other.atoms.charge);
    visit(atoms.orientation, other.atoms.orientation);
    visit(atoms.origin, other.atoms.origin);
    visit(motion.v, other.motion.v);
    visit(motion.last_force, other.motion.last_force);
    visit(motion.image, other.motion.image);
    visit(motion.mass, other.motion.mass);
    visit(motion.angmom, other.motion.angmom);
    visit(motion.inertia, other.motion.inertia);
    visit(force, other.force);
    visit(torque, other.torque);
  }
};

// Copies all but the origin.
GALE_INLINE void copy_atom(const StateView &from, int i, const StateView &to, int j) {
  const auto copy = [&](const auto &source, const auto &destination) {
    if (source) destination[j] = source[i];
  };
  copy(from.x, to.x);
  copy(from.v, to.v);
  copy(from.f, to.f);
  copy(from.last_force, to.last_force);
  copy(from.angmom, to.angmom);
  copy(from.torque, to.torque);
  copy(from.inertia, to.inertia);
  copy(from.orientation, to.orientation);
  copy(from.mass, to.mass);
  copy(from.charge, to.charge);
  copy(from.type, to.type);
  copy(from.tag, to.tag);
  copy(from.mask, to.mask);
  copy(from.molecule, to.molecule);
  copy(from.image, to.image);
}

// LAMMPS's image flags: three ten-bit counters that start at 512 and wrap around.
GALE_INLINE Vec3d image_counts(int image) {
  return {(image & 1023) - 512.0, (image >> 10 & 1023) - 512.0, (image >> 20 & 1023) - 512.0};
}

GALE_INLINE int add_images(int image, const Vec3<int> &more) {
  return ((image + more.x) & 1023) | (((image >> 10) + more.y) & 1023) << 10 |
         (((image >> 20) + more.z) & 1023) << 20;
}

}  // namespace gale
