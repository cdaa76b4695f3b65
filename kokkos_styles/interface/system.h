// The box, the atoms and the rules of a neighbor list, as the engine is told them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "interface/columns.h"

namespace gale {

// A list entry keeps two of its 32 bits for the special-bond level.
constexpr int max_atoms_with_ghosts = (1 << 30) - 1;
// Coefficients are tabulated for each pair of types.
constexpr int max_types = 4096;
// Building a list of rows this long already takes seconds.
constexpr int max_neighbors = 1 << 18;
// Periodic images of an atom on either side of the box, along each axis.
constexpr int max_images = 500;

struct Box {
  Vec3d lo, hi;
  Triangular edges;
  Vec3<bool> periodic;
  Vec3<bool> fixed_lo, fixed_hi;  // the faces through which atoms are lost
  bool triclinic;
  bool flat;  // in two dimensions z has no images, but atoms still wrap around it

  // The distances between opposite faces.
  Vec3d heights() const {
    const Triangular m = edges.inverse();
    return {1 / std::hypot(m.xx, m.xy, m.xz), 1 / std::hypot(m.yy, m.yz), edges.zz};
  }
  double least_height() const {
    const Vec3d all = heights();
    return std::min({all.x, all.y, all.z});
  }
};

// What a periodic face does to the velocity of an atom that crosses it, in a streaming box.
struct Streaming {
  Triangular rate{};
  int group_bit = 0;
};

// The 1-2, 1-3 and 1-4 partners of each owned atom.
struct Specials {
  struct Partner {
    int tag;
    int level;  // 1 to 3
  };
  std::vector<int> start;  // one more than the owned atoms; empty if there are no bonds
  std::vector<Partner> partners;
};

struct ListRules {
  enum class Special : std::uint8_t { drop, plain, mark };

  // One `neigh_modify exclude` of a group or molecule kind. The last kind leaves only the second
  // group's atoms in the rows of the first's, and so a list that is not symmetric.
  struct Exclusion {
    enum Kind : std::uint8_t { groups, same_molecule, other_molecules, unless_from_to } kind;
    int first_bit, second_bit;
  };

  int types = 0;
  std::vector<double> cutoff;  // with the skin, by pair_index(); 0 where a pair is not listed
  std::vector<char> has_type;  // by type: whether the potential acts on it at all
  std::array<Special, 4> special{Special::plain, Special::plain, Special::plain, Special::plain};
  std::vector<Exclusion> exclusions;
  int include_bit = 0;     // if set, atoms outside this group take no part
  bool all_pairs = false;  // no list and no cutoff: each owned atom meets every atom
  // The pairs within this of the longest cutoff come last in their rows. Few of them come to act
  // before the next rebuild, so whole warps pass over them.
  double outer_shell = 0;
  // In a resident system, bonded atoms may share their rows. That is for styles that sweep them so.
  bool in_trios = false;
  // Of each sub-style of a resident hybrid. The rules above list the pairs of them all.
  std::vector<ListRules> parts;

  double longest_cutoff() const { return *std::max_element(cutoff.begin(), cutoff.end()); }
  // A list with an outer shell has no need of pruning.
  double prunable_reach() const { return outer_shell > 0 ? 0 : longest_cutoff(); }

  // Whether this list serves a sub-style as well as one of its own: it has the same pairs of types,
  // and not many more pairs. At 0.85 of the cutoff, a list has 0.61 of them.
  bool serves(const ListRules &part) const {
    const auto near_enough = [](double listed, double needed) { return needed >= 0.85 * listed; };
    return has_type == part.has_type &&
           std::equal(special.begin() + 1, special.end(), part.special.begin() + 1) &&
           std::equal(cutoff.begin(), cutoff.end(), part.cutoff.begin(), near_enough);
  }
};

// The place of a pair of types in a table of table_size() entries.
GALE_INLINE int pair_index(int types, int i, int j) { return i * (types + 1) + j; }
inline int table_size(int types) { return (types + 1) * (types + 1); }

}  // namespace gale
