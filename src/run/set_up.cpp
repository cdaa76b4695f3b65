#include "run/set_up.h"

#include <algorithm>

#include "atom.h"
#include "base/backends.h"
#include "base/scoped.h"
#include "comm.h"
#include "domain.h"
#include "force.h"
#include "kspace.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "plan/set_up_needs.h"
#include "run/run_log.h"
#include "run/stepper.h"
#include "stock/hybrid_view.h"
#include "stock/pair_lists.h"
#include "stock/reneighbor.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The device's forces come all at once, so nothing may add to the host's while they are found.
bool suits_device(const StepPlan &plan) {
  const std::vector<Task> &late = plan.tasks[pre_reverse];
  return plan.resident() && !plan.has_host_forces &&
         std::all_of(late.begin(), late.end(),
                     [](const Task &task) { return task.way == Task::on_device; });
}

}  // namespace

// Beside a GPU, stock's way to wrap, sort and bin the atoms takes as long as hundreds of steps, and
// its set-up has no hook for another.
SetUp::SetUp(LAMMPS *lmp)
    : Pointers(lmp),
      minimizing_(update->whichflag == 2),
      on_device_(update->nsteps > 0 && fixes_at(lmp, pre_force, minimizing_).empty() &&
                 may_be_resident(lmp)),
      // LAMMPS checks the bonds by its ghosts, and ranks cannot talk without them.
      has_ghosts_(!on_device_ || comm->nprocs > 1 || atom->molecular != Atom::ATOMIC ||
                  host_lists_are_read(lmp) || !fixes_at(lmp, pre_neighbor, minimizing_).empty() ||
                  !fixes_at(lmp, post_neighbor, minimizing_).empty()) {
  update->setupflag = 1;
  atom->setup();
  modify->setup_pre_exchange();
  prepare_for_lists(lmp, /*sort=*/atom->sortfreq > 0, has_ghosts_);
  domain->image_check();
  domain->box_too_small_check();
  modify->setup_pre_neighbor();
  // A run of no steps may be there for `balance`, which counts the parked lists' pairs.
  update->nsteps > 0 ? build_without_unread_bins(lmp) : neighbor->build(1);
  modify->setup_post_neighbor();
  neighbor->ncalls = 0;
  force->setup();
  set_up_without_pair(lmp);

  const StepPlan *plan = instance_.plan.get();
  on_device_ = on_device_ && has_device_pair(lmp) && plan != nullptr && suits_device(*plan);
  if (!on_device_ && !has_ghosts_) rebuild_host_ghosts(lmp, /*with_pair_lists=*/false);
}

// The variables of hybrid/scaled come first, since to follow them may take the ghosts.
bool SetUp::may_be_resident(LAMMPS *lmp) {
  return HybridView::scale_variables(lmp->force->pair).empty() &&
         obstacles_to_residence(lmp).empty();
}

std::unique_ptr<Residence> SetUp::finish(int eflag, int vflag, int output_flag,
                                         SearchVectors *search) {
  const Visitor fixes = needs_of_set_up(lmp, *instance_.plan);
  // The precision of a run is chosen for the atoms as its fixes leave them.
  const bool moves_atoms = !(fixes.writes - column::forces).empty();
  const bool chooses_first = minimizing_ || !moves_atoms;
  if (force->kspace != nullptr) force->kspace->setup();
  if (force->kspace != nullptr && force->kspace->compute_flag == 0)
    force->kspace->compute_dummy(eflag, vflag);

  return guarded(lmp, [&] {
    auto residence = std::make_unique<Residence>(
        lmp, search, column::forces | (has_ghosts_ ? Fields{} : field::lists));
    Coherence &coherence = residence->coherence();
    if (chooses_first) choose_precision(lmp, *residence);
    evaluate(*residence, eflag, vflag);
    // Fixes that move atoms outdate the device's results, so the host then writes the output.
    const Fields reads = moves_atoms ? field::everything : fixes.reads;
    coherence.fetch(reads, {});
    if (reads.has_any(field::ghosts)) clear_host_forces(lmp, atom->nlocal);
    if (reads.has_any(field::stock_code)) fetch_pair_quantities();

    set_up_fixes(moves_atoms ? nullptr : &residence->system(), eflag, vflag);
    if (fixes.writes.has_any(field::stock_code)) {
      // One may have had the pair style compute, which then goes by its own engine.
      if (coherence.fits_host()) residence->forces().follow_styles();
      coherence.resume();
    }
    coherence.touch(fixes.writes);
    if (!chooses_first) choose_precision_after_forces(lmp, *residence);
    announce(lmp);
    if (moves_atoms) {
      fetch_pair_quantities();
      output->setup(output_flag);
    } else {
      if (reads.has_any(field::rounding)) coherence.forget(column::x | column::v);
      write_output(*residence, output_flag);
    }
    update->setupflag = 0;
    return residence;
  });
}

// A minimizer compares this energy with its later ones, and so takes their precision.
void SetUp::evaluate(Residence &residence, int eflag, int vflag) {
  const Scoped<Arithmetic> exact(instance_.arithmetic,
                                 minimizing_ ? instance_.arithmetic : Arithmetic{});
  residence.forces().compute(eflag, vflag);
  residence.forces().field().pair().begin_on_host(eflag, vflag);
  residence.forces().collect_totals();
  residence.forces().report_alarms();
}

void SetUp::set_up_fixes(ResidentSystem *unmoved, int eflag, int vflag) {
  const Scoped<ResidentSystem *> lent(instance_.unmoved, unmoved);
  modify->setup_pre_reverse(eflag, vflag);
  modify->setup(vflag);
}

// Stock code may ask for them on one rank alone.
void SetUp::fetch_pair_quantities() {
  if (comm->nprocs == 1) return;
  for (const PairParts::Part &part : PairParts(lmp).on_device) part.device->follow_to_host();
}

// As on any step, but it is counted as no visit.
void SetUp::write_output(Residence &residence, int flag) {
  const Scoped<ResidentSystem *> active(instance_.resident, &residence.system());
  Stepper(lmp, residence).visit({{}, needs_of_first_output(lmp, *instance_.plan)}, [&] {
    output->setup(flag);
  });
}

}  // namespace gale
