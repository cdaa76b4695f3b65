// fix temp/berendsen, temp/rescale and temp/csvr, each with /gale

#include <cmath>

#include "comm.h"
#include "compute/temperature.h"
#include "fix/twin.h"
#include "fix_temp_berendsen.h"
#include "fix_temp_rescale.h"
#ifdef GALE_HAS_EXTRA_FIX
#include "fix_temp_csvr.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

// A thermostat that multiplies all thermal velocities by one factor.
template <class Stock>
class FixRescaling : public FixTwin<Stock> {
 public:
  FixRescaling(LAMMPS *lmp, int narg, char **arg) : FixTwin<Stock>(lmp, narg, arg) {
    move_temperature_to_gale(lmp, this->id_temp);
  }

  std::string host_only() const override { return first_on_host(this->lmp, {this->temperature}); }

  void end_of_step() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::end_of_step();
    Compute &thermometer = *this->temperature;
    const double present = thermometer.compute_scalar();
    if (thermometer.dof < 1) return;
    find_target();
    const double heat_capacity = thermometer.dof * this->force->boltz / 2;
    const double factor = factor_for(present, heat_capacity);
    if (factor == 1) return;
    this->energy += heat_capacity * present * (1 - factor * factor);
    scale_thermal(*system, this->groupbit, thermometer, times(factor));
  }

 protected:
  virtual double factor_for(double present, double heat_capacity) = 0;

 private:
  void find_target() {
    const Update &run = *this->update;
    if (this->tstr == nullptr) {
      const auto done = static_cast<double>(run.ntimestep - run.beginstep);
      const double share = done != 0 ? done / static_cast<double>(run.endstep - run.beginstep) : 0;
      this->t_target = this->t_start + share * (this->t_stop - this->t_start);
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
};

// Berendsen et al., J. Chem. Phys. 81, 3684 (1984).
class FixTempBerendsenGale : public FixRescaling<FixTempBerendsen> {
 public:
  using FixRescaling::FixRescaling;

 protected:
  double factor_for(double present, double /*heat_capacity*/) override {
    if (present == 0)
      error->all(FLERR, "Computed current temperature for fix temp/berendsen must not be 0.0");
    return std::sqrt(1 + update->dt / t_period * (t_target / present - 1));
  }
};

class FixTempRescaleGale : public FixRescaling<FixTempRescale> {
 public:
  using FixRescaling::FixRescaling;

 protected:
  double factor_for(double present, double /*heat_capacity*/) override {
    if (present == 0) error->all(FLERR, "Computed temperature for fix temp/rescale cannot be 0.0");
    if (!(std::abs(present - t_target) > t_window)) return 1;
    t_target = present - fraction * (present - t_target);
    return std::sqrt(t_target / present);
  }
};

#ifdef GALE_HAS_EXTRA_FIX
// Bussi, Donadio and Parrinello, J. Chem. Phys. 126, 014101 (2007), with stock's random numbers.
class FixTempCsvrGale : public FixRescaling<FixTempCSVR> {
 public:
  using FixRescaling::FixRescaling;

 protected:
  double factor_for(double present, double heat_capacity) override {
    double factor =
        comm->me == 0 ? resamplekin(present * heat_capacity, t_target * heat_capacity) : 0;
    MPI_Bcast(&factor, 1, MPI_DOUBLE, 0, world);
    return factor;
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
