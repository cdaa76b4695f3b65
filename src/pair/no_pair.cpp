#include "pair/no_pair.h"

#include "atom.h"
#include "base/backends.h"
#include "force.h"
#include "resident/pair_parts.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"

using namespace LAMMPS_NS;

namespace gale {

NoPair &NoPair::of(LAMMPS *lmp) {
  std::shared_ptr<DevicePair> &kept = instance_of(lmp).no_pair;
  if (!kept) kept = std::make_shared<NoPair>(lmp);
  return static_cast<NoPair &>(*kept);
}

bool NoPair::wanted() const { return asked && gives_no_forces(force->pair); }

void NoPair::choose() {
  serial_ = new_serial();
  new_choice_ = wanted();
  if (!wanted()) return leave_to_stock(not_set_up);
  instance_of(lmp).arithmetic = {};
  if (atom->ntypes > max_types) {
    return leave_to_stock(fmt::format("GALE takes up to {} atom types", max_types));
  }
  PairTraits traits;
  traits.atoms_for_gpu = 2048;  // stock's step is cheap without pairs
  placement_ = guarded(lmp, [&] { return choose_device(lmp, traits, [] { return ""; }); });
}

PairSpec NoPair::spec() {
  CentralSpec nothing;
  nothing.lennard_jones.resize(table_size(atom->ntypes));
  return {atom->ntypes, nothing};
}

ListRules NoPair::list_rules() const {
  ListRules rules;
  rules.types = atom->ntypes;
  rules.cutoff.resize(table_size(rules.types));
  rules.has_type.resize(rules.types + 1);
  return rules;
}

void NoPair::begin_tally(int eflag, int vflag) {
  if (force->pair != nullptr) HybridView::begin_tally(*force->pair, eflag, vflag);
}

void NoPair::publish(const Totals &totals) {
  if (force->pair != nullptr) give_totals(*force->pair, totals);
}

}  // namespace gale
