#include "compute/neighbor_twin.h"

#include "domain.h"
#include "fix_deform.h"
#include "modify.h"
#include "neighbor.h"
#include "plan/needs.h"
#include "resident/pair_parts.h"
#include "stock/defined.h"
#include "stock/pair_lists.h"

using namespace LAMMPS_NS;

namespace gale {

std::string obstacle_to_neighbors(LAMMPS *lmp, double cutoff, int nearest) {
  if (nearest > most_nearest) return fmt::format("with more than {} neighbors", most_nearest);
  const std::optional<ListRules> rules = rules_of_whole_list(lmp);
  if (!rules) return "with a neighbor list of the host";
  if (rules->all_pairs) return "with a pair style that has no neighbor list";
  if (rules->include_bit != 0) return "with neigh_modify include";
  double complete = HUGE_VAL;
  for (int i = 1; i <= rules->types; ++i) {
    for (int j = 1; j <= rules->types; ++j)
      complete = std::min(complete, rules->cutoff[pair_index(rules->types, i, j)]);
  }
  complete -= lmp->neighbor->skin;
  if (cutoff > complete * (1 + 1e-12)) return "with a cutoff beyond that of some pair of types";
  // Stock makes a compute's list when it is needed, and so finds pairs that an old one lacks.
  const bool may_lack_pairs = nearest == 0 && !skin_is_watched(lmp) && cutoff > 0.8 * complete;
  return may_lack_pairs ? "with so long a cutoff, and lists that are not checked at every step"
                        : "";
}

// A new list has all pairs out to their cutoff and the skin, as stock's has.
std::optional<ListRules> own_list_for_nearest(LAMMPS *lmp, double cutoff, int nearest) {
  if (nearest == 0 || nearest > most_nearest || obstacle_to_neighbors(lmp, cutoff, nearest).empty())
    return {};
  std::optional<ListRules> rules = rules_of_whole_list(lmp);
  if (!rules || rules->all_pairs || rules->include_bit != 0 ||
      !obstacle_in_ghosts(lmp, /*in_present_box=*/true).empty())
    return {};
  for (const double reach : rules->cutoff) {
    if (reach > 0 && reach < cutoff) return {};
  }
  rules->parts.clear();
  rules->in_trios = false;
  return rules;
}

std::string obstacle_to_nearest(LAMMPS *lmp, double cutoff, int nearest) {
  return own_list_for_nearest(lmp, cutoff, nearest) ? ""
                                                    : obstacle_to_neighbors(lmp, cutoff, nearest);
}

std::string obstacle_in_ghosts(LAMMPS *lmp, bool in_present_box) {
  for (Fix *fix : fixes_of(*lmp->modify)) {
    if (in_present_box && moves_atoms_last(*fix)) return "with " + title_of(*fix);
    if (fix->box_change == 0 || (lmp->modify->get_fix_mask(fix) & FixConst::END_OF_STEP) == 0)
      continue;
    const auto *strain = dynamic_cast<const FixDeform *>(fix);
    if (in_present_box || strain == nullptr || strain->remapflag == Domain::X_REMAP)
      return "with " + title_of(*fix);
  }
  return {};
}

}  // namespace gale
