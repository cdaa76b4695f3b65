// One number for each atom: an attribute, what a per-atom compute would give, or what a kernel has
// left in an array.
#pragma once

#include "interface/action.h"

namespace gale {

struct AtomValue {
  // clang-format off
  enum Kind : std::uint8_t {
    one, stored, kept, id, type, molecule, mass, charge, radius, position, unwrapped, image,
    displacement, velocity, force, dipole, omega, angmom, torque, orientation, twice_kinetic, energy,
    stress
  };
  // clang-format on
  // Bits of `terms`. Those below are the BondedClass, and k-space.
  static constexpr int pair_term = 1 << tally_classes;

  Kind kind = one;
  std::uint8_t component = 0;
  std::uint8_t terms = 0;     // of an energy or a stress
  std::uint8_t width = 0;     // of the rows that are kept
  int group_bit = all_atoms;  // zero outside this group, or not turned
  double factor = 1;
  double kinetic_weight = 0;  // of m v v in a stress
  // Of a stored value, in the device's order. Rows that are kept, those from which a displacement
  // counts and the fixes' part of a stress are in the host's order.
  const double *array = nullptr;

  static constexpr int widest = 255;

  static AtomValue of(Kind kind, int component = 0, int group_bit = all_atoms, double factor = 1) {
    return {kind, static_cast<std::uint8_t>(component), 0, 0, group_bit, factor};
  }
  static AtomValue stored_in(const double *array, int group_bit = all_atoms) {
    return {stored, 0, 0, 0, group_bit, 1, 0, array};
  }
  static AtomValue kept_in(const double *rows, int width, int column) {
    AtomValue value = of(kept, column);
    value.width = static_cast<std::uint8_t>(width);
    value.array = rows;
    return value;
  }

  GALE_INLINE double operator()(const AtomView &atoms, int i) const {
    return at(atoms, i, component);
  }

  GALE_INLINE double at(const AtomView &atoms, int i, int k) const {
    if (group_bit != all_atoms && (atoms.mask[i] & group_bit) == 0)
      return kind == orientation && k == 0 ? 1 : 0;
    return factor * unscaled(atoms, i, k);
  }

 private:
  GALE_INLINE const double *row(const AtomView &atoms, int i) const {
    return array + std::int64_t{width} * atoms.host_index(i);
  }

  GALE_INLINE double unscaled(const AtomView &atoms, int i, int k) const {
    switch (kind) {
      case one: return 1;
      case stored: return array[i];
      case kept: return row(atoms, i)[k];
      case displacement: {
        const Vec3d d = atoms.unwrapped(i) - vector_at(row(atoms, i));
        return k < 3 ? d[k] : std::sqrt(dot(d, d));
      }
      case id: return atoms.tag[i];
      case type: return atoms.type[i];
      case molecule: return atoms.molecule[i];
      case mass: return atoms.mass[i];
      case charge: return atoms.charge[i];
      case radius: return atoms.radius[i];
      case unwrapped: return atoms.unwrapped(i)[k];
      case image: return image_counts(atoms.image[i])[k];
      case dipole: return k < 3 ? atoms.dipole[i].moment[k] : atoms.dipole[i].length;
      case omega: return atoms.omega[i][k];
      case angmom: return atoms.angmom[i][k];
      case torque: return atoms.torque[i][k];
      case orientation: {
        const Quaternion q = atoms.orientation[i];
        return k == 0 ? q.w : Vec3d{q.x, q.y, q.z}[k - 1];
      }
      case position: return atoms.x[i][k];
      case velocity: return atoms.v[i][k];
      case force: return atoms.f[i][k];
      case twice_kinetic: return atoms.mass[i] * dot(atoms.v[i], atoms.v[i]);
      case energy: return ((terms & pair_term) != 0 ? atoms.energy[i] : 0) + bonded(atoms, i, 6);
      default: break;
    }
    const double virial = ((terms & pair_term) != 0 ? atoms.virial[i].value[k] : 0) +
                          bonded(atoms, i, k) + (array != nullptr ? row(atoms, i)[k] : 0);
    if (kinetic_weight == 0) return virial;
    const Vec3d v = atoms.v[i];
    const double product = k < 3 ? v[k] * v[k] : k == 3 ? v.x * v.y : v[k - 4] * v.z;
    return virial + kinetic_weight * atoms.mass[i] * product;
  }

  GALE_INLINE double bonded(const AtomView &atoms, int i, int k) const {
    double sum = 0;
    for (int term = 0; term < tally_classes; ++term) {
      const BondedTally *tallies = atoms.bonded_tallies[term];
      if ((terms >> term & 1) != 0 && tallies != nullptr) sum += tallies[i].value[k];
    }
    return sum;
  }
};

// As many values as one kernel takes.
struct AtomValues {
  static constexpr int most = 8;
  AtomValue value[most];
  int count = 0;
};

}  // namespace gale
