#include "pair/single_pairs.h"

#include <algorithm>

#include "atom.h"
#include "force.h"
#include "modify.h"
#include "stock/foreign_pair.h"
#include "stock/hybrid_view.h"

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

bool is_sum_of_single_pairs(LAMMPS *lmp) {
  const PairParts parts(lmp);
  return is_plain_sum_on_device(lmp) &&
         std::all_of(parts.on_device.begin(), parts.on_device.end(),
                     [&](const auto &part) { return agrees_on_single_pairs(lmp, part); });
}

}  // namespace gale
