// How an action on an atom's neighbors becomes a kernel.
#pragma once

#include "actions/runner.h"
#include "actions/second_list.h"
#include "formulas/neighborhood.h"

namespace gale {

// The rows of the pair style's list. Distances come from the atoms, in double in either precision.
struct Neighborhoods {
  ListedNeighbors list;
  Span<const SiteSource> sources;
  Span<const int> centers;
  Span<const Vec3d> x;
  Positions images;

  // As stock's ghosts do, images lie where the last forces found them.
  static Neighborhoods of(const AtomView &view, Workspace &work) {
    work.guests.renew_positions();
    return as_they_are(view, work);
  }
  static Neighborhoods as_they_are(const AtomView &view, const Workspace &work) {
    const bool held = !work.moved && work.held.size() > 0;
    return {work.list.store().view(),
            work.sites.images().view(),
            work.sites.centers().view(),
            work.atoms.x.view(),
            {held ? work.held.view() : work.atoms.x.view(),
             work.moved ? view.edges : work.evaluated_in}};
  }

  // In the run's own list, each atom has the row of its index.
  GALE_INLINE int atom_of(int row) const { return sources[centers[row]].atom; }

  // Calls `meet(Nearby, special-bond level)` for one lane's share of a row.
  template <class Meet>
  GALE_INLINE void along_strand(int row, int lane, const Meet &meet) const {
    const auto own = static_cast<std::uint32_t>(centers[row]);
    const Vec3d center = x[atom_of(row)];
    list.visit<false>(row, lane, own, sources,
                      [&](std::uint32_t site, int level, const SiteSource &other) {
                        if (site == own) return;
                        const Vec3d at = other.shift == 0 ? x[other.atom] : images(other);
                        meet(Nearby{{at, distance_sq(center, at)}, other.atom}, level);
                      });
  }
};

// The run's list, or with rules a second one.
class EitherList {
 public:
  Neighborhoods choose(const AtomView &view, Workspace &run, const ListRules *rules,
                       const Box *box) {
    chosen_ = &run;
    if (rules == nullptr) return Neighborhoods::of(view, run);
    if (!second_) second_.emplace(run.peers);
    chosen_ = &second_->build(run, *box, *rules);
    return Neighborhoods::as_they_are(view, *chosen_);
  }
  const Particles &atoms() const { return chosen_->atoms; }  // that the last one names

 private:
  std::optional<SecondList> second_;
  const Workspace *chosen_ = nullptr;
};

struct AroundAtom {
  const Neighborhoods &all;
  int row;
  double reach_sq;
  Vec3d shift{};  // from the list's copy of the atom to the atom

  template <class Meet>
  GALE_INLINE void operator()(const Meet &meet) const {
    for (int lane = 0; lane < all.list.layout.lanes(); ++lane) {
      all.along_strand(row, lane, [&](const Nearby &other, int /*level*/) {
        if (other.r_sq < reach_sq) meet(Nearby{{other.x + shift, other.r_sq}, other.atom});
      });
    }
  }
};

template <class A>
struct WithNeighbors : A {
  Neighborhoods all;
  Span<const int> row_of;  // empty for the run's own list

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d shift = row_of ? atoms.x[i] - all.x[i] : Vec3d{};
    A::operator()(atoms, i, AroundAtom{all, row_of ? row_of[i] : i, A::reach_sq, shift}, share);
  }
};

struct FindRows {
  Neighborhoods all;
  Span<int> row_of;
  GALE_INLINE void operator()(int row) const { row_of[all.atom_of(row)] = row; }
};

template <class A>
class NeighborRunner : public AtomRunner<WithNeighbors<A>> {
 public:
  void run(const void *action, const Selection &selection, const AtomView &atoms,
           Workspace &work) override {
    const A &given = *static_cast<const A *>(action);
    const Neighborhoods all = lists_.choose(atoms, work, given.own_list, given.box);
    row_of_.resize(given.own_list != nullptr ? atoms.owned : 0);
    launch("gale::find_rows", static_cast<int>(row_of_.size()), FindRows{all, row_of_.span()});
    const WithNeighbors<A> whole{given, all, row_of_.view()};
    runtime::zero(whole.results, sizeof(double) * whole.columns * atoms.owned);
    AtomRunner<WithNeighbors<A>>::run(&whole, selection, atoms, work);
  }

 private:
  EitherList lists_;
  Buffer<int> row_of_{"atoms' rows"};
};

#define GALE_NEIGHBOR_ACTION(A) GALE_RUNNER(A, NeighborRunner<A>)

}  // namespace gale
