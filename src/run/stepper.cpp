#include "run/stepper.h"

#include <algorithm>

#include "atom.h"
#include "base/backends.h"
#include "base/scoped.h"
#include "comm.h"
#include "dump.h"
#include "error.h"
#include "fix.h"
#include "force.h"
#include "formulas/neighborhood.h"
#include "neighbor.h"
#include "output.h"
#include "output/text_dumps.h"
#include "plan/needs.h"
#include "precision/watch.h"
#include "resident/audit.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"
#include "stock/named_atoms.h"
#include "stock/reneighbor.h"
#include "timer.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr std::array<Hook, 3> around_rebuilds{pre_exchange, pre_neighbor, post_neighbor};

}  // namespace

Stepper::Stepper(LAMMPS *lmp, Residence &residence)
    : Pointers(lmp),
      instance_(instance_of(lmp)),
      residence_(residence),
      coherence_(residence.coherence()),
      forces_(residence.forces()),
      watch_(PrecisionWatch::of(lmp)),
      plan_(instance_.plan),
      host_types_(lmp) {
  for (const Hook hook : around_rebuilds) {
    for (const Task &task : plan_->tasks[hook]) {
      acts_around_rebuilds_ = acts_around_rebuilds_ || task.way != Task::on_device;
    }
  }
  const auto moves = [](const Task &task) { return task.writes.has_any(column::x); };
  bool moved =
      std::any_of(plan_->tasks[pre_reverse].begin(), plan_->tasks[pre_reverse].end(), moves);
  for (const Task &task : plan_->tasks[post_force]) {
    if (task.by_ids && task.way == Task::visit_by_group && !moved) beside_forces_.push_back(&task);
    moved = moved || moves(task);
  }
  forces_follow_test_ = !acts_around_rebuilds_ && beside_forces_.empty() &&
                        plan_->tasks[pre_force].empty() && !plan_->scales &&
                        !plan_->has_host_forces;
  has_sequels_ =
      forces_follow_test_ && plan_->tasks[pre_reverse].empty() && plan_->tasks[post_force].empty();
}

void Stepper::take(const std::function<void()> &steps, std::optional<Fields> wanted) {
  const Scoped<ResidentSystem *> active(instance_.resident, &residence_.system());
  try {
    guarded(lmp, [&] {
      with_dumps_in_background(lmp, steps);
      residence_.regulators().await_box();
      if (!wanted) return coherence_.come_home(/*with_ghosts=*/false);
      coherence_.fetch(*wanted, {});
      forces_.collect_totals();
    });
  } catch (const LAMMPSAbortException &) {
    if (comm->nprocs == 1) rescue_atoms();  // other ranks would not take part
    throw;
  } catch (...) {
    rescue_atoms();
    throw;
  }
}

// A program that catches the error may go on with the host's atoms.
void Stepper::rescue_atoms() {
  for (const bool last_try : {false, true}) {
    try {
      return coherence_.come_home(/*with_ghosts=*/false);
    } catch (const LAMMPSException &) {  // an alarm, which is raised once
      if (comm->nprocs > 1) throw;
    } catch (const std::exception &failure) {
      if (comm->nprocs > 1) error->one(FLERR, "GALE, rank {}: {}", comm->me, failure.what());
      if (!last_try) continue;
      note(lmp, fmt::format("the atoms of step {} are lost with the device, and those on the host "
                            "are older ({})",
                            update->ntimestep, failure.what()));
    }
  }
}

bool Stepper::is_due(const Task &task) const {
  return update->ntimestep % task.period == 0 && task.acts_on(update->ntimestep);
}

void Stepper::visit(const Visitor &visitor, const std::function<void()> &code, Caller caller) {
  if (visitor.reads.has_any(field::results)) forces_.collect_totals();
  const bool anything = visitor.reads.has_any(field::stock_code);
  const bool audits = instance_.settings.audit && !anything;
  if (anything) wait_for_dumps(lmp);
  // Its sums over what it has written must not depend on whether output has moved atoms.
  if (visitor.writes.has_any(all_columns)) residence_.system().settle_ranks();
  if (audits) poison_all_but(lmp, residence_, visitor.reads);
  if (!visitor.reads.empty()) coherence_.fetch(visitor.reads, visitor.name);
  if (anything && comm->nprocs > 1) {
    for (const auto &part : forces_.field().pair().parts().on_device) part.device->follow_to_host();
  }

  const Columns rounded = visitor.reads.has_any(field::rounding)
                              ? (column::x | column::v) & ~visitor.writes.columns()
                              : 0;
  if (rounded != 0) coherence_.send_changes();  // the device keeps the exact values

  caller.needs_stock = anything;
  const Scoped<Caller> call(residence_.caller(), caller);
  if (audits) {
    HostMirror &mirror = residence_.mirror();
    mirror.gather(all_columns);
    const Checksums before(mirror.arrays(), all_columns & ~(visitor.writes.columns() | rounded));
    const std::int64_t listings = coherence_.listings();
    const bigint rebuilds = neighbor->ncalls;
    const HiddenResults hidden(lmp, residence_, visitor.reads, visitor.name);
    code();
    mirror.gather(all_columns);
    // A /gale style may have had the ranks trade atoms, or the device wrap them.
    const bool traded = comm->nprocs > 1 && coherence_.listings() != listings;
    if (!traded && neighbor->ncalls == rebuilds) before.verify(lmp, mirror.arrays(), visitor.name);
  } else {
    code();
  }
  if (anything) variables_.follow();
  coherence_.forget(rounded);
  if (!visitor.writes.empty()) coherence_.touch(visitor.writes);
}

GroupView &Stepper::view_for(const Task &task) {
  return views_.try_emplace(task.fix, lmp, task.fix->groupbit, task.by_ids ? task.fix : nullptr)
      .first->second;
}

void Stepper::visit_group(const Task &task, const std::function<void()> &code,
                          const Caller &caller) {
  const Scoped<Caller> call(residence_.caller(), caller);
  view_for(task).visit(residence_, task.reads.columns(), task.writes.columns(), task.name,
                       [&](const Atoms &shown) {
                         if (!instance_.settings.audit) return code();
                         const Checksums before(shown, all_columns & ~task.writes.columns());
                         code();
                         before.verify(lmp, shown, task.name);
                       });
}

void Stepper::perform(const Task &task, Hook hook, int eflag, int vflag, Fields withheld) {
  if (update->ntimestep % task.period != 0) return;
  Regulators &regulators = residence_.regulators();
  if (regulators.box_is_unheard() && !only_queues(task)) regulators.await_box();
  const auto code = [&] { call_hook(*task.fix, hook, plan_->minimizing, eflag, vflag); };
  Caller caller{task.way == Task::on_device || !task.writes.empty(), task.reads.empty()};
  caller.sequel = sequel_;
  caller.has_sequels = has_sequels_;
  if (task.way != Task::on_device) caller.visitor = task.fix;
  const bool rests = task.by_ids && hook == end_of_step && rests_at_end_of_step(*task.fix);
  if (rests || !task.acts_on(update->ntimestep)) return visit({}, std::ref(code), caller);
  if (task.when == When::at_next_sample) residence_.system().check_fixes();  // it may write a file
  if (task.way == Task::visit_by_group) return visit_group(task, std::ref(code), caller);
  if (withheld.empty()) return visit(task, std::ref(code), caller);
  visit({task.name, task.reads - withheld, task.writes - withheld}, std::ref(code), caller);
}

void Stepper::serve(Hook hook, int eflag, int vflag) {
  for (const Task &task : plan_->tasks[hook]) perform(task, hook, eflag, vflag);
}

const Task *Stepper::needs_host_rebuild() const {
  for (const Hook hook : around_rebuilds) {
    for (const Task &task : plan_->tasks[hook]) {
      if (task.way == Task::on_device ? dynamic_cast<DeviceFix &>(*task.fix).needs_host_rebuild()
                                      : is_due(task)) {
        return &task;
      }
    }
  }
  return nullptr;
}

bool Stepper::only_queues(const Task &task) const {
  return task.way == Task::on_device && task.reads.empty() &&
         dynamic_cast<DeviceFix &>(*task.fix).only_queues(residence_.system());
}

bool Stepper::only_queues(std::initializer_list<Hook> some) const {
  const auto is_blind = [&](const Task &task) { return !is_due(task) || only_queues(task); };
  return forces_follow_test_ && std::all_of(some.begin(), some.end(), [&](Hook hook) {
           return std::all_of(plan_->tasks[hook].begin(), plan_->tasks[hook].end(), is_blind);
         });
}

void Stepper::ask_ahead(std::initializer_list<Hook> some, Sequel &sequel) {
  const Scoped<Sequel *> collecting(sequel_, &sequel);
  for (const Hook hook : some) serve(hook);
}

bool Stepper::reneighbor_and_compute_forces(int eflag, int vflag, Sequel sequel) {
  const auto complete = [&] {
    if (sequel.opens_next_step) sequel.distance = residence_.rebuilds().next_test();
  };
  const bool rebuilt = reneighbor([&] {
    complete();
    if (forces_follow_test_ && !watch_.looks_now()) forces_.start(eflag, vflag, sequel);
    late_.take();
  });
  complete();
  compute_forces(eflag, vflag, sequel);
  return rebuilt;
}

bool Stepper::reneighbor(const std::function<void()> &meanwhile) {
  if (acts_around_rebuilds_) coherence_.device().integrator().keep_forces();
  const bool due = residence_.rebuilds().is_due(meanwhile);
  late_.take();
  residence_.regulators().await_box();
  if (!due) return false;
  timer->stamp(Timer::PAIR);
  if (const Task *task = needs_host_rebuild()) {
    rebuild_on_host(task->name);
  } else if (plan_->exchanges_atoms || (plan_->sorts_atoms && sort_is_due(lmp))) {
    rebuild_on_host("atom sort");
  } else if (residence_.rebuilds().migration_due()) {
    rebuild_on_host("migration");
  } else {
    serve(pre_exchange);
    const bool hooked = !plan_->tasks[pre_neighbor].empty() || !plan_->tasks[post_neighbor].empty();
    if (residence_.rebuilds().rebuild_on_device(hooked ? [] {} : meanwhile)) {
      serve(pre_neighbor);
      serve(post_neighbor);
    } else {
      rebuild_on_host("reneighboring");  // LAMMPS drops lost atoms, or stops with its usual words
    }
  }
  timer->stamp(Timer::NEIGH);
  return true;
}

void Stepper::rebuild_on_host(const std::string &cause) {
  const auto &first = plan_->tasks[pre_exchange];
  const bool looks = std::any_of(first.begin(), first.end(), [&](const Task &task) {
    return task.reads.has_any(field::lists) && is_due(task);
  });
  forces_.collect_totals();
  coherence_.fetch(field::everything - column::tallies - (looks ? Fields{} : field::lists), cause);
  const auto call = [&](Hook hook) {
    for (const Task &task : plan_->tasks[hook]) call_hook(*task.fix, hook, plan_->minimizing, 0, 0);
  };
  wait_for_dumps(lmp);
  {
    const Scoped<Caller> stock(residence_.caller(), Caller::stock());
    call(pre_exchange);
    prepare_for_lists(lmp, sort_is_due(lmp));
    call(pre_neighbor);
    neighbor->build(1);
    call(post_neighbor);
  }
  if (SearchVectors *search = residence_.mirror().search()) search->follow_reneighboring();
  coherence_.load();
}

// Not by visit(), whose audit would wipe out the forces that fixes have added on the host.
void Stepper::renew_scales() {
  const Visitor &visitor = *plan_->scales;
  if (!visitor.reads.empty()) {
    forces_.collect_totals();
    coherence_.fetch(visitor.reads, visitor.name);
  }
  if (auto *hybrid = dynamic_cast<PairHybrid *>(force->pair)) HybridView::renew_scales(*hybrid);
}

// The host's part of the forces starts from zero, and is added to the device's.
void Stepper::compute_forces(int eflag, int vflag, const Sequel &sequel) {
  const Fields not_yet = column::forces | column::tallies;
  const bool host_terms = forces_.field().has_host_terms();
  const auto begin_on_host = [&] {
    if (host_terms) coherence_.fetch(plan_->host_forces.reads, plan_->host_forces.name);
    coherence_.forget(column::forces);
    clear_host_forces(lmp, 0);
  };
  coherence_.forget(field::ghosts);
  bool fixes_add = false;
  for (const Task &task : plan_->tasks[pre_force]) {
    if (!task.writes.has_any(column::f) || !is_due(task)) continue;
    coherence_.fetch(task.reads - not_yet, task.name);
    fixes_add = true;
  }
  if (fixes_add) begin_on_host();
  for (const Task &task : plan_->tasks[pre_force]) perform(task, pre_force, eflag, vflag, not_yet);
  if (plan_->scales) renew_scales();
  watch_.follow(residence_);
  const bool by_types =
      !fixes_add && forces_.field().host_has_only_pairs() &&
      host_types_.fetch(residence_, tallies_by_atom(eflag, vflag), plan_->host_forces.name);
  if (host_terms && !fixes_add && !by_types) begin_on_host();
  for (const Task *task : beside_forces_) {
    if (is_due(*task))
      view_for(*task).look_ahead(residence_, (task->reads - task->writes).columns());
  }

  forces_.compute(eflag, vflag, sequel);
  if (host_terms) {
    forces_.compute_host_terms(eflag, vflag);
    coherence_.touch(plan_->host_forces.writes);
  }
  if (by_types) {
    host_types_.add_forces(residence_);
  } else if (host_terms || fixes_add) {
    if (force->newton != 0) comm->reverse_comm();
    coherence_.add_host_forces();
  }

  for (const Task &task : plan_->tasks[pre_reverse]) {
    const bool adds = task.writes.has_any(column::f) && is_due(task);
    if (adds) {
      coherence_.fetch(task.reads, task.name);
      clear_host_forces(lmp, atom->nlocal);
    }
    perform(task, pre_reverse, eflag, vflag);
    if (adds && force->newton != 0) comm->reverse_comm();
  }
}

// An end_of_step() may move the atoms, and those that look afterwards must not see that in the
// ghosts. Nor may the atoms change ranks under a compute that keeps its values for the step.
void Stepper::hold_ghosts(int vflag) {
  Fields held = field::lists;
  if ((vflag & VIRIAL_CENTROID) != 0) held |= column::tallies;
  const auto hold = [&](const Visitor &visitor) {
    if (brings_atoms(visitor.reads) || visitor.reads.has_any(field::fix_data | field::ranks))
      residence_.system().settle_ranks();
    if (visitor.reads.has_any(held)) coherence_.fetch(visitor.reads.among(held), visitor.name);
  };
  if (update->ntimestep == update->laststep) residence_.system().settle_ranks();
  bool moves = false;
  bool looks_then = false;
  for (const Task &task : plan_->tasks[end_of_step]) {
    if (!is_due(task)) continue;
    if (task.way != Task::visit_by_group) hold(task);
    looks_then = looks_then || moves;
    moves = moves || task.fix->box_change != 0 || task.writes.has_any(column::x) ||
            moves_atoms_last(*task.fix);
  }
  if (plan_->looks_at_neighbors && (looks_then || (moves && update->ntimestep == output->next))) {
    residence_.regulators().await_box();
    residence_.system().apply(this, all_atoms, HoldImages{});
  }
  if (update->ntimestep != output->next) return;
  for (const Visitor &visitor : due_output()) hold(visitor);
}

// A sample sees what the fixes before it have done, so only the last ones can wait.
void Stepper::end_step(const std::function<bool()> &device_goes_on) {
  const std::vector<Task> &tasks = plan_->tasks[end_of_step];
  std::vector<const Task *> samples;
  for (auto task = tasks.begin(); task != tasks.end(); ++task) {
    const auto may_wait = [&](const Task &other) { return !is_due(other) || late_.suits(other); };
    if (is_due(*task) &&
        (!samples.empty() || (std::all_of(task, tasks.end(), may_wait) && device_goes_on()))) {
      samples.push_back(&*task);
    } else {
      perform(*task, end_of_step, 0, 0);
    }
  }
  if (!samples.empty()) late_.put_off(samples);
}

bool Stepper::restart_is_due() const {
  return output->restart_flag != 0 && output->next_restart == update->ntimestep;
}

std::vector<Visitor> Stepper::due_output() const {
  const bigint now = update->ntimestep;
  std::vector<Visitor> due;
  if (output->next_thermo == now) due.push_back(plan_->thermo);
  for (int k = 0; k < output->ndump; ++k) {
    const Dump &dump = *output->dump[k];
    if (output->next_dump[k] != now || (dump.delay_flag != 0 && now < dump.delaystep)) continue;
    due.push_back(k < static_cast<int>(plan_->dumps.size()) ? plan_->dumps[k]
                                                            : Visitor{"dump", field::everything});
  }
  if (restart_is_due()) {
    // With stock code, the step's dumps would find their values on the host too.
    const bool by_variable =
        output->var_restart_single != nullptr || output->var_restart_double != nullptr;
    const Fields unread = by_variable ? Fields{} : field::stock_code | field::rounding;
    due.push_back({"restart", field::everything - field::lists - unread});
  }
  return due;
}

void Stepper::write_output() {
  residence_.regulators().hear_all();
  residence_.system().check_fixes();
  Visitor all{"output", field::results};
  std::vector<Visitor> of_groups;
  for (const Visitor &visitor : due_output()) {
    // The audit spoils whatever the host does not have whole.
    if (visitor.group_bit != 0 && !instance_.settings.audit) {
      of_groups.push_back(visitor);
      continue;
    }
    coherence_.fetch(visitor.reads, visitor.name);
    all.reads |= visitor.reads;
  }
  for (const Visitor &dump : of_groups) {
    dumped_groups_.try_emplace(dump.group_bit, lmp, dump.group_bit)
        .first->second.bring(residence_, dump.reads.columns(), dump.name);
  }
  if (restart_is_due()) wait_for_dumps(lmp);
  visit(all, [&] { output->write(update->ntimestep); });
}

}  // namespace gale
