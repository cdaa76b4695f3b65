#include "neighbors/trios.h"

#include <algorithm>
#include <numeric>

namespace gale {
namespace {

// A trio's row takes about as long as the rows of two atoms.
bool trios_pay(std::int64_t trios, std::int64_t atoms) { return 2 * trios <= atoms; }

// The bonds among the owned atoms, which it numbers by ascending ID.
class BondGraph {
 public:
  BondGraph(const Atoms &atoms, const Specials &specials)
      : tag_(atoms.tag), specials_(specials), atom_(atoms.owned) {
    std::iota(atom_.begin(), atom_.end(), 0);
    std::sort(atom_.begin(), atom_.end(), [&](int a, int b) { return tag_[a] < tag_[b]; });
  }

  int size() const { return static_cast<int>(atom_.size()); }
  int atom(int node) const { return atom_[node]; }

  // Ascending.
  void find_bonded(int node, std::vector<int> &found) const {
    found.clear();
    for (int k = specials_.start[atom(node)]; k < specials_.start[atom(node) + 1]; ++k) {
      const Specials::Partner partner = specials_.partners[k];
      if (partner.level != 1) continue;
      const int far = std::abs(partner.tag - tag_[atom(node)]);  // in nodes, at most
      const auto end = atom_.begin() + node + std::min(far + 1, size() - node);
      const auto at = std::lower_bound(atom_.begin() + std::max(node - far, 0), end, partner.tag,
                                       [&](int other, int tag) { return tag_[other] < tag; });
      if (at != end && tag_[*at] == partner.tag)
        found.push_back(static_cast<int>(at - atom_.begin()));
    }
    std::sort(found.begin(), found.end());
  }

 private:
  const int *tag_;
  const Specials &specials_;
  std::vector<int> atom_;
};

// Spans a molecule with a tree, and works from its leaves. Each atom makes trios of what its
// branches have left over and of itself, and leaves the rest to its parent.
class MateFinder {
 public:
  explicit MateFinder(const BondGraph &graph) : graph_(graph), bonds_(graph.size(), -1) {
    mates.resize(graph.size());
    for (int root = 0; root < graph.size(); ++root) {
      if (bonds_[root] < 0) pack(root);
    }
  }

  std::vector<Trio> mates;
  int trios = 0;

 private:
  struct Branch {
    int node, parent;
    Trio pool;  // of nodes
  };

  void pack(int root) {
    tree_.assign(1, {root, 0, {}});
    bonds_[root] = 0;
    for (int k = 0; k < static_cast<int>(tree_.size()); ++k) {
      graph_.find_bonded(tree_[k].node, bonded_);
      bonds_[tree_[k].node] = static_cast<int>(bonded_.size());
      for (const int other : bonded_) {
        if (bonds_[other] >= 0) continue;
        bonds_[other] = 0;
        tree_.push_back({other, k, {}});
      }
    }
    for (auto branch = tree_.rbegin(); branch != tree_.rend(); ++branch) {
      add(branch->node, branch->pool);
      if (branch->node == root) return close(branch->pool);
      for (int k = 0; k < branch->pool.size; ++k) {
        add(branch->pool.atom[k], tree_[branch->parent].pool);
      }
    }
  }

  void add(int node, Trio &pool) {
    pool.atom[pool.size++] = node;
    if (pool.size == Trio::most) close(pool);
  }

  // The atom with the most bonds comes first: it is seldom a hydrogen. Of equals it is the second,
  // which in a chain lies between the others.
  void close(Trio &pool) {
    Trio trio = std::exchange(pool, {});
    if (trio.size == 0) return;
    if (trio.size == Trio::most) std::swap(trio.atom[0], trio.atom[1]);
    const auto fewer_bonds = [&](int a, int b) { return bonds_[a] < bonds_[b]; };
    std::iter_swap(trio.atom, std::max_element(trio.atom, trio.atom + trio.size, fewer_bonds));
    for (int k = 0; k < trio.size; ++k) trio.atom[k] = graph_.atom(trio.atom[k]);
    for (int k = 0; k < trio.size; ++k) mates[trio.atom[k]] = trio;
    ++trios;
  }

  const BondGraph &graph_;
  std::vector<int> bonds_;  // by node; -1 until it is reached
  std::vector<int> bonded_;
  std::vector<Branch> tree_;
};

}  // namespace

struct Parting {
  Span<const Trio> mates;
  Span<const int> origin, place;
  Span<const Vec3d> x;
  double spread_sq;
  int atoms;

  // The trio that begins with this atom, which is empty if the atom follows a mate.
  GALE_INLINE Trio led_by(int atom) const {
    const Trio all = mates[origin[atom]];
    const int a = place[all.atom[0]];
    const int b = all.size > 1 ? place[all.atom[1]] : -1;
    const int c = all.size > 2 ? place[all.atom[2]] : -1;
    const auto follows = [&](int mate, int leader) {
      return mate >= 0 && dot(x[mate] - x[leader], x[mate] - x[leader]) < spread_sq;
    };
    const int b_follows = follows(b, a) ? a : b;
    const int c_follows = follows(c, a) ? a : b_follows == b && follows(c, b) ? b : c;
    if ((atom == b && b_follows != b) || (atom == c && c_follows != c)) return {};
    const bool with_b = atom != b && b_follows == atom;
    const bool with_c = atom != c && c_follows == atom;
    const int last = with_c ? c : atom;
    return {{atom, with_b ? b : last, with_b ? last : atom},
            1 + (with_b ? 1 : 0) + (with_c ? 1 : 0)};
  }
};

namespace {

struct MarkFirsts {
  Parting parting;
  Span<Count> is_first;

  GALE_INLINE void operator()(int atom) const {
    is_first[atom] = atom < parting.atoms && parting.led_by(atom).size > 0 ? 1 : 0;
  }
};

struct WriteTrios {
  Parting parting;
  Span<const Count> before;
  Span<Trio> trios;
  Count room;
  Span<int> unfit;

  GALE_INLINE void operator()(int k) const {
    const Count all = before[parting.atoms];
    const auto place = static_cast<Count>(k);
    if (all > room) return raise_flag(unfit[0]);
    if (place >= all && place < room) trios[k] = {};
    if (before[k + 1] > before[k]) trios[static_cast<int>(before[k])] = parting.led_by(k);
  }
};

}  // namespace

void Trios::choose(const Atoms &atoms, const Specials &specials) {
  give_up();
  if (specials.partners.empty()) return;
  const BondGraph graph(atoms, specials);
  const MateFinder found(graph);
  if (trios_pay(found.trios, atoms.owned)) mates_.upload(found.mates);
}

void Trios::give_up() {
  mates_.resize(0);
  trios_.resize(0);
}

Parting Trios::count(Particles &atoms, double spread) {
  const Parting parting{mates_.view(),  atoms.origin.view(), atoms.places(),
                        atoms.x.view(), spread * spread,     atoms.owned};
  firsts_.values().resize(atoms.owned + 1);
  firsts_.make_room(atoms.owned + 1);
  launch("gale::count_trios", atoms.owned + 1, MarkFirsts{parting, firsts_.values().span()});
  firsts_.accumulate();
  return parting;
}

void Trios::write(const Parting &parting, Span<int> unfit) {
  launch("gale::form_trios", parting.atoms,
         WriteTrios{parting, firsts_.sums().view(), trios_.span(), trios_.size(), unfit});
}

bool Trios::form(Particles &atoms, double spread) {
  const Parting parting = count(atoms, spread);
  Count all = 0;
  runtime::copy(&all, firsts_.sums().data() + atoms.owned, sizeof all);
  runtime::wait();
  const int trios = static_cast<int>(all);
  if (!trios_pay(trios, atoms.owned)) return false;
  // The room changes seldom, so that the kernels over all trios can be replayed.
  const int extra = 16 + trios / 64;
  if (trios + extra > room()) trios_.resize(std::min(trios + 2 * extra, atoms.owned));
  write(parting, {});
  return true;
}

void Trios::form_again(Particles &atoms, double spread, Span<int> unfit) {
  write(count(atoms, spread), unfit);
}

}  // namespace gale
