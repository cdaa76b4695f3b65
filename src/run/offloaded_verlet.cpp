#include "run/offloaded_verlet.h"

#include <algorithm>
#include <set>
#include <utility>

#include "atom.h"
#include "base/scoped.h"
#include "comm.h"
#include "fix.h"
#include "force.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "resident/pair_parts.h"
#include "run/run_log.h"
#include "stock/internals.h"
#include "stock/reneighbor.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr const char *join_id = "GALE_JOIN";

// Collects the pair forces after the bonded and k-space terms, which the host found meanwhile.
class FixJoin : public Fix {
 public:
  using Fix::Fix;
  int setmask() override { return FixConst::PRE_REVERSE; }
  void pre_reverse(int /*eflag*/, int /*vflag*/) override {
    if (PairDriver *driver = PairDriver::of(force->pair)) driver->join();
  }
};

}  // namespace

void OffloadedVerlet::register_join(LAMMPS *lmp) {
  (*lmp->modify->fix_map)[join_id] = [](LAMMPS *instance, int narg, char **arg) {
    return static_cast<Fix *>(new FixJoin(instance, narg, arg));
  };
}

void OffloadedVerlet::init() {
  const bool host_has_work = force->kspace != nullptr || atom->molecular != Atom::ATOMIC;
  const bool wanted = PairDriver::of(force->pair) != nullptr && host_has_work;
  const bool has_join = modify->get_fix_by_id(join_id) != nullptr;
  if (wanted && !has_join) modify->add_fix(fmt::format("{0} all {0}", join_id));
  if (!wanted && has_join) modify->delete_fix(join_id);
  Verlet::init();
}

void OffloadedVerlet::set_up_on_host(bool steps_on_device) {
  const Scoped<bool> later(awaits_device_, steps_on_device);
  Verlet::setup_minimal(0);
  update->setupflag = 1;
}

// No other term gives forces, and no fix acts between the move and the forces' return.
bool OffloadedVerlet::pair_acts_alone() const {
  const int around_forces = modify->n_pre_exchange + modify->n_pre_neighbor +
                            modify->n_post_neighbor + modify->n_pre_force + modify->n_pre_reverse;
  return around_forces == 0 && force->kspace == nullptr && atom->molecular == Atom::ATOMIC;
}

JoinsKicks *OffloadedVerlet::sole_integrator() const {
  std::set<Fix *> integrators;
  for (const Hook hook : {initial_integrate, final_integrate}) {
    for (const HookedFix &hooked : fixes_at(lmp, hook, false)) integrators.insert(hooked.fix);
  }
  if (integrators.size() != 1 || !suits_host_motion(lmp)) return nullptr;
  return dynamic_cast<JoinsKicks *>(*integrators.begin());
}

void OffloadedVerlet::run_offloaded(int steps) {
  PairDriver *driver = PairDriver::of(force->pair);
  if (driver == nullptr || !driver->on_engine() || pair_compute_flag == 0 ||
      !modify->get_fix_by_style("^mdi").empty()) {
    return Verlet::run(steps);
  }
  if (pair_acts_alone()) {
    std::vector<int> periods;
    for (const HookedFix &hooked : fixes_at(lmp, end_of_step, false))
      periods.push_back(hooked.period);
    JoinsKicks *integrator = sole_integrator();
    repeat(steps,
           [&](const auto & /*goes_on*/) { step_with_pair_alone(*driver, integrator, periods); });
    if (integrator != nullptr && std::exchange(integrator->owes_kick, false))
      modify->final_integrate();
    return;
  }
  // A fix that acts between the start of the pair forces and their end might read them.
  const Scoped<bool> overlapping(overlapping_, modify->get_fix_by_id(join_id) != nullptr &&
                                                   modify->n_pre_force == 0 &&
                                                   modify->n_pre_reverse == 1);
  Verlet::run(steps);
}

// A full list puts no force on ghosts, so none is sent home, and a rank that has its forces goes on
// while others still wait for the GPU.
void OffloadedVerlet::step_with_pair_alone(PairDriver &driver, JoinsKicks *integrator,
                                           const std::vector<int> &periods) {
  const bigint now = update->ntimestep;
  modify->initial_integrate(vflag);
  modify->post_integrate();
  timer->stamp(Timer::MODIFY);
  if (neighbor->decide() != 0) {
    reneighbor_host(lmp, sort_is_due(lmp));
  } else {
    comm->forward_comm();
  }
  timer->stamp(Timer::COMM);

  before_host_forces(lmp);
  driver.defer_next();
  force->pair->compute(eflag, vflag);
  const bool forces_alone = torqueflag == 0 && extraflag == 0;
  if (!forces_alone) Verlet::force_clear();
  driver.join(/*overwrite=*/forces_alone);
  timer->stamp(Timer::PAIR);

  modify->post_force(vflag);
  if (integrator != nullptr && now != output->next &&
      std::none_of(periods.begin(), periods.end(), [&](int period) { return now % period == 0; })) {
    integrator->owes_kick = true;
  } else {
    modify->final_integrate();
    modify->end_of_step();
  }
  timer->stamp(Timer::MODIFY);
  if (now != output->next) return;
  output->write(now);
  timer->stamp(Timer::OUTPUT);
}

// Verlet::run calls this just ahead of the pair style, which a fix may have replaced meanwhile.
void OffloadedVerlet::force_clear() {
  if (!awaits_device_) before_host_forces(lmp);
  Verlet::force_clear();
  PairDriver *driver = overlapping_ ? PairDriver::of(force->pair) : nullptr;
  if (driver != nullptr) driver->defer_next();
}

}  // namespace gale
