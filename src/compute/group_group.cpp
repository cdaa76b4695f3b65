// compute group/group/gale

#include <algorithm>

#include "atom.h"
#include "base/messages.h"
#include "compute/neighbor_twin.h"
#include "compute_group_group.h"
#include "force.h"
#include "formulas/actions/group_pairs.h"
#include "pair/single_pairs.h"
#include "resident/pair_parts.h"
#include "stock/data.h"
#include "stock/pair_lists.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

using Exclusion = ListRules::Exclusion;

class ComputeGroupGroupGale : public ComputeTwin<ComputeGroupGroup> {
 public:
  using ComputeTwin::ComputeTwin;

  void init() override {
    ComputeTwin::init();
    offer_to_build_late(lmp, *this);
    left_out_.clear();
    const PairParts parts(lmp);
    for (const PairParts::Part &part : parts.on_device) {
      if (parts.hybrid != nullptr && !agrees_on_single_pairs(lmp, part) &&
          !may_act_between_groups(*part.pair, *this, lmp))
        left_out_.push_back(part.pair);
    }
  }

  double compute_scalar() override {
    compute_vector();
    return scalar;
  }

  void compute_vector() override {
    ResidentSystem *system = device();
    const bool changed = system == nullptr || checked_.is_new(*system);
    if (changed) check_left_out();
    if (system == nullptr) return ComputeGroupGroup::compute_vector();
    invoked_scalar = invoked_vector = update->ntimestep;
    const Exclusion forth{Exclusion::unless_from_to, groupbit, jgroupbit};
    const std::vector<double> sums = sums_of(*system, {forth});
    scalar = sums[0];
    std::copy_n(sums.begin() + 1, 3, vector);
    // A pair of atoms that are both in both groups has been met from either end.
    if (changed) overlap_ = groups_overlap();
    if (overlap_)
      scalar -= sums_of(*system, {forth, {Exclusion::unless_from_to, jgroupbit, groupbit}})[0] / 2;
  }

 private:
  static constexpr int any_molecules = 0, other_molecules = 1;  // as stock numbers them

  static PairSpecs specs_of(const PairParts &parts) {
    PairSpecs specs;
    for (const PairParts::Part &part : parts.on_device) specs[part.index] = part.device->spec();
    return specs;
  }

  std::string obstacle() const override {
    if (kspaceflag != 0 || pairflag == 0) return "with kspace";
    const std::optional<ListRules> rules = rules_of_whole_list(lmp);
    if (!rules || rules->all_pairs) return "with a neighbor list of the host";
    if (!is_sum_of_single_pairs(lmp, parts_between()))
      return "with pair_style " + stock_name(force->pair_style);
    return obstacle_in_ghosts(lmp, /*in_present_box=*/true);
  }

  PairParts parts_between() const {
    PairParts parts(lmp);
    const auto is_left_out = [&](const PairParts::Part &part) {
      return std::count(left_out_.begin(), left_out_.end(), part.pair) > 0;
    };
    std::vector<PairParts::Part> &all = parts.on_device;
    all.erase(std::remove_if(all.begin(), all.end(), is_left_out), all.end());
    return parts;
  }

  void check_left_out() const {
    for (const Pair *style : left_out_) {
      if (!acts_between_groups(*style, *this, lmp)) continue;
      error->all(FLERR,
                 "The groups of compute {} have gained a type of atom since the set-up. Run "
                 "with 'pre yes', or use 'gale device stock'",
                 id);
    }
  }

  bool groups_overlap() const {
    const int both = groupbit | jgroupbit;
    return on_any_rank(world, std::any_of(atom->mask, atom->mask + atom->nlocal,
                                          [&](int mask) { return (mask & both) == both; }));
  }

  std::vector<double> sums_of(ResidentSystem &system, const std::vector<Exclusion> &others) {
    const PairParts parts = parts_between();
    const PairSpecs specs = specs_of(parts);
    ListRules rules = parts.list_rules();
    rules.exclusions.insert(rules.exclusions.end(), others.begin(), others.end());
    if (molflag != any_molecules) {
      const auto kind =
          molflag == other_molecules ? Exclusion::same_molecule : Exclusion::other_molecules;
      rules.exclusions.push_back({kind, all_atoms, all_atoms});
    }
    Request request{{Precision::all_double, {}, /*trial=*/true}, /*tally=*/true};
    std::copy_n(force->special_lj, 4, request.special_lj.begin());
    std::copy_n(force->special_coul, 4, request.special_coulomb.begin());
    return system.measure(this, all_atoms, GroupPairs{&specs, &rules, &request, box_of(lmp)});
  }

  // Sub-styles such as EAM, which the device cannot split into pairs, and here need not.
  std::vector<const Pair *> left_out_;
  Revision checked_;
  bool overlap_ = false;
};

const Offer offer_group_group([](Catalog &catalog) {
  catalog.add<Compute, ComputeGroupGroupGale>("compute", "group/group/gale");
});

}  // namespace
}  // namespace gale
