// How an action on an atom's neighbors becomes a kernel.
#pragma once

#include "actions/runner.h"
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
    work.guests.send_positions(/*exactly=*/true);
    work.guests.await();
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

struct AroundAtom {
  const Neighborhoods &all;
  int atom;
  double reach_sq;

  template <class Meet>
  GALE_INLINE void operator()(const Meet &meet) const {
    for (int lane = 0; lane < all.list.layout.lanes(); ++lane) {
      all.along_strand(atom, lane, [&](const Nearby &other, int /*level*/) {
        if (other.r_sq < reach_sq) meet(other);
      });
    }
  }
};

template <class A>
struct WithNeighbors : A {
  Neighborhoods all;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    A::operator()(atoms, i, AroundAtom{all, i, A::reach_sq}, share);
  }
};

template <class A>
class NeighborRunner : public AtomRunner<WithNeighbors<A>> {
 public:
  void run(const void *action, const Selection &selection, const AtomView &atoms,
           Workspace &work) override {
    const WithNeighbors<A> whole{*static_cast<const A *>(action), Neighborhoods::of(atoms, work)};
    runtime::zero(whole.results, sizeof(double) * whole.columns * atoms.owned);
    AtomRunner<WithNeighbors<A>>::run(&whole, selection, atoms, work);
  }
};

#define GALE_NEIGHBOR_ACTION(A) GALE_RUNNER(A, NeighborRunner<A>)

}  // namespace gale
