// fix temp/berendsen, temp/rescale and temp/csvr, each with /gale

#include <array>
#include <cmath>

#include "comm.h"
#include "compute/temperature.h"
#include "fix/thermometer.h"
#include "fix/twin.h"
#include "fix_temp_berendsen.h"
#include "fix_temp_rescale.h"
#include "formulas/regulators.h"
#include "stock/ramp.h"
#ifdef GALE_HAS_EXTRA_FIX
#include "fix_temp_csvr.h"
#include "random_mars.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

// A thermostat that multiplies all thermal velocities by one factor.
template <class Stock>
class FixRescaling : public FixTwin<Stock>, public Regulated {
 public:
  FixRescaling(LAMMPS *lmp, int narg, char **arg) : FixTwin<Stock>(lmp, narg, arg) {
    move_temperature_to_gale(lmp, this->id_temp);
  }

  std::string host_only() const override { return first_on_host(this->lmp, {this->temperature}); }

  bool only_queues(ResidentSystem &system) override {
    return this->tstr == nullptr && Thermometer::serves_plainly(system, *this->temperature);
  }

  void end_of_step() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::end_of_step();
    Compute &thermometer = *this->temperature;
    if (!Thermometer::serves(*system, thermometer)) return rescale_from_host(*system);
    thermometer_.measure(*system, *this, thermometer, {true, false}, /*ends_step=*/true,
                         /*with_virial=*/false);
    Regulation made = regulation(*this, Regulation::rescale);
    describe(made.rescaling);
    system->regulate(made);
    scale_thermal(*system, this->groupbit, thermometer, {0, made.outcome});
  }

  void settle() override {
    if (ResidentSystem *system = this->instance_.resident) system->regulators().hear(*this);
  }

  RegulatorState state() const override {
    RegulatorState state{};
    state.energy = this->energy;
    return state;
  }

  void adopt(const Regulator &regulator) override {
    this->energy = regulator.state.energy;
    thermometer_.show(regulator.found, *this->temperature);
    if (regulator.found.frozen != 0) refuse_zero();
    if (regulator.found.target != 0) this->t_target = regulator.found.target;
  }

 protected:
  virtual void complete(Regulation::Rescale &rule) = 0;
  virtual void refuse_zero() const {}

 private:
  void describe(Regulation::Rescale &rule) {
    find_target();
    rule.target = this->t_target;
    rule.freedom = this->temperature->dof;
    rule.heat_capacity = rule.freedom * this->force->boltz / 2;
    complete(rule);
  }

  void rescale_from_host(ResidentSystem &system) {
    settle();
    Compute &thermometer = *this->temperature;
    const double present = thermometer.compute_scalar();
    if (thermometer.dof < 1) return;
    if (present == 0) refuse_zero();
    Regulation::Rescale rule{};
    describe(rule);
    const double factor = rescaling_factor(rule, present, this->t_target);
    if (factor == 1) return;
    this->energy += heat_taken(rule, present, factor);
    scale_thermal(system, this->groupbit, thermometer, {factor});
  }

  void find_target() {
    const Update &run = *this->update;
    if (this->tstr == nullptr) {
      this->t_target = ramped(run, this->t_start, this->t_stop);
      return;
    }
    this->modify->clearstep_compute();
    this->t_target = this->input->variable->compute_equal(this->tvar);
    if (this->t_target < 0) {
      this->error->one(FLERR, "Fix {} variable {} returned negative temperature",
                       stock_name(this->style), this->tstr);
    }
    this->modify->addstep_compute(run.ntimestep + this->nevery);
  }

  Thermometer thermometer_{this->lmp};
};

class FixTempBerendsenGale : public FixRescaling<FixTempBerendsen> {
 public:
  using FixRescaling::FixRescaling;

 protected:
  void complete(Regulation::Rescale &rule) override {
    rule.rule = Regulation::Rescale::berendsen;
    rule.strength = update->dt / t_period;
  }
  void refuse_zero() const override {
    error->all(FLERR, "Computed current temperature for fix temp/berendsen must not be 0.0");
  }
};

class FixTempRescaleGale : public FixRescaling<FixTempRescale> {
 public:
  using FixRescaling::FixRescaling;

 protected:
  void complete(Regulation::Rescale &rule) override {
    rule.rule = Regulation::Rescale::window;
    rule.strength = fraction;
    rule.width = t_window;
  }
  void refuse_zero() const override {
    error->all(FLERR, "Computed temperature for fix temp/rescale cannot be 0.0");
  }
};

#ifdef GALE_HAS_EXTRA_FIX
class FixTempCsvrGale : public FixRescaling<FixTempCSVR> {
 public:
  using FixRescaling::FixRescaling;

 protected:
  // With stock's random numbers, which do not depend on the temperature.
  void complete(Regulation::Rescale &rule) override {
    rule.rule = Regulation::Rescale::csvr;
    rule.strength = 1 - std::exp(-update->dt / t_period);
    std::array<double, 2> drawn{};
    if (comm->me == 0) drawn = {random->gaussian(), sumnoises(static_cast<int>(rule.freedom - 1))};
    MPI_Bcast(drawn.data(), 2, MPI_DOUBLE, 0, world);
    rule.noise = drawn[0];
    rule.spread = drawn[1];
  }
};
#endif

const Offer offer_rescaling([](Catalog &catalog) {
  catalog.add<Fix, FixTempBerendsenGale>("fix", "temp/berendsen/gale");
  catalog.add<Fix, FixTempRescaleGale>("fix", "temp/rescale/gale");
#ifdef GALE_HAS_EXTRA_FIX
  catalog.add<Fix, FixTempCsvrGale>("fix", "temp/csvr/gale");
#endif
});

}  // namespace
}  // namespace gale
