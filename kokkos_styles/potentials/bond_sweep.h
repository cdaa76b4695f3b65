// The loop for potentials in which an atom's energy depends on all of its bonds at once:
//
//   struct Example {
//     using Real = ...;
//     static constexpr int notes = 0;  // numbers that it keeps for each bond
//     template <class Atom> void operator()(Atom &atom) const;
//   };
//
// The formula has the atom (BondedAtom) choose its bonds, and goes over them as often as it needs.
// It gives the derivatives of its terms. The sweep makes forces of those, and shares out energies
// and virials as stock does: in halves for a pair, and in thirds for an angle.
#pragma once

#include "core/lanes.h"
#include "potentials/pushes.h"
#include "potentials/sweep.h"

namespace gale {

template <class Real>
struct Bond {
  int slot;
  std::uint32_t site;
  int type, element;
  Vec3<Real> d;  // from the atom to the neighbor
  Real rsq, inverse_r, r;

  GALE_INLINE Real cosine_with(const Bond &other) const {
    return dot(d, other.d) * (inverse_r * other.inverse_r);
  }
};

// A term of two bonds. Its gradient at the first's end is `along` d + `across` times the other d.
template <class Real>
struct AngleTerm {
  Real energy, along, along_other, across;

  // From the derivatives by the two lengths and by the cosine.
  static GALE_INLINE AngleTerm from_slopes(const Bond<Real> &one, const Bond<Real> &other,
                                           Real cosine, Real energy, Real by_r, Real by_other_r,
                                           Real by_cosine) {
    const Real turn = -by_cosine * cosine;
    return {energy, mad(turn, one.inverse_r, by_r) * one.inverse_r,
            mad(turn, other.inverse_r, by_other_r) * other.inverse_r,
            by_cosine * (one.inverse_r * other.inverse_r)};
  }
};

// What some terms do to the neighbor at one bond's end.
template <class Real, bool tally>
struct BondLoad {
  using Tallies = Sums<Real, tally ? pushed_tallies : 0>;

  Vec3<Real> d, gradient{};
  Tallies pairs{}, angles{};

  GALE_INLINE void add_pair(Real energy, Real slope_over_r) { add_pair(energy, d * slope_over_r); }
  GALE_INLINE void add_pair([[maybe_unused]] Real energy, const Vec3<Real> &rise) {
    gradient += rise;
    if constexpr (tally) add_tallies(pairs, energy, d, rise);
  }

  // The other bond has to get the same term.
  GALE_INLINE void add_angle(const Bond<Real> &other, const AngleTerm<Real> &term) {
    const Vec3<Real> rise = mad(d, term.along, other.d * term.across);
    gradient += rise;
    if constexpr (tally) {
      add_tallies(angles, term.energy, d, rise);
      add_tallies(angles, 0, other.d, mad(other.d, term.along_other, d * term.across));
    }
  }

 private:
  static GALE_INLINE void add_tallies(Tallies &to, Real energy, const Vec3<Real> &d,
                                      const Vec3<Real> &rise) {
    const auto both_ways = [&](int a, int b) { return mad(d[a], rise[b], d[b] * rise[a]) / 2; };
    to[0] += energy;
    to.set(1, to.vector(1) - componentwise(d, rise));
    to.set(4, to.vector(4) - Vec3<Real>{both_ways(0, 1), both_ways(0, 2), both_ways(1, 2)});
  }
};

// A kernel's way to the elements, and to tables by them.
struct ElementMap {
  Span<const int> of_type;
  int count;

  GALE_INLINE int operator[](int type) const { return count == 1 ? 0 : of_type[type]; }
  GALE_INLINE int index(int earlier, int element) const { return earlier * count + element; }
};

namespace detail {

template <class Real>
struct BondSpace {
  ListedNeighbors neighbors;
  Span<const Site<Real>> sites;
  Span<const int> centers;
  Real quantum;
  ElementMap elements;
  Span<const int> ids;  // by atom, if the ends of a bond differ
  Span<std::uint32_t> bonds;
  Span<Real> notes;
  Pushes<Real> pushes;
};

template <class Real, bool tally>
struct BondSums {
  Sums<Real, 3> force;
  typename BondLoad<Real, tally>::Tallies whole, own;

  template <class Pick>
  GALE_INLINE void add(const BondSums &other, const Pick &pick) {
    force.add(other.force, pick);
    whole.add(other.whole, pick);
    own.add(other.own, pick);
  }
};

}  // namespace detail

// An atom, for each of the lanes that share its work. All of them make the same calls.
template <class Real, int notes, bool tally>
class BondedAtom {
 public:
  const Team team;
  int type, element;
  int count = 0;  // of its bonds
  detail::BondSums<Real, tally> sums;

  // A row's bonds have the room of its entries, so there always is enough.
  GALE_INLINE BondedAtom(const detail::BondSpace<Real> &space, int row, int lane)
      : team(row, lane, space.neighbors.layout.lane_bits),
        space_(space),
        row_(row),
        site_(space.centers[row]),
        me_(space.sites[site_]),
        stride_(warp_size >> space.neighbors.layout.lane_bits),
        first_(4 * space.neighbors.layout.block_of(space.neighbors.layout.strand(row, 0)).first +
               (row & (stride_ - 1))) {
    type = me_.type;
    element = space.elements[type];
  }

  GALE_INLINE int pair_with(const Bond<Real> &bond) const {
    return space_.elements.index(element, bond.element);
  }
  GALE_INLINE int angle_of(const Bond<Real> &one, const Bond<Real> &other) const {
    return space_.elements.index(pair_with(one), other.element);
  }

  // This lane's share of the listed neighbors. `light` is as for a pass.
  template <bool light = true, class Visit>
  GALE_INLINE void each_listed(const Visit &visit) const {
    for (int lane = team.lane; lane < space_.neighbors.layout.lanes(); lane += team.size) {
      space_.neighbors.template visit<light, false>(
          row_, lane, site_, space_.sites,
          [&](std::uint32_t site, int /*level*/, const Site<Real> &other) {
            if (site != site_) visit(bond_to(-1, site, other));
          });
    }
  }

  // Its bonds from now on are the neighbors for which `test(bond)` holds, in the list's order.
  template <class Test>
  GALE_INLINE void choose_bonds(const Test &test) {
    int slot = 0;
    GALE_NO_UNROLL
    for (int pass = team.size > 1 ? 0 : 1; pass < 2; ++pass) {
      slot = team.before(slot);
      each_listed([&](const Bond<Real> &bond) {
        if (!test(bond)) return;
        if (pass == 1) space_.bonds[place(slot)] = bond.site;
        ++slot;
      });
    }
    count = team.largest(slot);
    team.meet();
  }

  GALE_INLINE Bond<Real> bond(int slot) const {
    const std::uint32_t site = space_.bonds[place(slot)];
    return bond_to(slot, site, space_.sites[site]);
  }
  // Others may read it after the loop in which its bond's turn has written it.
  GALE_INLINE Real &note(int slot, int which = 0) const {
    return space_.notes[notes * place(slot) + which];
  }

  // The lanes take turns.
  template <class Visit>
  GALE_INLINE void each_bond(const Visit &visit) const {
    GALE_NO_UNROLL
    for (int slot = team.lane; slot < count; slot += team.size) visit(bond(slot));
    team.meet();
  }

  template <class Visit>
  GALE_INLINE void each_other(const Bond<Real> &one, const Visit &visit) const {
    GALE_NO_UNROLL
    for (int k = 0; k < count - 1; ++k) visit(bond(k < one.slot ? k : k + 1));
  }

  // The same as each_bond(), with `visit(bond, BondLoad &)`.
  template <class Visit>
  GALE_INLINE void load_each_bond(const Visit &visit) {
    each_bond([&](const Bond<Real> &bond) {
      BondLoad<Real, tally> load{bond.d};
      visit(bond, load);
      typename BondLoad<Real, tally>::Tallies given;
      bool any = load.gradient != Vec3<Real>{};
      if constexpr (tally) {
        GALE_UNROLL
        for (int k = 0; k < pushed_tallies; ++k) {
          given[k] = mad(load.angles[k], Real(1. / 3), load.pairs[k] / 2);
          sums.own[k] += mad(load.angles[k], Real(1. / 6), load.pairs[k] / 2);
          sums.whole[k] += mad(load.angles[k], Real(0.5), load.pairs[k]);
          any = any || given[k] != 0;
        }
      }
      sums.force.set(0, sums.force.vector(0) + load.gradient);
      if (any) space_.pushes.add(bond.site, -load.gradient, given);
    });
  }

  GALE_INLINE void add_own_energy([[maybe_unused]] Real energy) {
    if constexpr (tally) {
      sums.own[0] += team.lane == 0 ? energy : 0;
      sums.whole[0] += team.lane == 0 ? energy : 0;
    }
  }

  // This atom's part in a term that both ends of the bond have.
  GALE_INLINE Real share_of(const Bond<Real> &bond) const {
    if (!space_.ids) return Real(0.5);
    const int own = space_.ids[space_.pushes.images[site_].atom];
    const int other = space_.ids[space_.pushes.images[bond.site].atom];
    return own == other ? Real(0.5) : Real((own > other) == (((own ^ other) & 1) != 0) ? 1 : 0);
  }

 private:
  GALE_INLINE std::int64_t place(int slot) const { return first_ + slot * stride_; }

  GALE_INLINE Bond<Real> bond_to(int slot, std::uint32_t site, const Site<Real> &other) const {
    const Vec3<Real> d = other.minus(me_, space_.quantum);
    const Real rsq = dot(d, d);
    const Real inverse_r = inverse_sqrt(rsq);
    return {slot, site, other.type, space_.elements[other.type],
            d,    rsq,  inverse_r,  rsq * inverse_r};
  }

  const detail::BondSpace<Real> &space_;
  int row_;
  std::uint32_t site_;
  Site<Real> me_;
  int stride_;
  std::int64_t first_;
};

namespace detail {

template <class Formula, bool tally>
struct BondSweep {
  using Real = typename Formula::Real;
  using Partial = BondSums<Real, tally>;

  Formula formula;
  BondSpace<Real> space;
  Verdict verdict;

  GALE_INLINE bool is_needless(bool first_thread) const { return verdict.is_rebuild(first_thread); }

  GALE_INLINE Partial gather(int row, int lane) const {
    if (!Team::has(lane) || !space.neighbors.takes_part(row)) return {};
    BondedAtom<Real, Formula::notes, tally> atom(space, row, lane);
    formula(atom);
    return atom.sums;
  }

  template <class Share>
  GALE_INLINE void finish(int row, Partial &sum, [[maybe_unused]] Share &share) const {
    space.pushes.add(space.centers[row], sum.force.vector(0), sum.own);
    if constexpr (tally) {
      share[van_der_waals] += sum.whole[0];
      GALE_UNROLL
      for (int k = 0; k < 6; ++k) share[energy_kinds + k] += sum.whole[1 + k];
    }
  }
};

}  // namespace detail

// A potential with such a formula.
class BondPotential : public Potential {
 public:
  double reach() const override { return reach_; }
  bool is_pairwise() const override { return false; }

 protected:
  void set_elements(const Elements &elements, double reach) {
    elements_ = elements;
    of_type_.upload(elements.of_type);
    reach_ = reach;
  }
  ElementMap element_map() const { return {of_type_.view(), elements_.count}; }

  template <class Formula>
  void sweep_bonds(const char *label, Workspace &work, const Formula &formula) const {
    using Real = typename Formula::Real;
    const std::size_t room = 4 * work.neighbors.room;
    work.bonds.resize(room);
    work.bond_notes.resize((room * Formula::notes * sizeof(Real) + 7) / 8);
    const detail::BondSpace<Real> space{
        work.neighbors,
        work.sites.sites<Real>(),
        work.sites.centers().view(),
        static_cast<Real>(work.sites.quantum()),
        element_map(),
        elements_.ends_differ ? work.atoms.tag.view() : Span<const int>{},
        work.bonds.span(),
        {reinterpret_cast<Real *>(work.bond_notes.data()), room * Formula::notes},
        begin_pushes<Real>(work, elements_.energy_unit, reach_ > 0 ? reach_ : 1)};
    const Verdict verdict = work.verdict;
    const int atoms = work.atoms.owned;
    const int lane_bits = work.neighbors.layout.lane_bits;
    if (atoms > 0) work.verdict.for_host = {};
    if (work.request.tally) {
      launch_teams(label, atoms, lane_bits,
                   detail::BondSweep<Formula, true>{formula, space, verdict},
                   work.tally_of_this_pass(), detail::AroundGuests{work});
    } else {
      launch_teams(label, atoms, lane_bits,
                   detail::BondSweep<Formula, false>{formula, space, verdict}, Shares<0>{},
                   detail::AroundGuests{work});
    }
    collect_pushes(work, ExactSums<Real>::words);
  }

 private:
  Elements elements_;
  Buffer<int> of_type_{"types' elements"};
  double reach_ = 0;
};

}  // namespace gale
