// The couples of fix drude.
#pragma once

#include "compute/couples.h"
#include "fix_drude.h"

namespace gale {

// For Couples::on(): a group's cores with their Drude particles, and its atoms that have none.
inline auto oscillators_of(const LAMMPS_NS::Atom &atom, const LAMMPS_NS::FixDrude &drudes,
                           int group_bit) {
  return [&atom, &drudes, group_bit](int i) {
    const int kind = drudes.drudetype[atom.type[i]];
    if (kind == DRUDE_TYPE || (atom.mask[i] & group_bit) == 0) return Couples::none;
    return kind == CORE_TYPE ? drudes.drudeid[i] : atom.tag[i];
  };
}

}  // namespace gale
