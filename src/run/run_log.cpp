#include "run/run_log.h"

#include <cstdio>

#include "base/backends.h"
#include "base/catalog.h"
#include "base/summary.h"
#include "comm.h"
#include "force.h"
#include "integrate.h"
#include "min.h"
#include "pair/driver.h"
#include "pair/no_pair.h"
#include "plan/plan.h"
#include "plan/ternaries.h"
#include "precision/watch.h"
#include "stock/hybrid_view.h"
#include "timer.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

std::string reasons_of(const StepPlan &plan) {
  std::string reasons;
  for (const Obstacle &obstacle : plan.obstacles)
    reasons += (reasons.empty() ? "" : "; ") + obstacle.reason;
  return reasons;
}

// With no pairs to take off the host, the device gains nothing unless the atoms stay there.
std::string why_stock_without_pair(LAMMPS *lmp, const StepPlan &plan) {
  if (!plan.resident()) return reasons_of(plan);
  if (plan.steady_visitor.empty() || settings_of(lmp).device) return {};
  return "there are no pair forces, and " + plan.steady_visitor + " needs the host at every step";
}

void renew_plan(LAMMPS *lmp, bool dynamics, bool set_up) {
  correct_ternaries(lmp);
  std::shared_ptr<const StepPlan> &plan = instance_of(lmp).plan;
  plan = make_plan(lmp);
  NoPair &no_pair = NoPair::of(lmp);
  if (const std::string why = no_pair.on_engine() ? why_stock_without_pair(lmp, *plan) : "";
      !why.empty()) {
    no_pair.leave_to_stock(why);
    plan = make_plan(lmp);
  }
  for (PairDriver *driver : PairDriver::all_of(lmp->force->pair)) {
    if (!driver->on_engine() || driver->offloads() || plan->resident()) continue;
    driver->leave_to_stock("on several MPI ranks it has to be resident, but " +
                           plan->obstacles[0].reason);
    plan = make_plan(lmp);
  }
  PrecisionWatch::of(lmp).begin_run(dynamics, plan->resident(), set_up);
}

std::string explanation(const std::string &text) { return text.empty() ? "" : "  " + text + "\n"; }

std::string lines_of_place(LAMMPS *lmp, const std::string &name, const Placement &placement,
                           const StepPlan &plan) {
  const bool on_engine = placement.device != Device::stock;
  const bool visited = !on_engine && plan.resident();  // beside sub-styles of the device
  const std::string reasons = on_engine || visited ? reasons_of(plan) : placement.reason;
  const Arithmetic arithmetic = on_engine ? instance_of(lmp).arithmetic : Arithmetic{};
  const std::string way =
      reasons.empty() ? "resident" : (on_engine ? "offload: " : "not accelerated: ") + reasons;
  std::string lines = fmt::format("GALE: {} on {}, {}, {}\n", name, name_of(placement.device),
                                  name_of(arithmetic.precision), way);
  if (visited) lines += explanation("on the host: " + placement.reason);
  if (on_engine && plan.resident() && lmp->comm->nprocs > 1) {
    lines += explanation(fmt::format("{} ranks on {} engine{}", lmp->comm->nprocs, plan.engines,
                                     plan.engines > 1 ? "s" : ""));
  }
  return lines;
}

std::string lines_of_style(LAMMPS *lmp, PairDriver &driver, const StepPlan &plan) {
  const Placement &placement = driver.placement();
  std::string lines = lines_of_place(lmp, driver.name(), placement, plan);
  if (!placement.fault.empty()) {
    lines += note_line(
        fmt::format("pair_style {} runs LAMMPS's own code: {}", driver.name(), placement.fault));
  }
  if (!driver.on_engine()) return lines;
  lines += explanation(driver.style().remark());
  if (placement.device == Device::host && !placement.reason.empty())
    lines += explanation("not on a GPU: " + placement.reason);
  lines += explanation(PrecisionWatch::of(lmp).remark());
  const std::string caveat = driver.style().torque_caveat() + driver.style().energy_caveat();
  return caveat.empty() ? lines : lines + note_line(caveat);
}

// People take differences of runs of no steps. Loops other than GALE's do not measure, and so are
// in double.
void set_up_run(LAMMPS *lmp) {
  const Update &update = *lmp->update;
  Instance &instance = instance_of(lmp);
  renew_plan(lmp, update.whichflag == 1 && update.nsteps > 0, /*set_up=*/true);
  instance.traffic = {};
  instance.announced = false;
  const bool own_loop =
      update.whichflag == 1
          ? dynamic_cast<DeviceLoop *>(update.integrate) != nullptr
          : update.whichflag == 2 && dynamic_cast<DeviceLoop *>(update.minimize) != nullptr;
  if (!own_loop) announce(lmp);
}

// `run ... pre no` has no set-up, and a line in the middle of the thermo table would trip parsers.
void end_run(LAMMPS *lmp) {
  Instance &instance = instance_of(lmp);
  announce(lmp);
  instance.announced = false;
  for (const std::string &change : PrecisionWatch::of(lmp).take_changes()) note(lmp, change);
  const Traffic traffic = std::exchange(instance.traffic, {});
  if (traffic.steps() > 0 && instance.wants_summary)
    log_summary(lmp, traffic, instance.plan->engines);
}

const Offer offer_run_log([](Catalog &catalog) {
  catalog.set_up_run = set_up_run;
  catalog.end_run = end_run;
});

}  // namespace

void print_heading(LAMMPS *lmp, const std::string &what, bool in_full) {
  if (lmp->comm->me != 0 || lmp->screen == nullptr) return;
  std::fputs(fmt::format("Setting up {} ...\n", what).c_str(), lmp->screen);
  if (!in_full) return;
  const auto line = [&](const char *name, const auto &value) {
    std::fputs(fmt::format("  {:<14}: {}\n", name, value).c_str(), lmp->screen);
  };
  const Update &update = *lmp->update;
  line("Unit style", update.unit_style);
  line("Current step", update.ntimestep);
  if (update.whichflag == 1) line("Time step", update.dt);
  lmp->timer->print_timeout(lmp->screen);
}

void announce(LAMMPS *lmp) {
  Instance &instance = instance_of(lmp);
  if (std::exchange(instance.announced, true) || !instance.plan || lmp->comm->me != 0) return;
  const StepPlan &plan = *instance.plan;
  std::string lines;
  for (PairDriver *driver : PairDriver::all_of(lmp->force->pair))
    lines += lines_of_style(lmp, *driver, plan);
  if (const NoPair &no_pair = NoPair::of(lmp); no_pair.wanted())
    lines += lines_of_place(lmp, lmp->force->pair_style, no_pair.placement(), plan);
  if (has_device_pair(lmp)) {
    for (const std::string &text : plan.notes) lines += note_line(text);
  }
  const Update &update = *lmp->update;
  if (!lines.empty())
    utils::logmesg(lmp, instance.repeated.of_run(lines, update.whichflag == 2, update.nsteps));
}

void set_up_without_pair(LAMMPS *lmp) {
  if (NoPair::of(lmp).take_new_choice()) guarded(lmp, [&] { set_up_run(lmp); });
}

void resume_run(LAMMPS *lmp) {
  const std::vector<PairDriver *> drivers = PairDriver::all_of(lmp->force->pair);
  for (PairDriver *driver : drivers) driver->coefficients_changed();
  if (!drivers.empty() || NoPair::of(lmp).wanted())
    renew_plan(lmp, lmp->update->whichflag == 1, /*set_up=*/false);
}

void before_host_forces(LAMMPS *lmp) {
  const bool at_set_up = lmp->update->setupflag != 0;
  if (at_set_up) set_up_without_pair(lmp);
  PrecisionWatch &watch = PrecisionWatch::of(lmp);
  if (watch.is_due() && has_device_pair(lmp)) {
    HostProbe probe(lmp);
    watch.measure(probe, at_set_up);
  }
  if (at_set_up) announce(lmp);
}

void choose_precision(LAMMPS *lmp, Residence &residence) {
  PrecisionWatch &watch = PrecisionWatch::of(lmp);
  if (!watch.is_due()) return;
  ResidentProbe probe(lmp, residence);
  watch.measure(probe, /*at_set_up=*/true);
}

void choose_precision_after_forces(LAMMPS *lmp, Residence &residence) {
  if (!PrecisionWatch::of(lmp).is_due()) return;
  choose_precision(lmp, residence);
  // Output may ask the pair style for its per-atom quantities.
  ResidentProbe(lmp, residence).evaluate({});
  residence.coherence().take_from_host(column::forces);
  residence.coherence().send_changes();  // as the rest of the set-up has been
}

}  // namespace gale
