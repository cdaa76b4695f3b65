#include "run/verlet_gale.h"

#include <functional>
#include <optional>
#include <tuple>
#include <utility>

#include "base/backends.h"
#include "base/words.h"
#include "force.h"
#include "input.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "plan/needs.h"
#include "precision/watch.h"
#include "resident/topology.h"
#include "run/offloaded_verlet.h"
#include "run/resident_loop.h"
#include "run/run_log.h"
#include "run/set_up.h"
#include "run/verlet_step.h"
#include "stock/reneighbor.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class VerletGale : public OffloadedVerlet, public ResidentLoop {
 public:
  using OffloadedVerlet::OffloadedVerlet;

  void init() override {
    begin_init(lmp);
    OffloadedVerlet::init();
  }

  void setup(int flag) override {
    residence_.reset();
    just_set_up_ = false;
    tempering_ = input->command != nullptr && among(input->command, "temper temper/npt");
    if (!has_device_pair(lmp) || lmp->kokkos != nullptr) return Verlet::setup(flag);
    print_heading(lmp, "Verlet run", flag != 0);
    SetUp set_up(lmp);
    if (set_up.on_device()) {
      ev_set(update->ntimestep);
      residence_ = set_up.finish(eflag, vflag, flag);
      // Another command may look at the forces before any step.
      if (!instance_.in_run_command)
        guarded(lmp, [&] { residence_->coherence().come_home(/*with_ghosts=*/true); });
    } else {
      finish_set_up_on_host(flag);
    }
    just_set_up_ = residence_ != nullptr;
  }

  void setup_minimal(int flag) override {
    // Without `flag` it relies on the host's ghosts and lists.
    if (residence_ && flag == 0) reneighbor_host(lmp);
    residence_.reset();
    just_set_up_ = false;
    Verlet::setup_minimal(flag);
  }

  void run(int steps) override {
    if (steps == 0) return;
    const bool fresh = std::exchange(just_set_up_, false);
    const bool after_exchange = !fresh && tempering_ && residence_;
    const bool after_minimization = instance_.plan && instance_.plan->minimizing;
    const bool was_resident = is_resident();
    if (!fresh && !after_exchange) resume_run(lmp);
    if (!is_resident()) {
      if (residence_) reneighbor_with_forces(lmp);
      if (was_resident) relist_bonded_hybrids(lmp);
      residence_.reset();
      return run_offloaded(steps);
    }
    if (after_exchange) {
      residence_->coherence().touch(column::v);
    } else if (!fresh) {
      guarded(lmp, [&] { resume(after_minimization); });
    }
    Stepper stepper(lmp, *residence_);
    try {
      VerletStep step(lmp, stepper);
      const auto take_step = [&](const auto &goes_on) {
        step.take(eflag, vflag, std::cref(goes_on));
      };
      stepper.take([&] { repeat(steps, take_step); }, needs_of_exchange());
    } catch (...) {
      residence_.reset();
      throw;
    }
  }

  // Commands such as prd take many short runs in a row, and read no ghosts between them.
  void cleanup() override {
    tempering_ = false;
    if (residence_ && residence_->coherence().fits_host()) {
      guarded(lmp, [&] { residence_->coherence().come_home(/*with_ghosts=*/true); });
      if (update->nsteps > 0) sum_thermo_on_host();
    }
    Verlet::cleanup();
  }

 private:
  void finish_set_up_on_host(int flag) {
    const bool steps_on_device = update->nsteps > 0 && is_resident();
    set_up_on_host(steps_on_device);
    const auto load = [&] { guarded(lmp, [&] { residence_ = Residence::set_up(lmp); }); };
    if (steps_on_device && PrecisionWatch::of(lmp).is_due()) {
      load();
      guarded(lmp, [&] { choose_precision_after_forces(lmp, *residence_); });
    }
    announce(lmp);
    output->setup(flag);
    update->setupflag = 0;
    // No sooner, since the output may ask the pair style's own engine for per-atom quantities.
    if (steps_on_device && !residence_) load();
  }

  bool is_resident() const {
    const auto &plan = instance_of(lmp).plan;
    return has_device_pair(lmp) && plan && plan->resident();
  }

  // Between two of its runs, temper reads the energy and scales the velocities.
  std::optional<Fields> needs_of_exchange() const {
    if (!tempering_) return {};
    return Needs(lmp).add_compute(modify->get_compute_by_id("thermo_pe")).fields() | column::v |
           field::fix_data;
  }

  // Between runs, $(temp) is the last line's value, or is summed again if a dump has followed that
  // line. Both must have the same bits.
  void sum_thermo_on_host() {
    const ThermoInputs thermo = thermo_inputs(lmp);
    if (thermo.temperature == nullptr || thermo.temperature->tempbias != 0) return;
    for (Compute *compute : {thermo.temperature, thermo.pressure}) {
      if (compute == nullptr) continue;
      if (compute->invoked_scalar == update->ntimestep) compute->compute_scalar();
      if (compute->invoked_vector == update->ntimestep) compute->compute_vector();
    }
  }

  void resume(bool after_minimization) {
    if (residence_ && residence_->coherence().fits_host()) return residence_->coherence().resume();
    release_systems(lmp);
    if (after_minimization) residence_ = Residence::as_listed(lmp);
    if (residence_) return;
    // The script asked for no rebuild, so the next comes when it would have.
    auto counters = std::tie(neighbor->ago, neighbor->ncalls);
    const std::tuple<int, bigint> kept = counters;
    reneighbor_with_forces(lmp);
    counters = kept;
    residence_ = std::make_unique<Residence>(lmp);
  }

  Instance &instance_ = instance_of(lmp);
  bool just_set_up_ = false, tempering_ = false;
};

Integrate *make_verlet(LAMMPS *lmp, int narg, char **arg) { return new VerletGale(lmp, narg, arg); }

}  // namespace

void register_verlet(LAMMPS *lmp) {
  (*lmp->update->integrate_map)["verlet/gale"] = make_verlet;
  OffloadedVerlet::register_join(lmp);
}

void take_over_verlet(LAMMPS *lmp) {
  Update &update = *lmp->update;
  (*update.integrate_map)["verlet"] = make_verlet;
  if (update.whichflag != 0 || typeid(*update.integrate) != typeid(Verlet)) return;
  delete update.integrate;
  update.integrate = new VerletGale(lmp, 0, nullptr);
  update.first_update = 0;  // `run ... pre no` must not skip the new style's set-up
}

}  // namespace gale
