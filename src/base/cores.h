#pragma once

#include <algorithm>
#include <functional>

#include "lammps.h"

namespace gale {

// The cores that this rank may run on, divided by the ranks that may run on them too; at least one.
// Collective.
int cores_of_this_rank(LAMMPS_NS::LAMMPS *lmp);

// As many of them as a pass over the atoms repays. Several ranks share that work already, and get
// one each.
int threads_for_atoms(LAMMPS_NS::LAMMPS *lmp);

// Calls `work(piece, first, end)` on `pieces` ranges that make up [0, count), a thread for each.
void in_pieces(int pieces, int count, const std::function<void(int, int, int)> &work);

template <class T>
void copy_in_pieces(int pieces, const T *from, int count, T *to) {
  in_pieces(pieces, count,
            [=](int, int first, int end) { std::copy(from + first, from + end, to + first); });
}

}  // namespace gale
