#include "stock/pair_lists.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "atom.h"
#include "base/scoped.h"
#include "compute.h"
#include "group.h"
#include "nbin.h"
#include "neigh_list.h"
#include "neigh_request.h"
#include "neighbor.h"
#include "npair.h"
#include "nstencil.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// An ID of its own also makes LAMMPS set the lists up anew when a style moves to or from the
// engine, and keeps lammps_find_pair_neighlist() from handing out an empty list.
constexpr int unread_id = 0x6a1e, seldom_id = unread_id + 1;

bool is_parked(const NeighList *list) { return list->id == unread_id && list->occasional != 0; }

void mark_with_sources(const Neighbor &neighbor, int index, std::vector<bool> &needed) {
  if (needed[index]) return;
  needed[index] = true;
  const NeighRequest &request = *neighbor.requests[index];
  if (request.copy != 0) mark_with_sources(neighbor, request.copylist, needed);
  if (request.halffull != 0) mark_with_sources(neighbor, request.halffulllist, needed);
  if (request.skip != 0) mark_with_sources(neighbor, request.skiplist, needed);
}

// Shows some rows of a per-atom array as the whole, until the end of the scope.
template <class T>
class Excerpt {
 public:
  Excerpt(T *&array, const std::vector<int> &places)
      : rows_(pick(array, places)), shown_(array, array != nullptr ? rows_.data() : nullptr) {}

 private:
  static std::vector<T> pick(const T *array, const std::vector<int> &places) {
    std::vector<T> rows;
    for (std::size_t k = 0; array != nullptr && k < places.size(); ++k) {
      rows.push_back(array[places[k]]);
    }
    return rows;
  }

  std::vector<T> rows_;
  Scoped<T *> shown_;
};

void search_among(LAMMPS *lmp, const std::vector<int> &members, const std::vector<int> &places) {
  Atom &atom = *lmp->atom;
  Neighbor &neighbor = *lmp->neighbor;
  const Excerpt x(atom.x, places);
  const Excerpt type(atom.type, places);
  const Excerpt tag(atom.tag, places);
  const Excerpt mask(atom.mask, places);
  const Excerpt molecule(atom.molecule, places);
  const Excerpt radius(atom.radius, places);
  const Excerpt molindex(atom.molindex, members);
  const Excerpt molatom(atom.molatom, members);
  const Excerpt nspecial(atom.nspecial, members);
  const Excerpt special(atom.special, members);
  const Scoped<int> owned(atom.nlocal, static_cast<int>(members.size()));
  const Scoped<int> no_positions_noted(neighbor.dist_check, 0);
  const Scoped<int> ago(neighbor.ago, 0);
  const Scoped<bigint> calls(neighbor.ncalls, 0);
  const Scoped<bigint> last_call(neighbor.lastcall, neighbor.lastcall);
  neighbor.build(0);
}

// From the indices of an excerpt to its `places`.
void renumber(NeighList &list, const std::vector<int> &places) {
  const int count = list.inum + (list.ghost != 0 ? list.gnum : 0);
  std::vector<std::pair<int *, int>> rows;
  rows.reserve(count);
  for (int k = 0; k < count; ++k) {
    rows.emplace_back(list.firstneigh[list.ilist[k]], list.numneigh[list.ilist[k]]);
  }
  for (int k = 0; k < count; ++k) {
    const auto [row, length] = rows[k];
    for (int *entry = row; entry != row + length; ++entry) {
      *entry = (*entry & ~NEIGHMASK) | places[*entry & NEIGHMASK];
    }
    const int i = list.ilist[k] = places[list.ilist[k]];
    list.firstneigh[i] = row;
    list.numneigh[i] = length;
  }
}

}  // namespace

void offer_to_park(LAMMPS *lmp, int first) {
  for (int k = first; k < lmp->neighbor->nrequest; ++k) lmp->neighbor->requests[k]->id = unread_id;
}

void offer_to_build_late(LAMMPS *lmp, const Compute &compute) {
  NeighRequest *request = lmp->neighbor->find_request(const_cast<Compute *>(&compute));
  if (request != nullptr && request->occasional != 0 && skin_is_watched(lmp))
    request->id = seldom_id;
}

void park_unshared_lists(LAMMPS *lmp, Pair &pair) {
  const Neighbor &neighbor = *lmp->neighbor;
  std::vector<bool> needed(neighbor.nrequest);
  for (int k = 0; k < neighbor.nrequest; ++k) {
    const int id = neighbor.requests[k]->id;
    if (id != unread_id && id != seldom_id) mark_with_sources(neighbor, k, needed);
  }
  for (int k = 0; k < neighbor.nrequest; ++k) {
    if (!needed[k]) neighbor.requests[k]->occasional = 1;
  }
  // Code that reads it unasked must fail, and not find it empty.
  if (pair.list != nullptr && !needed[pair.list->index]) pair.list = nullptr;
}

bool host_lists_are_read(LAMMPS *lmp) {
  const Neighbor &neighbor = *lmp->neighbor;
  return !std::all_of(neighbor.lists, neighbor.lists + neighbor.nlist, is_parked);
}

void build_without_unread_bins(LAMMPS *lmp) {
  Neighbor &neighbor = *lmp->neighbor;
  for (int k = 0; k < neighbor.nbin; ++k) neighbor.neigh_bin[k]->last_bin = -1;
  const Scoped<int> binnings(neighbor.nbin, host_lists_are_read(lmp) ? neighbor.nbin : 0);
  neighbor.build(1);
}

bool parked_lists_lack_bins(LAMMPS *lmp) {
  const Neighbor &neighbor = *lmp->neighbor;
  return neighbor.ago >= 0 && !host_lists_are_read(lmp) &&
         std::any_of(neighbor.neigh_bin, neighbor.neigh_bin + neighbor.nbin,
                     [&](const NBin *bins) { return bins->last_bin != neighbor.lastcall; });
}

void build_parked_lists(LAMMPS *lmp) {
  Neighbor &neighbor = *lmp->neighbor;
  if (neighbor.ago < 0) return;
  forget_stencils(lmp);
  for (int k = 0; k < neighbor.nlist; ++k) {
    if (is_parked(neighbor.lists[k])) neighbor.build_one(neighbor.lists[k]);
  }
}

void build_lists_among(LAMMPS *lmp, const std::vector<int> &members,
                       const std::vector<Pair *> &styles) {
  const Atom &atom = *lmp->atom;
  std::vector<int> places = members;
  for (int k = 0; k < atom.nghost; ++k) places.push_back(atom.nlocal + k);
  std::set<NeighList *> lists;  // with arrays of their own
  for (const Pair *style : styles) {
    NeighList *list = style->list;
    while (list->copy != 0 && list->trim == 0) list = list->listcopy;
    list->grow(atom.nlocal, atom.nlocal + atom.nghost);
    lists.insert(list);
  }
  search_among(lmp, members, places);
  for (NeighList *list : lists) renumber(*list, places);
}

// Widom and gcmc each exclude a group of their own, which is empty between their attempts.
bool excludes_pairs(LAMMPS *lmp) {
  const Neighbor &neighbor = *lmp->neighbor;
  if (neighbor.nex_type + neighbor.nex_mol > 0) return true;
  return std::any_of(neighbor.ex1_group, neighbor.ex1_group + neighbor.nex_group, [&](int group) {
    const char *name = lmp->group->names[group];
    return name == nullptr || !utils::strmatch(name, "^Fix[A-Za-z]*:.*_exclusion_group:");
  });
}

bool skin_is_watched(LAMMPS *lmp) {
  const Neighbor &neighbor = *lmp->neighbor;
  return neighbor.dist_check != 0 && neighbor.every == 1 && neighbor.delay <= 1 &&
         neighbor.build_once == 0;
}

Reach reach_of_list(LAMMPS *lmp, const Pair &style) {
  const Neighbor &neighbor = *lmp->neighbor;
  const NeighList *list = nullptr;
  for (int k = 0; k < neighbor.nlist && list == nullptr; ++k) {
    if (neighbor.lists[k]->requestor == &style) list = neighbor.lists[k];
  }
  Reach reach;
  while (list != nullptr) {
    reach.common = neighbor.neigh_pair[list->index]->cutoff_custom;
    if (list->trim != 0 && reach.common > 0) reach.trimmed = std::min(reach.trimmed, reach.common);
    list = list->listcopy != nullptr   ? list->listcopy
           : list->listskip != nullptr ? list->listskip
                                       : list->listfull;
  }
  return reach;
}

void forget_stencils(LAMMPS *lmp) {
  const Neighbor &neighbor = *lmp->neighbor;
  for (int k = 0; k < neighbor.nstencil; ++k) neighbor.neigh_stencil[k]->last_stencil = -1;
}

std::optional<Listing> last_listing(LAMMPS *lmp, Box present) {
  const Neighbor &neighbor = *lmp->neighbor;
  if (neighbor.xhold == nullptr || lmp->atom->nlocal > neighbor.maxhold) return {};
  const auto vector = [](const double *v) { return Vec3d{v[0], v[1], v[2]}; };
  Listing listing{{}, present};
  for (int i = 0; i < lmp->atom->nlocal; ++i) {
    const Vec3d moved = vector(lmp->atom->x[i]) - listing.x.emplace_back(vector(neighbor.xhold[i]));
    if (!(dot(moved, moved) <= neighbor.skin * neighbor.skin)) return {};
    listing.outdated = listing.outdated || dot(moved, moved) > 0;
  }
  if (neighbor.boxcheck == 0) return listing;
  Box &box = listing.box;
  box.lo = vector(box.triclinic ? neighbor.corners_hold[0] : neighbor.boxlo_hold);
  box.hi = vector(neighbor.boxhi_hold);
  if (!box.triclinic) return listing;
  const auto edge = [&](int corner) { return vector(neighbor.corners_hold[corner]) - box.lo; };
  box.edges = {edge(1).x, edge(2).y, edge(4).z, edge(4).y, edge(4).x, edge(2).x};
  box.hi = box.lo + Vec3d{box.edges.xx, box.edges.yy, box.edges.zz};
  return listing;
}

}  // namespace gale
