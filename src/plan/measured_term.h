// A term of a formula that makes one number of the atoms, and that the device can measure.
#pragma once

#include <optional>
#include <string>

#include "interface/action.h"
#include "lammps.h"
#include "plan/formula.h"

namespace gale {

struct MeasuredTerm {
  // clang-format off
  enum Kind : std::uint8_t {
    count, mass, charge, xcm, vcm, fcm, bound, gyration, ke, angmom, torque, inertia, omega,
    fmax, fnorm, of_one_atom
  };
  // clang-format on

  Kind kind;
  Columns reads;
  // Among x, y, z; xmin, xmax, ymin and so on; xx, yy, zz, xy, xz, yz; or x to fz for one atom.
  int component = 0;
  int group_bit = all_atoms;
  std::string region{};
  std::string atom{};  // its ID, or the variable that gives it

  // Nothing for any other term, and for one that LAMMPS would refuse.
  static std::optional<MeasuredTerm> of(LAMMPS_NS::LAMMPS *lmp, const Formula &term);
};

// What a function of a group reads, besides the positions for a region; nothing for another name.
std::optional<Columns> read_by_group_function(const std::string &name);

}  // namespace gale
