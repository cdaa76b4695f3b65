// How a fix has the device measure its temperature, with no word to the host.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "compute/temperature.h"
#include "resident/operations.h"

namespace gale {

class Thermometer {
 public:
  explicit Thermometer(LAMMPS_NS::LAMMPS *lmp) : lmp_(lmp) {}

  // Several engines add up their sums on the host.
  static bool serves(ResidentSystem &system, const LAMMPS_NS::Compute &temperature) {
    const auto *twin = dynamic_cast<const DeviceTemperature *>(&temperature);
    return twin != nullptr && twin->plain_sum() && temperature.dof >= 1 &&
           system.routes().team().engines() == 1;
  }

  // What stock would have the compute find.
  struct Asked {
    bool scalar, vector;
  };

  void measure(ResidentSystem &system, Regulated &fix, LAMMPS_NS::Compute &temperature, Asked asked,
               bool ends_step, bool with_virial) {
    const LAMMPS_NS::Force &units = *lmp_->force;
    Regulation made = regulation(fix, Regulation::measure);
    Regulation::Measure &rule = made.measuring;
    rule.sum = dynamic_cast<DeviceTemperature &>(temperature).plain_sum().value_or(KineticSum{});
    rule.energy_unit = units.mvv2e;
    rule.per_degree = per_degree_ = 1 / (temperature.dof * units.boltz);
    rule.ends_step = ends_step;
    rule.with_virial = with_virial;
    system.regulate(made);
    asked_ = asked;
    step_ = lmp_->update->ntimestep;
    if (asked.scalar) temperature.invoked_scalar = -1;
    if (asked.vector) temperature.invoked_vector = -1;
  }

  // Leaves the compute as stock would have, since a pressure goes by its last values of the step.
  void show(const Findings &found, LAMMPS_NS::Compute &temperature) {
    const Asked asked = std::exchange(asked_, {});
    if (asked.scalar && temperature.invoked_scalar == -1) {
      temperature.invoked_scalar = step_;
      temperature.scalar = found.measured.value[0] * per_degree_;
    }
    if (asked.vector && temperature.invoked_vector == -1) {
      temperature.invoked_vector = step_;
      std::copy_n(found.measured.value + 1, 6, temperature.vector);
    }
  }

 private:
  LAMMPS_NS::LAMMPS *lmp_;
  Asked asked_{};
  LAMMPS_NS::bigint step_ = 0;
  double per_degree_ = 0;
};

}  // namespace gale
