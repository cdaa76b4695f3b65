// Short ways to write the engine's operations.
#pragma once

#include "atom.h"
#include "base/scoped.h"
#include "resident/regulators.h"
#include "resident/system.h"
#include "stock/data.h"

namespace gale {

inline Operation operation(Operation::Kind kind, int group_bit, bool spin = false) {
  Operation made{};
  made.kind = kind;
  made.group_bit = group_bit;
  made.spin = spin;
  return made;
}

// A kick or a drift.
inline Operation advance(Operation::Kind kind, int group_bit, bool spin, double dt) {
  Operation made = operation(kind, group_bit, spin);
  made.dt = dt;
  return made;
}

// To steer a line search, or to move along it.
inline Operation along_search(Operation::Kind kind, double part) {
  Operation made = operation(kind, all_atoms);
  made.part = part;
  return made;
}

inline Operation scaling(int group_bit, bool spin, double factor) {
  Operation made = operation(Operation::scale, group_bit, spin);
  made.scaling = {{factor, factor, factor, 0, 0, 0}, factor};
  return made;
}

// By what the last regulation has found.
inline Operation as_found(Operation::Kind kind, int group_bit, bool spin, int which) {
  Operation made = operation(kind, group_bit, spin);
  made.found.which = which;
  return made;
}

inline Columns written_by(const Operation &operation) {
  const Columns turning = operation.spin ? all_columns : 0;
  switch (operation.kind) {
    case Operation::drift: return column::x | (turning & column::orientation);
    case Operation::remap:
    case Operation::remap_as_found:
    case Operation::return_to_start:
    case Operation::move_along: return column::x;
    case Operation::steer:
    case Operation::search_as_found:
      return column::x | column::direction | column::last_force | column::start;
    case Operation::damp:
    case Operation::damp_as_found: return column::x | column::v;
    case Operation::langevin: return column::f | (turning & column::torque);
    default: return column::v | (turning & column::angmom);
  }
}

inline Regulation regulation(Regulated &fix, Regulation::Kind kind,
                             Regulation::Outcome outcome = Regulation::closing) {
  Regulation made{};
  made.kind = kind;
  made.outcome = outcome;
  made.owner = &fix;
  return made;
}

// Runs stock code that loops over the atoms, for what it does besides.
template <class Code>
void without_atoms(LAMMPS_NS::LAMMPS *lmp, const Code &code) {
  const Scoped<int> owned(lmp->atom->nlocal, 0);
  const Scoped<int> first(lmp->atom->nfirst, 0);
  code();
}

// Lets code that moves no atoms change the box, and takes a group's atoms along on the device.
template <class Code>
void change_box(LAMMPS_NS::LAMMPS *lmp, ResidentSystem &system, int group_bit, const Code &code) {
  const Box before = box_of(lmp);
  code();
  const Box after = box_of(lmp);
  Operation map = operation(Operation::remap, group_bit);
  map.mapping = {after.edges * before.edges.inverse(), before.lo, after.lo};
  system.push(map);
}

}  // namespace gale
