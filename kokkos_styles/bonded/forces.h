// Bonded forces on a resident system, with no atomics.
//
// Where there are few torsions, each atom evaluates every term that it is part of and keeps its own
// force. That repeats some arithmetic, but takes one launch for all four classes. Otherwise each
// term is evaluated once, and the atoms then gather their forces in a fixed order.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "bonded/geometry.h"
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
  void note_positions(Workspace &work) override;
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

  template <class Real>
  struct Coefficients {
    Buffer<bonded::Form<Real>> forms{"bonded coefficients"};
    Buffer<BondedPiece<Real>> pieces{"bonded tables"};
    Buffer<EndPair<Real>> end_pairs{"1-4 coefficients"};

    void set(const BondedSpec &spec);
  };

  template <class Real, bonded::Repertoire repertoire>
  bonded::Geometry<Real, repertoire> geometry_of(Workspace &work, const Box &box) const;
  template <class Real, bonded::Repertoire repertoire>
  void evaluate(Workspace &work, const Box &box, bool behind_sweep);

  std::array<int, bonded_classes + 1> first_term_{};
  std::deque<Section> sections_;
  int atom_types_ = 0;
  std::tuple<Coefficients<float>, Coefficients<double>> coefficients_;
  bool all_common_ = true, has_ends_ = false;
  Buffer<BondedTerm> terms_{"bonded terms"};
  Buffer<int> start_{"bonded starts"};  // by the caller's index
  Buffer<Membership> memberships_{"bonded memberships"};
  // For each term, which images of its first, third and fourth atoms go with its second.
  Buffer<Vec3<int>> shifts_{"bonded images"};
  bool images_chosen_ = false;
  bool any_terms_ = false;  // on any engine
  // Empty where the atoms evaluate. In float, half of it is used.
  Buffer<double> term_forces_{"forces of bonded terms"};
  std::map<int, Buffer<BondedTally>> by_atom_;  // by class
};

}  // namespace gale
