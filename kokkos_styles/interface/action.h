// An action is what a fix or a compute does to one atom, with the sums that it takes:
//
//   struct Example : Action {
//     static constexpr const char *label = "gale::example";  // of its kernel, and its own alone
//     static constexpr Columns writes = column::f;
//     static constexpr int sums = 3;
//     double strength;
//     GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const;
//   };
//
// It sets atom i's share of each sum. GALE_ACTION(Example), in a source in actions/, makes the
// kernel.
#pragma once

#include "interface/bonded.h"
#include "interface/columns.h"
#include "interface/region.h"

namespace gale {

constexpr int all_atoms = 1;  // the group bit that every atom has

// Names something that the device keeps for a caller between calls.
struct Key {
  const void *owner;
  int index = 0;

  Key(const void *owner, int index = 0) : owner(owner), index(index) {}
  bool operator<(const Key &other) const {
    return owner != other.owner ? owner < other.owner : index < other.index;
  }
};

// The atoms of a group that lie in a region.
struct Selection {
  int group_bit;
  RegionShape region;

  Selection(int group_bit, const RegionShape &region = {}) : group_bit(group_bit), region(region) {}
};

// The device's atoms, in the device's order.
struct AtomView : ColumnSet<Pointer> {
  const int *origin = nullptr;
  int owned = 0, guests = 0;  // partners come after both
  Triangular edges{};         // of the box
  // On steps with per-atom tallies; null for a class without terms.
  const BondedTally *bonded_tallies[tally_classes] = {};
  const double *factors = nullptr;  // that the last thermostat has found, by Regulation::Outcome
  const double *sums = nullptr;     // of the last action that feeds the next, over all atoms

  // The place of atom i in the caller's order, and in the per-atom arrays of an action.
  GALE_INLINE int host_index(int i) const {
    if (i >= owned) return i - guests;
    return origin != nullptr ? origin[i] : i;
  }
  GALE_INLINE Vec3d unwrapped(int i) const { return x[i] + edges * image_counts(image[i]); }
};

GALE_INLINE bool is_selected(const Selection &selection, const AtomView &atoms, int i) {
  return (selection.group_bit == all_atoms || (atoms.mask[i] & selection.group_bit) != 0) &&
         selection.region.holds(atoms.x, i);
}

struct Action {
  static constexpr Columns writes = 0;
  static constexpr int sums = 0;
  static constexpr bool maxima = false;  // whether the largest share counts, in place of the sum
  // Whether its sums stay on the device, for the regulation that comes next.
  static constexpr bool feeds_regulator = false;
  // The same for the action that comes next, so that the host need not wait between the two.
  static constexpr bool feeds_next = false;
  // If it reads any columns of partners, it acts on those atoms too, and takes no sums.
  static constexpr Columns of_partners = 0;
};

GALE_INLINE Vec3d vector_at(const double *first) { return {first[0], first[1], first[2]}; }

GALE_INLINE void put(double *share, const Vec3d &v) {
  share[0] = v.x;
  share[1] = v.y;
  share[2] = v.z;
}

}  // namespace gale
