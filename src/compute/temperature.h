// The /gale temperatures, and how thermostats use them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compute/twin.h"
#include "error.h"
#include "force.h"
#include "formulas/actions/thermal.h"
#include "update.h"

namespace gale {

// Replaces a stock temperature without keywords by its GALE twin. This is for those that LAMMPS
// makes by itself, with no suffix or before the plugin is loaded.
void move_temperature_to_gale(LAMMPS_NS::LAMMPS *lmp, const std::string &id);

// "with compute 1 (temp/ramp)" for the first of them that needs the host's atoms, or nothing.
std::string first_on_host(LAMMPS_NS::LAMMPS *lmp,
                          const std::vector<LAMMPS_NS::Compute *> &computes);

// Multiplies the thermal velocities of a group, as a thermostat with this temperature sees them, by
// the factor plus the matrix `by`. The factor scales this spin too.
void scale_thermal(ResidentSystem &system, int group_bit, LAMMPS_NS::Compute &temperature,
                   Factor factor, Spin spin = Spin::none, const Triangular &by = {},
                   const Triangular &of_flow = {});

constexpr Triangular times(double factor) { return {factor, factor, factor, 0, 0, 0}; }

// Stock removes the bias that a temperature found last, whoever asked for it. On the device the
// fixes that act and the output each have their own, so that output changes no bit of the motion.
class DeviceTemperature {
 public:
  enum Asker : std::uint8_t { output, acting_fix, askers };

  // Stands for the step of a value that a regulator has found, and the host has yet to hear.
  static constexpr LAMMPS_NS::bigint unheard = -2;

  virtual ~DeviceTemperature() noexcept(false) {}
  virtual Bias bias(ResidentSystem & /*system*/) { return {}; }
  // Whether it is a kinetic energy over `dof`, which stays the same.
  virtual bool has_fixed_freedom() const = 0;
  // The sum that gives it, if it is that and has no bias.
  virtual std::optional<KineticSum> plain_sum() const = 0;
  // Finds the bias, and leaves that energy on the device for a Regulation::Measure.
  virtual void feed_regulator(ResidentSystem &system) = 0;
  // Finds the bias, unless this asker or an acting fix has done so on this step.
  virtual void find_bias_once(ResidentSystem &system, bool for_tensor) = 0;

 protected:
  static Asker asker(const ResidentSystem &system) {
    return system.caller().acts ? acting_fix : output;
  }
  // Whose bias the asker is to use.
  Asker holder(const ResidentSystem &system) const {
    return system.caller().acts ? acting_fix : last_asker_;
  }

  Asker last_asker_ = acting_fix;
};

template <class Stock, class = void>
constexpr bool has_factor = false;
template <class Stock>
constexpr bool has_factor<Stock, std::void_t<decltype(&Stock::tfactor)>> = true;

template <class Stock>
class TemperatureTwin : public ComputeTwin<Stock>, public DeviceTemperature {
 public:
  TemperatureTwin(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg)
      : ComputeTwin<Stock>(lmp, narg, arg) {
    // Stock leaves it unset until the set-up, whose forces may come first and read a temperature.
    if constexpr (has_factor<Stock>) this->tfactor = 0;
  }

  void init() override {
    ComputeTwin<Stock>::init();
    found_at_.fill({-1, -1});
  }

  double compute_scalar() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) {
      Stock::compute_scalar();
      after_stock_code();
      return this->scalar;
    }
    this->invoked_scalar = this->update->ntimestep;
    const Sums sums = find(*system, false);
    const double members = count_freedom(*system, sums[6]);
    if (this->dof < 0 && members > 0) {
      this->error->all(FLERR, "Temperature compute degrees of freedom < 0");
    }
    const double per_energy = this->dof > 0 ? 1 / (this->dof * this->force->boltz) : 0;
    return this->scalar = (sums[0] + sums[1] + sums[2]) * per_energy;
  }

  void compute_vector() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) {
      Stock::compute_vector();
      return after_stock_code();
    }
    this->invoked_vector = this->update->ntimestep;
    std::copy_n(find(*system, true).begin(), 6, this->vector);
  }

  bool has_fixed_freedom() const override {
    return this->dynamic == 0 && this->tempbias != of_region;
  }

  void feed_regulator(ResidentSystem &system) override {
    renew_bias(system, false);
    system.apply({this, 3}, this->groupbit, RegulatedEnergy{{}, thermal_energy(system)});
  }

  std::optional<KineticSum> plain_sum() const override {
    if (this->tempbias != 0 || spin_ == Spin::sphere || !has_fixed_freedom()) return {};
    return KineticSum{this->groupbit, translation_, spin_ == Spin::ellipsoid, true};
  }

  void find_bias_once(ResidentSystem &system, bool for_tensor) override {
    for (const Asker who : {acting_fix, asker(system)}) {
      if (found_at_[who][for_tensor ? 1 : 0] == this->update->ntimestep) return;
    }
    for_tensor ? compute_vector() : static_cast<void>(compute_scalar());
  }

 protected:
  using Sums = std::array<double, 7>;  // as those of ThermalEnergy
  static constexpr int of_region = 2;  // the `tempbias` of bodies that take their bias from one

  virtual void find_bias(ResidentSystem & /*system*/, bool /*for_tensor*/) {}
  // The stock code has found the bias, at set-up or for a fix on the host.
  virtual void take_bias_from_host() {}

  // Sets `dof`, and returns the number of atoms that count.
  virtual double count_freedom(ResidentSystem &system, double /*in_region*/) {
    if (this->dynamic != 0 && counted_.is_new(system)) {
      Stock::setup();
    }
    return this->natoms_temp;
  }

  bool translation_ = true;
  Spin spin_ = Spin::none;

 private:
  void after_stock_code() {
    const ResidentSystem *system = this->instance_.resident;
    if (system == nullptr || system->caller().acts) take_bias_from_host();
  }

  void renew_bias(ResidentSystem &system, bool for_tensor) {
    found_at_[asker(system)][for_tensor ? 1 : 0] = this->update->ntimestep;
    last_asker_ = asker(system);
    find_bias(system, for_tensor);
  }

  ThermalEnergy thermal_energy(ResidentSystem &system) {
    return {{}, bias(system), translation_, spin_};
  }

  Sums find(ResidentSystem &system, bool for_tensor) {
    renew_bias(system, for_tensor);
    Sums sums{};
    if (this->tempbias == 0 && spin_ != Spin::sphere) {
      std::copy_n(system.kinetic(this->groupbit, translation_, spin_ == Spin::ellipsoid).begin(), 6,
                  sums.begin());
    } else {
      std::copy_n(system.measure(this, this->groupbit, thermal_energy(system)).begin(), 7,
                  sums.begin());
    }
    for (int k = 0; k < 6; ++k) sums[k] *= this->force->mvv2e;
    return sums;
  }

  Revision counted_;
  std::array<std::array<LAMMPS_NS::bigint, 2>, askers>
      found_at_{};  // by the scalar, and the tensor
};

}  // namespace gale
