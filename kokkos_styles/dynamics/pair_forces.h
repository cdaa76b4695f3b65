// The pair style of a resident system: one potential, or the sub-styles of a hybrid in turn.
#pragma once

#include <map>
#include <optional>

#include "neighbors/sub_list.h"
#include "potentials/pair_term.h"

namespace gale {

class PairForces : public ForceTerm {
 public:
  void set(const TermSpec &any, const Workspace &work) override;
  // After the whole list has been built by these rules, which have a part for each sub-style.
  void share_list(const Workspace &work, const ListRules &rules);
  // As the first term of an evaluation, it overwrites the forces and the torques.
  void add_forces(Workspace &work, const Box &box) override;
  bool reads_box(const Arithmetic &arithmetic);
  // Of each sub-style, unscaled.
  std::vector<Totals> totals(const Workspace &work) const override;

  std::vector<double> quantity(const Workspace &work, PairQuantity which, int style) const {
    return parts_.at(style).term.quantity(work, which);
  }

 private:
  struct Part {
    PairTerm term;
    std::optional<SubList> list;  // unless the whole one serves it
  };

  std::map<int, Part> parts_;
};

}  // namespace gale
