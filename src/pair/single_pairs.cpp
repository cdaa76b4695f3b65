#include "pair/single_pairs.h"

#include <algorithm>

#include "atom.h"
#include "compute.h"
#include "fix.h"
#include "force.h"
#include "group.h"
#include "modify.h"
#include "stock/defined.h"
#include "stock/foreign_pair.h"
#include "stock/hybrid_view.h"
#include "stock/internals.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

bool may_be_scaled(LAMMPS *lmp, Pair &pair) {
  int dimensions = 0;
  auto *const *scale = static_cast<double **>(pair.extract("scale", dimensions));
  if (scale == nullptr || dimensions != 2) return false;
  bool scaled = !lmp->modify->get_fix_by_style("^adapt").empty();
  for (int i = 1; i <= lmp->atom->ntypes; ++i) {
    for (int j = i; j <= lmp->atom->ntypes; ++j)
      scaled = scaled || (pair.setflag[i][j] != 0 && scale[i][j] != 1);
  }
  return scaled;
}

}  // namespace

// Some stock styles give other values than in their forces, as a style of another plugin may.
bool agrees_on_single_pairs(LAMMPS *lmp, const PairParts::Part &part) {
  if (part.pair == nullptr || dynamic_cast<const ForeignPair *>(part.pair) != nullptr ||
      may_be_scaled(lmp, *part.pair))
    return false;
  for (const char *style : {"coul/dsf", "^lj/smooth/linear", "^lj/sf", "^lj/spica", "^lj/sdk"}) {
    if (lmp->force->pair_match(style, 0, 1) != nullptr) return false;
  }
  const PotentialSpec spec = part.device->spec().potential;
  return std::holds_alternative<CentralSpec>(spec) || std::holds_alternative<TabulatedSpec>(spec) ||
         std::holds_alternative<TableSpec>(spec);
}

bool is_plain_sum_on_device(LAMMPS *lmp) {
  const PairParts parts(lmp);
  return !parts.on_device.empty() &&
         parts.on_device.size() == HybridView::styles_of(parts.whole).size() &&
         !utils::strmatch(lmp->force->pair_style, "^hybrid/[sm]");
}

bool is_sum_of_single_pairs(LAMMPS *lmp, const PairParts &parts) {
  return is_plain_sum_on_device(lmp) && !parts.on_device.empty() &&
         std::all_of(parts.on_device.begin(), parts.on_device.end(),
                     [&](const auto &part) { return agrees_on_single_pairs(lmp, part); });
}

bool acts_between_groups(const Pair &style, const Compute &compute, LAMMPS *lmp) {
  if (&style == lmp->force->pair) return true;
  const Atom &atom = *lmp->atom;
  const int other_bit = lmp->group->bitmask[second_group_of(compute)];
  const int end = atom.ntypes + 1;
  std::vector<int> present(2 * std::size_t{1} * end);  // by group and type
  for (int i = 0; i < atom.nlocal; ++i) {
    if ((atom.mask[i] & compute.groupbit) != 0) present[atom.type[i]] = 1;
    if ((atom.mask[i] & other_bit) != 0) present[end + atom.type[i]] = 1;
  }
  MPI_Allreduce(MPI_IN_PLACE, present.data(), 2 * end, MPI_INT, MPI_MAX, lmp->world);
  const auto is_set = [&](int i, int j) {
    return style.setflag[std::min(i, j)][std::max(i, j)] != 0;
  };
  for (int i = 1; i <= atom.ntypes; ++i) {
    for (int j = 1; present[i] != 0 && j <= atom.ntypes; ++j) {
      const bool may_mix = is_set(i, i) && is_set(j, j);
      if (present[end + j] != 0 && (is_set(i, j) || may_mix)) return true;
    }
  }
  return false;
}

// A fix that adds atoms or changes their types has the lists rebuilt.
bool may_act_between_groups(const Pair &style, const Compute &compute, LAMMPS *lmp) {
  const auto fixes = fixes_of(*lmp->modify);
  const int *dynamic = lmp->group->dynamic;
  return dynamic[compute.igroup] != 0 || dynamic[second_group_of(compute)] != 0 ||
         std::any_of(fixes.begin(), fixes.end(),
                     [](const Fix *fix) { return fix->force_reneighbor != 0; }) ||
         acts_between_groups(style, compute, lmp);
}

}  // namespace gale
