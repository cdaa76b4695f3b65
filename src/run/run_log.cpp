#include "run/run_log.h"

#include "base/backends.h"
#include "base/catalog.h"
#include "base/summary.h"
#include "comm.h"
#include "force.h"
#include "integrate.h"
#include "min.h"
#include "pair/driver.h"
#include "plan/plan.h"
#include "precision/watch.h"
#include "stock/hybrid_view.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

void renew_plan(LAMMPS *lmp, bool dynamics, bool set_up) {
  std::shared_ptr<const StepPlan> &plan = instance_of(lmp).plan;
  plan = make_plan(lmp);
  for (PairDriver *driver : PairDriver::all_of(lmp->force->pair)) {
    if (!driver->on_engine() || driver->offloads() || plan->resident()) continue;
    driver->leave_to_stock("on several MPI ranks it has to be resident, but " +
                           plan->obstacles[0].reason);
    plan = make_plan(lmp);
  }
  PrecisionWatch::of(lmp).begin_run(dynamics, plan->resident(), set_up);
}

void describe_style(LAMMPS *lmp, PairDriver &driver, const StepPlan &plan) {
  const Placement &placement = driver.placement();
  const bool visited = !driver.on_engine() && plan.resident();  // beside sub-styles of the device
  std::string reasons = driver.on_engine() || visited ? "" : placement.reason;
  for (const Obstacle &obstacle : plan.obstacles) {
    if (driver.on_engine()) reasons += (reasons.empty() ? "" : "; ") + obstacle.reason;
  }
  const Arithmetic arithmetic = driver.on_engine() ? instance_of(lmp).arithmetic : Arithmetic{};
  utils::logmesg(lmp, "GALE: {} on {}, {}, {}\n", driver.name(), name_of(placement.device),
                 name_of(arithmetic.precision),
                 reasons.empty() ? "resident" : "offload: " + reasons);
  const auto explain = [&](const std::string &text) {
    if (!text.empty()) utils::logmesg(lmp, "  {}\n", text);
  };
  if (visited) explain("on the host: " + placement.reason);
  if (!placement.fault.empty()) {
    note(lmp,
         fmt::format("pair_style {} runs LAMMPS's own code: {}", driver.name(), placement.fault));
  }
  if (!driver.on_engine()) return;
  if (plan.resident() && lmp->comm->nprocs > 1) {
    explain(fmt::format("{} ranks on {} engine{}", lmp->comm->nprocs, plan.engines,
                        plan.engines > 1 ? "s" : ""));
  }
  explain(driver.style().remark());
  if (placement.device == Device::host && !placement.reason.empty())
    explain("not on a GPU: " + placement.reason);
  explain(PrecisionWatch::of(lmp).remark());
  const std::string caveat = driver.style().torque_caveat();
  if (!caveat.empty()) note(lmp, caveat);
}

void announce(LAMMPS *lmp) {
  Instance &instance = instance_of(lmp);
  if (std::exchange(instance.announced, true) || !instance.plan || lmp->comm->me != 0) return;
  for (PairDriver *driver : PairDriver::all_of(lmp->force->pair))
    describe_style(lmp, *driver, *instance.plan);
  if (!has_device_pair(lmp->force->pair)) return;
  for (const std::string &text : instance.plan->notes) note(lmp, text);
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

void resume_run(LAMMPS *lmp) {
  const std::vector<PairDriver *> drivers = PairDriver::all_of(lmp->force->pair);
  for (PairDriver *driver : drivers) driver->coefficients_changed();
  if (!drivers.empty()) renew_plan(lmp, lmp->update->whichflag == 1, /*set_up=*/false);
}

void before_host_forces(LAMMPS *lmp) {
  const bool at_set_up = lmp->update->setupflag != 0;
  PrecisionWatch &watch = PrecisionWatch::of(lmp);
  if (watch.is_due() && has_device_pair(lmp->force->pair)) {
    HostProbe probe(lmp);
    watch.measure(probe, at_set_up);
  }
  if (at_set_up) announce(lmp);
}

void finish_set_up(LAMMPS *lmp, Residence *residence) {
  if (residence != nullptr) {
    ResidentProbe probe(lmp, *residence);
    PrecisionWatch::of(lmp).measure(probe, /*at_set_up=*/true);
    probe.evaluate({});  // output may ask the pair style for its per-atom quantities
    residence->coherence().take_from_host(column::forces);
    residence->coherence().send_changes();  // as the rest of the set-up has been
  }
  announce(lmp);
}

}  // namespace gale
