// The host's neighbor list of a pair style whose work GALE's engine does.
//
// In stock LAMMPS other styles copy that list, so it is requested as ever, and they get stock's
// pairs. If none does, it is parked: made occasional, and so never built.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "interface/system.h"
#include "lammps.h"
#include "pair.h"

namespace gale {

// Marks the requests from `first` on as ones that their pair style will not read.
void offer_to_park(LAMMPS_NS::LAMMPS *lmp, int first);
// For a compute that reads only pairs within their cutoffs, and seldom on the host. If its list
// comes from the pair style's, that is then built when it is read, and not at every set-up.
void offer_to_build_late(LAMMPS_NS::LAMMPS *lmp, const LAMMPS_NS::Compute &compute);
// Call from Pair::init_list, when all requests are in and no list has taken its settings yet.
void park_unshared_lists(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::Pair &pair);

// Whether any list is not parked.
bool host_lists_are_read(LAMMPS_NS::LAMMPS *lmp);
// Neighbor::build, but with no bins if all lists are parked.
void build_without_unread_bins(LAMMPS_NS::LAMMPS *lmp);
// Whether all lists are parked, and the last rebuild has left no bins to build them from.
bool parked_lists_lack_bins(LAMMPS_NS::LAMMPS *lmp);
// For a command that only counts the pairs. They must have their bins.
void build_parked_lists(LAMMPS_NS::LAMMPS *lmp);

// Builds the styles' lists as if there were no owned atoms but `members`, which ascend. The ghosts
// must all be theirs. Any other list is of no use afterwards.
void build_lists_among(LAMMPS_NS::LAMMPS *lmp, const std::vector<int> &members,
                       const std::vector<LAMMPS_NS::Pair *> &styles);

// Whether `neigh_modify exclude` takes any pair out of the lists.
bool excludes_pairs(LAMMPS_NS::LAMMPS *lmp);

// Whether the lists are rebuilt as soon as any atom has moved half the skin. If not, a pair may
// come within a short cutoff from anywhere in a list.
bool skin_is_watched(LAMMPS_NS::LAMMPS *lmp);

// How far LAMMPS's list for a sub-style reaches, with the skin.
struct Reach {
  double common = 0;          // for all types; 0 if it goes by the hybrid's cutoff of each pair
  double trimmed = HUGE_VAL;  // at most
};
Reach reach_of_list(LAMMPS_NS::LAMMPS *lmp, const LAMMPS_NS::Pair &style);

// LAMMPS keeps an occasional list's stencil if it was made on the present step, even for other
// bins.
void forget_stencils(LAMMPS_NS::LAMMPS *lmp);

struct Listing {
  std::vector<Vec3d> x;
  Box box;
  bool outdated = false;  // whether any atom has moved since
};
// The atoms and the box as LAMMPS last listed them with `check yes`. Nothing, if some atom is not
// within the skin of that place.
std::optional<Listing> last_listing(LAMMPS_NS::LAMMPS *lmp, Box present);

}  // namespace gale
