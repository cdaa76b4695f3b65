// Bonded forces on a resident system, always in double and with no atomics.
//
// Where there are few torsions, each atom evaluates every term that it is part of and keeps its own
// force. That repeats some arithmetic, but takes one launch for all four classes. Otherwise each
// term is evaluated once, and the atoms then gather their forces in a fixed order.
#pragma once

#include <deque>
#include <map>

#include "potentials/force_term.h"

namespace gale {

class BondedForces : public ForceTerm {
 public:
  static constexpr int term_sums = 7, all_sums = 15;  // without and with an end pair

  struct Membership {
    std::uint32_t packed;

    GALE_INLINE int term() const { return static_cast<int>(packed / 4); }
    GALE_INLINE int role() const { return static_cast<int>(packed % 4); }  // the atom's place in it
  };

  void set(const TermSpec &spec, const Workspace &work) override;
  void follow(Workspace &work, const Box &box) override;
  bool is_empty() const override { return !any_terms_; }
  bool may_sit_out(const Workspace &work) const override;
  void add_forces(Workspace &work, const Box &box) override;
  std::vector<Totals> totals(const Workspace &work) const override;

 private:
  struct Section {
    BondedClass kind = bonds;
    int first = 0, count = 0;
    bool has_ends = false;  // at the last tally
    Reduction<term_sums> sums;
    Reduction<all_sums> sums_with_ends;
  };

  std::array<int, bonded_classes + 1> first_term_{};
  std::deque<Section> sections_;
  int atom_types_ = 0;
  Buffer<BondedForm> forms_{"bonded coefficients"};
  Buffer<BondedSpec::EndPair> end_pairs_{"1-4 coefficients"};
  Buffer<BondedTerm> terms_{"bonded terms"};
  Buffer<int> start_{"bonded starts"};  // by the caller's index
  Buffer<Membership> memberships_{"bonded memberships"};
  // For each term, which images of its first, third and fourth atoms go with its second.
  Buffer<Vec3<int>> shifts_{"bonded images"};
  bool images_chosen_ = false;
  bool any_terms_ = false;                                // on any engine
  Buffer<double> term_forces_{"forces of bonded terms"};  // empty where the atoms evaluate
  std::map<int, Buffer<BondedTally>> by_atom_;            // by class
};

}  // namespace gale
