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
    return twin != nullptr && twin->has_fixed_freedom() && temperature.dof >= 1 &&
           system.routes().team().engines() == 1;
  }
  // The same with no action, and with the tensor that a barostat takes.
  static bool serves_plainly(ResidentSystem &system, const LAMMPS_NS::Compute &temperature) {
    return serves(system, temperature) &&
           dynamic_cast<const DeviceTemperature &>(temperature).plain_sum();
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
    auto &twin = dynamic_cast<DeviceTemperature &>(temperature);
    const std::optional<KineticSum> plain = twin.plain_sum();
    if (!plain) twin.feed_regulator(system);
    rule.by_action = !plain;
    rule.sum = plain.value_or(KineticSum{});
    rule.energy_unit = units.mvv2e;
    rule.per_degree = per_degree_ = 1 / (temperature.dof * units.boltz);
    rule.ends_step = ends_step;
    rule.with_virial = with_virial;
    system.regulate(made);
    asked_ = asked;
    step_ = lmp_->update->ntimestep;
    if (asked.scalar) temperature.invoked_scalar = DeviceTemperature::unheard;
    if (asked.vector) temperature.invoked_vector = DeviceTemperature::unheard;
  }

  // Leaves the compute as stock would have, since a pressure goes by its last values of the step.
  void show(const Findings &found, LAMMPS_NS::Compute &temperature) {
    const Asked asked = std::exchange(asked_, {});
    if (asked.scalar && temperature.invoked_scalar == DeviceTemperature::unheard) {
      temperature.invoked_scalar = step_;
      temperature.scalar = found.measured.value[0] * per_degree_;
    }
    if (asked.vector && temperature.invoked_vector == DeviceTemperature::unheard) {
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
