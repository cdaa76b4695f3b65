#include "run/decisions.h"

#include <algorithm>
#include <array>

#include "atom.h"
#include "base/exactly.h"
#include "base/instance.h"
#include "compute_pe.h"
#include "fix.h"
#include "force.h"
#include "modify.h"
#include "output.h"
#include "pair/driver.h"
#include "plan/plan.h"
#include "stock/defined.h"
#include "timer.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The kernel that decides has room for the sums of this many.
bool has_few_styles(const Force &force) {
  const std::array bonded{force.bond_style, force.angle_style, force.dihedral_style,
                          force.improper_style};
  return PairDriver::all_of(force.pair).size() <= 3 &&
         std::none_of(bonded.begin(), bonded.end(),
                      [](const char *style) { return utils::strmatch(style, "^hybrid"); });
}

}  // namespace

bool device_has_energy(LAMMPS *lmp, const Compute &energy) {
  // One block of threads may have to go through all atoms.
  constexpr bigint most_atoms = 200000;
  Force &force = *lmp->force;
  const auto *plain = exactly<ComputePE>(energy);
  const bool whole = plain != nullptr && plain->pairflag * plain->bondflag * plain->angleflag *
                                                 plain->dihedralflag * plain->improperflag !=
                                             0;
  const Instance &instance = instance_of(lmp);
  const StepPlan &plan = *instance.plan;
  return whole && has_few_styles(force) && lmp->modify->n_energy_global == 0 &&
         force.kspace == nullptr && force.pair_match("^hybrid/scaled", 0) == nullptr &&
         !plan.has_host_forces && plan.engines == 1 && lmp->update->multireplica == 0 &&
         lmp->atom->natoms <= most_atoms && instance.settings.precision != Precision::mixed;
}

bool steps_are_quiet(LAMMPS *lmp) {
  const bigint now = lmp->update->ntimestep;
  const auto fixes = fixes_of(*lmp->modify);
  return lmp->output->next > now + 1 && !lmp->timer->has_timeout() &&
         std::none_of(fixes.begin(), fixes.end(), [&](const Fix *fix) {
           return fix->force_reneighbor != 0 &&
                  (fix->next_reneighbor == now || fix->next_reneighbor == now + 1);
         });
}

bool tally_alike(LAMMPS *lmp, const std::vector<Compute *> &computes) {
  const auto is_wanted_on = [&](bigint step) {
    return std::any_of(computes.begin(), computes.end(), [&](const Compute *compute) {
      return std::count(compute->tlist, compute->tlist + compute->ntime, step) > 0;
    });
  };
  return is_wanted_on(lmp->update->ntimestep) == is_wanted_on(lmp->update->ntimestep + 1);
}

}  // namespace gale
