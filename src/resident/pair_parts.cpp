#include "resident/pair_parts.h"

#include <algorithm>
#include <set>
#include <typeinfo>

#include "comm.h"
#include "force.h"
#include "pair_zero.h"
#include "stock/hybrid_view.h"
#include "stock/pair_lists.h"
#include "team/team.h"

using namespace LAMMPS_NS;

namespace gale {

namespace {

DevicePair *stand_in_for_no_pair(LAMMPS *lmp) {
  DevicePair *stand_in = instance_of(lmp).no_pair.get();
  const bool serves =
      gives_no_forces(lmp->force->pair) && stand_in != nullptr && stand_in->on_engine();
  return serves ? stand_in : nullptr;
}

}  // namespace

bool gives_no_forces(const Pair *pair) {
  return pair == nullptr || typeid(*pair) == typeid(PairZero);
}

PairParts::PairParts(LAMMPS *lmp)
    : whole(lmp->force->pair), hybrid(dynamic_cast<PairHybrid *>(whole)) {
  if (DevicePair *stand_in = stand_in_for_no_pair(lmp)) {
    on_device.push_back({0, whole, stand_in});
    return;
  }
  int index = 0;
  for (Pair *pair : HybridView::styles_of(whole)) {
    const Part part{index++, pair, device_pair_of(pair)};
    if (hybrid != nullptr && (pair->compute_flag == 0 || gives_no_forces(pair))) continue;
    (part.device != nullptr ? on_device : on_host).push_back(part);
  }
}

ListRules PairParts::list_rules() const {
  ListRules all = on_device.front().device->list_rules();
  if (on_device.size() == 1) return all;
  for (const Part &part : on_device) {
    const ListRules &own = all.parts.emplace_back(part.device->list_rules());
    for (std::size_t k = 0; k < own.cutoff.size(); ++k) {
      all.cutoff[k] = std::max(all.cutoff[k], own.cutoff[k]);
    }
    all.in_trios = all.in_trios || own.in_trios;
    for (int type = 1; type <= own.types; ++type) {
      if (own.has_type[type] != 0) all.has_type[type] = 1;
    }
    for (std::size_t level = 0; level < own.special.size(); ++level) {
      if (own.special[level] != all.special[level]) all.special[level] = ListRules::Special::mark;
    }
  }
  return all;
}

// Without a cutoff, each engine would need all atoms.
std::vector<int> PairParts::engines_of_ranks(LAMMPS *lmp) const {
  const bool just_one = lmp->comm->nprocs == 1 || on_device.front().device->list_rules().all_pairs;
  return gale::engines_of_ranks(lmp, module(), just_one);
}

std::vector<std::int64_t> PairParts::signature() const {
  std::vector<std::int64_t> signature;
  signature.reserve(on_device.size() + on_host.size());
  for (const Part &part : on_device) signature.push_back(part.device->serial());
  for (const Part &part : on_host) signature.push_back(-1 - part.index);
  return signature;
}

std::string PairParts::title_of(const Part &part) const {
  return "pair sub-style " + HybridView::name_of(*hybrid, part.index);
}

// A wrong entry is a silent error, so each has a case in unittest/cases/hybrid/ that runs under
// `gale audit on`.
bool PairParts::host_keeps_to_types() const {
  static const std::set<std::string> known{
      "airebo", "airebo/morse", "rebo", "tersoff/table", "vashishta/table", "gw", "edip"};
  return std::all_of(on_host.begin(), on_host.end(), [&](const Part &part) {
    const std::string name = HybridView::name_of(*hybrid, part.index);
    return known.count(name.substr(0, name.find(' '))) > 0;
  });
}

bool has_device_pair(LAMMPS *lmp) {
  const std::vector<Pair *> styles = HybridView::styles_of(lmp->force->pair);
  return std::any_of(styles.begin(), styles.end(), device_pair_of) ||
         stand_in_for_no_pair(lmp) != nullptr;
}

std::optional<ListRules> rules_of_whole_list(LAMMPS *lmp) {
  Pair *whole = lmp->force->pair;
  const PairParts parts(lmp);
  if (gives_no_forces(whole) || parts.on_device.size() != HybridView::styles_of(whole).size())
    return {};
  ListRules rules = parts.list_rules();
  // Stock may hand out a copy of a sub-style's list that has one cutoff for all types.
  const bool has_common_reach =
      parts.hybrid != nullptr &&
      std::any_of(parts.on_device.begin(), parts.on_device.end(),
                  [&](const auto &part) { return reach_of_list(lmp, *part.pair).common > 0; });
  for (int i = 1; has_common_reach && i <= rules.types; ++i) {
    for (int j = 1; j <= rules.types; ++j) {
      if (whole->cutsq[i][j] != whole->cutsq[1][1]) return {};
    }
  }
  return rules;
}

}  // namespace gale
