// Connected components, by union and find without locks: Jaiganesh and Burtscher, HPDC 2018. The
// trees depend on the threads' timing, but the least ID in each does not.

#include "actions/neighborhood.h"
#include "formulas/actions/structure.h"

namespace gale {
namespace {

// An atom's parent never has a higher index, and only a root's is changed atomically.
struct Forest {
  Span<int> parents;

  GALE_INLINE int root_of(int atom) const {
    for (int up = parent(atom); up != atom; up = parent(atom)) {
      const int further = parent(up);
      if (further != up) parent(atom) = further;
      atom = further;
    }
    return atom;
  }

  GALE_INLINE void join(int a, int b) const {
    for (a = root_of(a), b = root_of(b); a != b;) {
      const int low = smaller(a, b);
      const int high = larger(a, b);
      const int found = Kokkos::atomic_compare_exchange(&parents[high], high, low);
      if (found == high) return;
      a = root_of(found);
      b = root_of(low);
    }
  }

 private:
  GALE_INLINE volatile int &parent(int atom) const { return parents[atom]; }
};

struct PlantAtoms {
  Forest forest;
  Span<const int> tag;
  Span<int> ids, least;

  GALE_INLINE void operator()(int atom) const {
    forest.parents[atom] = atom;
    least[atom] = ids[atom] = tag[atom];
  }
};

struct JoinNeighbors {
  Forest forest;
  Neighborhoods all;
  Span<const int> mask;
  int group_bit, owned;
  double reach_sq;

  GALE_INLINE void operator()(int atom) const {
    if ((mask[atom] & group_bit) == 0) return;
    AroundAtom{all, atom, reach_sq}([&](const Nearby &other) {
      const bool is_its_turn = other.atom < atom || other.atom >= owned;
      if (is_its_turn && (mask[other.atom] & group_bit) != 0) forest.join(atom, other.atom);
    });
  }
};

struct LowerRoots {
  Forest forest;
  Span<const int> ids;
  Span<int> least;

  GALE_INLINE void operator()(int atom) const {
    int &of_root = least[forest.root_of(atom)];
    if (ids[atom] < of_root) Kokkos::atomic_fetch_min(&of_root, ids[atom]);
  }
};

struct NameClusters {
  Forest forest;
  Span<const int> least, mask;
  Span<int> ids, changed;  // the last is empty for an engine that is alone
  double *results;
  int group_bit;

  GALE_INLINE void operator()(int atom) const {
    const int id = least[forest.root_of(atom)];
    if (changed && id != ids[atom]) raise_flag(changed[0]);
    ids[atom] = id;
    results[atom] = (mask[atom] & group_bit) != 0 ? id : 0;
  }
};

class JoiningRunner : public Runner {
 public:
  Columns writes() const override { return 0; }
  std::vector<double> sums() override { return {}; }

  void run(const void *action, const Selection &selection, const AtomView &view,
           Workspace &work) override {
    const auto &rule = *static_cast<const JoinClusters *>(action);
    const Particles &atoms = work.atoms;
    work.held.resize(0);
    work.evaluated_in = view.edges;
    for (Buffer<int> *buffer : {&parents_, &ids_, &least_}) buffer->resize(atoms.total);
    const Forest forest{parents_.span()};
    launch("gale::plant_atoms", atoms.total,
           PlantAtoms{forest, atoms.tag.view(), ids_.span(), least_.span()});
    launch(JoinClusters::label, atoms.owned,
           JoinNeighbors{forest, Neighborhoods::of(view, work), atoms.mask.view(),
                         selection.group_bit, atoms.owned, rule.reach_sq});
    const bool alone = work.peers.alone();
    for (;;) {
      launch("gale::lower_roots", atoms.total, LowerRoots{forest, ids_.view(), least_.span()});
      launch(
          "gale::name_clusters", atoms.owned,
          NameClusters{forest, least_.view(), atoms.mask.view(), ids_.span(),
                       alone ? Span<int>{} : changed_.span(), rule.results, selection.group_bit});
      if (alone) return;
      runtime::wait();
      if (!work.peers.any(changed_.take())) return;
      work.guests.complete_guests(ids_);
    }
  }

 private:
  Buffer<int> parents_{"trees of clusters"}, ids_{"clusters' IDs"}, least_{"clusters' IDs"};
  Flag changed_;
};

}  // namespace

GALE_RUNNER(JoinClusters, JoiningRunner);

}  // namespace gale
