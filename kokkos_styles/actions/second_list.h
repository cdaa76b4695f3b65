// A copy of the atoms with a neighbor list of its own, for a compute that the pair style's list
// does not serve. It leaves the run's sites, list and results alone.
#pragma once

#include "neighbors/halo.h"
#include "potentials/potential.h"

namespace gale {

class SecondList {
 public:
  explicit SecondList(Link &peers) : work_(peers) {}

  // Of the present positions. All engines call this, and it waits for the device. The rows are not
  // in the atoms' order.
  Workspace &build(const Workspace &run, const Box &box, const ListRules &rules);

 private:
  Workspace work_;
  Halo halo_;
  Reduction<6, true> bounds_;
};

}  // namespace gale
