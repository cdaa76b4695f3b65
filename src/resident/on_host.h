// Runs an action on the host's atoms, where no system is resident.
#pragma once

#include <array>

#include "interface/action.h"
#include "resident/host_mirror.h"
#include "stock/data.h"

namespace gale {

// The arrays that LAMMPS keeps as the device does, unless others are given.
inline AtomView host_view(LAMMPS_NS::LAMMPS *lmp, const std::optional<Atoms> &arrays = {}) {
  const Atoms atoms = arrays.value_or(HostMirror(lmp, nullptr).own_arrays());
  AtomView view;
  static_cast<ColumnSet<Pointer> &>(view) = atoms;
  view.owned = atoms.owned;
  view.edges = box_of(lmp).edges;
  return view;
}

// Returns this rank's sums.
template <class A>
std::vector<double> act_on_host(const AtomView &atoms, const Selection &selection,
                                const A &action) {
  static_assert(!A::maxima);
  std::vector<double> sums(A::sums);
  for (int i = 0; i < atoms.owned; ++i) {
    if (!is_selected(selection, atoms, i)) continue;
    std::array<double, A::sums + 1> share{};
    action(atoms, i, share.data());
    for (int k = 0; k < A::sums; ++k) sums[k] += share[k];
  }
  return sums;
}

}  // namespace gale
