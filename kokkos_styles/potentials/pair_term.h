// One pair potential with its totals, for offloaded and resident runs alike.
#pragma once

#include "neighbors/pruned_list.h"
#include "neighbors/sub_list.h"
#include "potentials/force_term.h"

namespace gale {

class PairTerm {
 public:
  void set_potential(int types, const PotentialSpec &spec);

  // The sites must be fresh. The first term of an evaluation overwrites the results.
  void add_forces(Workspace &work, const Box &box, const RowStore &rows, double scale = 1,
                  bool keeps_energies = false);

  bool reads_box(const Arithmetic &arithmetic) {
    return arithmetic.exact_within || potential_in(arithmetic.precision).reads_box();
  }

  Totals totals(const Workspace &work) const;  // unscaled
  std::vector<double> quantity(const Workspace &work, PairQuantity which) const;

 private:
  // The list in two shares, of which the close one takes double in mixed precision.
  struct Shares {
    SubList close, rest;
    std::int64_t build = 0;  // of the whole list
    double distance = 0;
  };

  Potential &potential_in(Precision precision);
  void evaluate_in_shares(Workspace &work, const ListedNeighbors &neighbors, bool apart);
  void evaluate(Potential &potential, Workspace &work, const ListedNeighbors &neighbors,
                bool apart);
  void swap_results(Particles &atoms);

  int types_ = 0;
  PotentialSpec spec_;
  struct Instance {
    std::unique_ptr<Potential> potential;
    bool current = false;  // its coefficients
  };
  std::array<Instance, 2> instances_;  // by precision, made when first needed
  const Potential *last_ = nullptr;
  std::optional<Shares> shares_;
  PrunedList pruned_;

  // Of the present evaluation.
  double scale_ = 1;
  Particles apart_;  // results that cannot be added in place
  Buffer<double> energies_{"a sub-style's per-atom energies"};
  Flag beyond_table_;
  int first_pass_ = 0, last_pass_ = 0;
};

}  // namespace gale
