#include "plan/plan.h"

#include <algorithm>
#include <map>

#include "atom.h"
#include "comm.h"
#include "dump.h"
#include "fix.h"
#include "force.h"
#include "group.h"
#include "kspace.h"
#include "modify.h"
#include "output.h"
#include "plan/known_forces.h"
#include "plan/needs.h"
#include "resident/device_style.h"
#include "resident/group_view.h"
#include "resident/topology.h"
#include "resident/type_view.h"
#include "stock/defined.h"
#include "stock/hybrid_view.h"
#include "stock/names.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

bool is_around_rebuilds(Hook hook) { return hook >= pre_exchange && hook <= post_neighbor; }

bool goes_by_nevery(const Task &task) {
  return task.when == When::every_nevery || task.when == When::after_every_nevery;
}

// 0 for a task that keeps to no period.
int period_of(const Task &task, Hook hook) {
  if (task.when == When::at_next_sample || task.when == When::at_next_reneighbor ||
      is_around_rebuilds(hook))
    return 0;
  return std::max(goes_by_nevery(task) ? task.fix->nevery : task.period, 1);
}

std::string how_often(const Task &task, Hook hook) {
  if (task.when == When::at_next_sample) return "on the steps when it samples";
  if (task.when == When::at_next_reneighbor) return "on the steps when it acts";
  if (is_around_rebuilds(hook)) return "at every rebuild of the lists";
  const int period = period_of(task, hook);
  return period > 1 ? fmt::format("every {} steps", period) : "at every step";
}

// The name of the dynamic group that the fix keeps, or nothing.
std::string group_kept_by(const Fix &fix) {
  return std::string(fix.style) == "GROUP" ? std::string(fix.id).substr(sizeof "GROUP") : "";
}

bool has_other_host_terms(LAMMPS *lmp) {
  const Force &force = *lmp->force;
  const auto bonded = why_bonded_on_host(lmp);
  return std::any_of(bonded.begin(), bonded.end(), [](const auto &why) { return !why.empty(); }) ||
         (force.kspace != nullptr && force.kspace->compute_flag != 0 &&
          device_kspace_of(force) == nullptr);
}

class Planner {
 public:
  Planner(LAMMPS *lmp, StepPlan &plan) : lmp_(lmp), plan_(plan) {
    if (lmp->comm->nprocs == 1) return;
    const std::vector<int> engines = PairParts(lmp).engines_of_ranks(lmp);
    plan_.engines = *std::max_element(engines.begin(), engines.end()) + 1;
  }

  void add_sub_styles() {
    const PairParts parts(lmp_);
    plan_.host_forces = {"host forces", field::ghosts};
    plan_.has_host_forces = !parts.on_host.empty() || has_other_host_terms(lmp_);
    if (parts.hybrid == nullptr) return;
    const ListRules rules = parts.list_rules();
    for (std::size_t k = 0; k < parts.on_device.size(); ++k) {
      const bool shares = rules.parts.empty() || rules.serves(rules.parts[k]);
      report(parts.title_of(parts.on_device[k]),
             shares ? "on the device" : "on the device, with a list of its own", "");
    }
    if (!HybridView::scale_variables(parts.whole).empty()) {
      const Needs needs = needs_of_scales(lmp_);
      plan_.scales = {"pair scales", take(needs)};
      const bool travels = brings_atoms(needs.fields());
      report("pair_style hybrid/scaled",
             travels ? "its variables on the host's atoms"
                     : "its variables on the host, with no atoms",
             travels ? brings(lmp_->atom->natoms) + " at every step, for " + needs.cause() : "");
    }
    if (!parts.on_host.empty()) add_host_sub_styles(parts);
  }

  void add_forces() {
    const Force &force = *lmp_->force;
    if (has_unknown_forces(lmp_)) {
      allow_for_anything();
      plan_.host_forces.reads |= field::fix_data;
      plan_.host_forces.writes |= field::topology;
    }
    std::vector<std::string> on_host;
    for (const std::string &why : why_bonded_on_host(lmp_)) {
      if (!why.empty()) on_host.push_back(why);
    }
    const std::string cost = brings(lmp_->atom->natoms) + " at every step";
    for (const std::string &style : on_host) report(style, "on the host", cost);
    if (!on_host.empty()) plan_.steady_visitor = on_host.front();
    if (force.kspace == nullptr || force.kspace->compute_flag == 0) return;
    const std::string name = stock_name(force.kspace_style);
    auto *twin = dynamic_cast<DeviceKSpace *>(force.kspace);
    if (twin != nullptr && twin->on_engine()) {
      report("kspace_style " + name, "on the device", "");
    } else if (twin != nullptr) {
      report("kspace_style " + name + " " + twin->host_only(), "on the host", cost);
    } else {
      const bool has_twin = force.kspace_map->count(name + "/gale") > 0;
      report("kspace_style " + name, "on the host",
             cost + (has_twin ? "; use " + name + "/gale or -sf gale" : ""));
    }
  }

  void add_fixes() {
    std::map<const Fix *, std::pair<Task, Hook>> busiest;
    for (int index = 0; index < hooks; ++index) {
      const auto hook = static_cast<Hook>(index);
      for (const HookedFix &hooked : fixes_at(lmp_, hook, plan_.minimizing)) {
        if (utils::strmatch(hooked.fix->style, "^GALE_")) continue;
        Task task = task_for(*hooked.fix);
        task.period = hooked.period;
        plan_.tasks[hook].push_back(task);
        plan_.sorts_atoms = plan_.sorts_atoms || task.writes.has_any(field::stock_code);
        const auto [known, added] = busiest.try_emplace(task.fix, task, hook);
        if (!added && !is_around_rebuilds(hook) && hooked.period == 1) known->second = {task, hook};
      }
    }
    for (const Fix *fix : fixes_of(*lmp_->modify)) {
      if (busiest.count(fix) > 0) describe(busiest.at(fix).first, busiest.at(fix).second);
    }
  }

  void add_output() {
    const Needs thermo = Needs(lmp_).add_thermo();
    plan_.thermo = {"thermo", take(thermo)};
    report("thermo",
           brings_atoms(thermo.fields()) ? "on the host's atoms" : "from the device's sums",
           brings_atoms(thermo.fields())
               ? brings(lmp_->atom->natoms) + " for each line, for " + thermo.cause()
               : "");
    for (int k = 0; k < lmp_->output->ndump; ++k) add_dump(k);
  }

  void add_computes() {
    for (const Compute *compute : computes_of(*lmp_->modify)) {
      const auto *twin = dynamic_cast<const DeviceStyle *>(compute);
      if (twin != nullptr && twin->looks_at_neighbors() && twin->host_only().empty())
        plan_.looks_at_neighbors = true;
    }
  }

  void add_ranks() {
    if (lmp_->comm->nprocs == 1) return;
    plan_.exchanges_atoms = plan_.sorts_atoms || lmp_->atom->firstgroupname != nullptr;
    if (!plan_.exchanges_atoms) return;
    report("the order of the atoms", "LAMMPS's own",
           brings(lmp_->atom->natoms) + " at every rebuild of the lists, for " +
               (plan_.sorts_atoms ? "code on the host that may go by it" : "atom_modify first"));
  }

 private:
  // Any dump brings the atoms, so only what costs far more is noted.
  void add_dump(int index) {
    const Dump *dump = lmp_->output->dump[index];
    const Needs needs = Needs(lmp_).add_dump(index);
    plan_.dumps.push_back({std::string("dump ") + dump->id, take(needs)});
    if (lmp_->comm->nprocs == 1 &&
        (needs.fields() - (column::motion & ~column::orientation)).empty() &&
        is_small(dump->igroup, /*of_so_many=*/8))
      plan_.dumps.back().group_bit = lmp_->group->bitmask[dump->igroup];
    const auto *twin = dynamic_cast<const DeviceStyle *>(dump);
    const std::string setting = twin != nullptr ? twin->host_only() : "";
    const bool lists = needs.fields().has_any(field::pair_lists) && !needs.cause().empty();
    report(plan_.dumps.back().name + (setting.empty() ? "" : " " + setting), "on the host's atoms",
           !setting.empty() ? "evaluates its variables on the host"
           : lists          ? "has the host list the neighbors for each frame, for " + needs.cause()
                            : "");
  }

  // A force that GALE does not know may draw random numbers in the order of the atoms, as dpd/ext
  // does, or set velocities.
  void allow_for_anything() {
    plan_.host_forces.reads |= column::motion & ~(column::forces | column::search);
    plan_.host_forces.writes |=
        column::v | column::angmom | column::omega | column::dipole | column::charge;
    plan_.sorts_atoms = true;
  }

  void add_host_sub_styles(const PairParts &parts) {
    plan_.host_forces.reads |= field::pair_lists;
    if (!parts.host_keeps_to_types()) {
      allow_for_anything();
    }
    const auto few = has_other_host_terms(lmp_) ? std::nullopt : atoms_of_host_types(lmp_, parts);
    const std::string cost =
        brings(few ? static_cast<bigint>(few->size()) : lmp_->atom->natoms) + " at every step";
    for (const PairParts::Part &part : parts.on_host) {
      const std::string twin = HybridView::keyword_of(*lmp_->force, part.pair) + "/gale";
      const bool unused = lmp_->force->pair_map->count(twin) > 0 &&
                          dynamic_cast<HasDevicePair *>(part.pair) == nullptr;
      report(parts.title_of(part), "on the host",
             unused ? fmt::format("{}; use {} or -sf gale", cost, twin) : cost);
    }
  }

  Fields take(const Needs &needs) {
    plan_.sorts_atoms = plan_.sorts_atoms || needs.goes_by_order();
    return needs.fields();
  }

  Task task_for(Fix &fix) {
    Task task;
    task.fix = &fix;
    const std::string group = group_kept_by(fix);
    task.name =
        group.empty() ? fmt::format("fix {} {}", fix.id, stock_name(fix.style)) : "group " + group;
    Needs needs(lmp_);
    const auto *twin = dynamic_cast<const DeviceFix *>(&fix);
    const std::optional<Listed> entry = listed(lmp_, fix);
    if (entry) {
      task.next_step = entry->footprint.when == When::at_next_sample ? next_sample_of(fix)
                                                                     : &fix.next_reneighbor;
      if (task.next_step != nullptr) task.when = entry->footprint.when;
    }
    if (twin != nullptr && twin->host_only().empty()) {
      task.way = Task::on_device;
      needs.add_references(twin->inputs()).add(twin->reads_on_host());
      plan_.sorts_atoms = plan_.sorts_atoms || !twin->reads_on_host().empty();
      // An input that needs stock code has the twin run its own stock code too.
      task.writes =
          needs.fields().has_any(field::stock_code) ? field::everything : twin->writes_on_host();
    } else if (entry && entry->footprint.has(Footprint::by_ids)) {
      const bool apart = entry->footprint.has(Footprint::one_place) && plan_.engines > 1;
      task.by_ids = !apart && lmp_->atom->map_tag_max <= GroupView::highest_id;
      if (task.by_ids) task.way = Task::visit_by_group;
      task.writes = task.by_ids ? entry->footprint.writes : field::everything;
      needs.add(entry->footprint.reads | task.writes);
    } else if (entry) {
      const Footprint &footprint = entry->footprint;
      const bool plain = (needs.add_arguments(*entry).fields() - column::x).empty();
      // Per-atom tallies would be in the view's order.
      const bool tallies = fix.thermo_virial != 0 || fix.thermo_energy != 0;
      if (footprint.has(Footprint::group_only) && plain && !tallies &&
          is_small(fix.igroup, /*of_so_many=*/2))
        task.way = Task::visit_by_group;
      needs.add(footprint.reads | footprint.writes.among(column::motion));
      task.writes = footprint.writes;
      if (task.when == When::at_next_sample && utils::strmatch(fix.style, "^ave/") &&
          fix.global_freq > 0)
        task.sampled_temperatures = needs.temperatures_alone();
    } else {
      task.writes = needs.add(field::everything).fields();
    }
    task.reads = take(needs);
    causes_[&fix] = needs.cause();
    return task;
  }

  // Beyond some share of the atoms, whole arrays travel faster.
  bool is_small(int group, int of_so_many) {
    if (members_.count(group) == 0) members_[group] = lmp_->group->count(group);
    const bigint members = members_[group];
    return members > 0 && of_so_many * members <= lmp_->atom->natoms &&
           lmp_->group->dynamic[group] == 0;
  }

  void describe(const Task &task, Hook hook) {
    const Fix &fix = *task.fix;
    const bool travels = brings_atoms(task.reads) && (!goes_by_nevery(task) || fix.nevery > 0);
    const std::string twin_name = stock_name(fix.style) + "/gale";
    const std::string group = group_kept_by(fix);
    const auto *twin = dynamic_cast<const DeviceFix *>(task.fix);
    const std::string setting =
        twin != nullptr && task.way != Task::on_device ? " " + twin->host_only() : "";
    std::string cost;
    if (travels) {
      cost = task.by_ids                        ? "brings the atoms that it names to the host"
             : task.way == Task::visit_by_group ? brings(members_.at(fix.igroup))
                                                : brings(lmp_->atom->natoms);
      cost += " " + how_often(task, hook);
      if (task.way != Task::visit_by_group && period_of(task, hook) == 1)
        plan_.steady_visitor = title_of(fix);
      if (!causes_[&fix].empty()) cost += ", for " + causes_[&fix];
      if (twin == nullptr && lmp_->modify->fix_map->count(twin_name) > 0)
        cost += group.empty() ? "; use " + twin_name + " or -sf gale" : "; use -sf gale";
    }
    report(group.empty() ? title_of(fix) + setting : "the dynamic group " + group + setting,
           task.way == Task::on_device ? "on the device"
           : travels                   ? "on the host's atoms"
                                       : "on the host, with no atoms",
           cost);
  }

  static std::string brings(bigint atoms) {
    return "brings " + grouped(atoms) + " atoms to the host";
  }

  void report(const std::string &part, const std::string &where, const std::string &cost) {
    plan_.layout.push_back(part + ": " + where + (cost.empty() ? "" : "; " + cost));
    if (!cost.empty()) plan_.notes.push_back(part + " " + cost);
  }

  LAMMPS *lmp_;
  StepPlan &plan_;
  std::map<int, bigint> members_;  // by group
  std::map<const Fix *, std::string> causes_;
};

}  // namespace

bool Task::acts_on(bigint step) const {
  switch (when) {
    case When::always: return true;
    case When::every_nevery: return fix->nevery > 0 && step % fix->nevery == 0;
    case When::after_every_nevery:
      return fix->nevery > 0 && (step == 0 || (step - 1) % fix->nevery == 0);
    default: return step == *next_step;
  }
}

std::shared_ptr<const StepPlan> make_plan(LAMMPS *lmp) {
  auto plan = std::make_shared<StepPlan>();
  plan->minimizing = lmp->update->whichflag == 2;
  plan->obstacles = obstacles_to_residence(lmp);
  for (const Obstacle &obstacle : plan->obstacles) {
    plan->layout.push_back("offloaded: " + obstacle.reason);
    if (!obstacle.remedy.empty()) plan->notes.push_back(obstacle.reason + "; " + obstacle.remedy);
  }
  if (!plan->resident()) return plan;
  Planner planner(lmp, *plan);
  planner.add_sub_styles();
  planner.add_forces();
  planner.add_fixes();
  planner.add_output();
  planner.add_computes();
  planner.add_ranks();
  return plan;
}

}  // namespace gale
