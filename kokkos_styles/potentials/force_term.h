// One part of the force field: a pair potential, the bonded terms, or a k-space sum.
#pragma once

#include <algorithm>
#include <vector>

#include "interface/dynamics.h"
#include "potentials/potential.h"

namespace gale {

inline std::vector<Totals> over_engines(Peers &peers, std::vector<Totals> totals) {
  if (peers.alone() || totals.empty()) return totals;
  std::vector<Totals> all(totals.size() * peers.count());
  peers.gather(totals.data(), all.data(), totals.size() * sizeof(Totals));
  std::fill(totals.begin(), totals.end(), Totals{});
  for (std::size_t k = 0; k < all.size(); ++k) {
    totals[k % totals.size()] = totals[k % totals.size()] + all[k];
  }
  return totals;
}

class ForceTerm {
 public:
  virtual ~ForceTerm() = default;

  virtual void set(const TermSpec &spec, const Workspace &work) = 0;
  // The atoms have been wrapped, and have changed places.
  virtual void follow(Workspace & /*work*/, const Box & /*box*/) {}
  // In a resident run, once the positions for the next add_forces() are final.
  virtual void note_positions(Workspace & /*work*/) {}
  virtual bool is_empty() const { return false; }
  // Whether its kernels would do nothing if the verdict that is still out were for a rebuild.
  virtual bool may_sit_out(const Workspace & /*work*/) const { return false; }
  // Queues the kernels. The first pass of an evaluation overwrites the results.
  virtual void add_forces(Workspace &work, const Box &box) = 0;
  // Of all engines. Waits for the device.
  virtual std::vector<Totals> totals(const Workspace &work) const = 0;
  // By atom, of a term whose per-atom tallies are not the workspace's; null if there are none.
  virtual const BondedTally *own_tallies() const { return nullptr; }
};

}  // namespace gale
