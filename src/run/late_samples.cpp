#include "run/late_samples.h"

#include <algorithm>
#include <utility>

#include "base/scoped.h"
#include "compute/temperature.h"
#include "modify.h"
#include "stock/defined.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {

// What a regulator has found can be heard only with its state, which moves on.
bool LateSamples::suits(const Task &task) const {
  if (!task.sampled_temperatures || update->ntimestep % task.fix->global_freq == 0 ||
      residence_.team().engines() > 1 || residence_.regulators().need_virial() ||
      settings_of(lmp).audit) {
    return false;
  }
  const auto is_plain = [](const Compute *temperature) {
    const auto *twin = dynamic_cast<const DeviceTemperature *>(temperature);
    return twin != nullptr && twin->plain_sum() &&
           temperature->invoked_scalar != DeviceTemperature::unheard;
  };
  return std::all_of(task.sampled_temperatures->begin(), task.sampled_temperatures->end(),
                     is_plain);
}

void LateSamples::put_off(const std::vector<const Task *> &tasks) {
  waiting_ = tasks;
  step_ = update->ntimestep;
  last_energy_ = update->eflag_global;
  last_virial_ = update->vflag_global;
  std::vector<KineticSum> sums;
  for (const Task *task : tasks) {
    for (const Compute *temperature :
         task->sampled_temperatures.value_or(std::vector<Compute *>{})) {
      const KineticSum sum =
          dynamic_cast<const DeviceTemperature &>(*temperature).plain_sum().value_or(KineticSum{});
      if (std::none_of(sums.begin(), sums.end(),
                       [&](const KineticSum &other) { return other.is_of_same(sum); }))
        sums.push_back(sum);
    }
  }
  residence_.forces().keep_results(std::move(sums));
  if (!go_on_at_once()) return;
  // The fixes would ask for the next step's totals too late.
  for (Compute *compute : computes_of(*modify)) {
    const bool is_total = compute->peflag != 0 || compute->pressflag != 0;
    if (is_total && compute->matchstep(step_) != 0) compute->addstep(step_ + 1);
  }
}

bool LateSamples::go_on_at_once() const {
  return std::any_of(waiting_.begin(), waiting_.end(),
                     [](const Task *task) { return task->fix->nevery == 1; });
}

void LateSamples::take() {
  if (waiting_.empty()) return;
  const Scoped<bigint> step(update->ntimestep, step_);
  const Scoped<bigint> energy(update->eflag_global, last_energy_);
  const Scoped<bigint> virial(update->vflag_global, last_virial_);
  Caller caller;
  caller.late = true;
  const Scoped<Caller> call(residence_.caller(), caller);
  residence_.forces().collect_totals();
  for (const Task *task : std::exchange(waiting_, {})) task->fix->end_of_step();
}

}  // namespace gale
