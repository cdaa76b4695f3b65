// The reciprocal part of an Ewald sum as a force term, for offloaded and resident runs alike.
#pragma once

#include "kspace/solver.h"
#include "potentials/charge_sites.h"
#include "potentials/force_term.h"

namespace gale {

class KSpaceTerm : public ForceTerm {
 public:
  void set(const TermSpec &spec, const Workspace &work) override;
  void note_positions(Workspace &work) override;
  void add_forces(Workspace &work, const Box &box) override;
  std::vector<Totals> totals(const Workspace &work) const override;
  const BondedTally *own_tallies() const override { return tallies_.data(); }

 private:
  Solver &solver_in(Precision precision, Link &peers);

  KSpaceSpec spec_;
  std::array<std::unique_ptr<Solver>, 2> solvers_;  // by precision, made when first needed
  ChargeSites sites_;
  Buffer<Vec3d> on_sites_{"forces on charge sites"};
  Buffer<double> strong_{"charges on the mesh"};
  Buffer<BondedTally> tallies_{"per-atom k-space tallies"};
  KSpaceSums sums_;
  bool marked_ = false, summed_ = false, shared_ = false;
  double own_energy_ = 0, slab_energy_ = 0;  // the first with the background
  Reduction<2> moments_;
};

}  // namespace gale
