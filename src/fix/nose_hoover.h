// The twin of a Nose-Hoover fix. Where the device cannot take its whole steps, the chains and the
// box stay with the inherited code, and only its loops over the atoms move.
#pragma once

#include "compute/temperature.h"
#include "domain.h"
#include "fix/nose_hoover_steps.h"
#include "fix/twin.h"
#include "fix_nvt_sllod.h"
#include "formulas/actions/spheres.h"
#include "formulas/regulators.h"

namespace gale {

template <class Stock, Spin spin>
class FixNoseHoover : public FixTwin<Stock> {
 public:
  FixNoseHoover(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg) : FixTwin<Stock>(lmp, narg, arg) {
    if (plain) this->keeps_suffix_ = true;
    move_temperature_to_gale(lmp, this->id_temp);
  }

  std::string host_only() const override {
    return first_on_host(this->lmp,
                         {this->temperature, this->pstat_flag != 0 ? this->pressure : nullptr});
  }

  bool only_queues(ResidentSystem &system) override {
    return this->pstat_flag == 0 && steps_.serve(system) && steps_.only_push();
  }

  void initial_integrate(int vflag) override {
    ResidentSystem *system = this->device();
    if (system == nullptr || !steps_.open(*system)) Stock::initial_integrate(vflag);
  }

  void final_integrate() override {
    ResidentSystem *system = this->device();
    if (system == nullptr || !steps_.close(*system)) Stock::final_integrate();
  }

  void settle() override {
    if (ResidentSystem *system = this->instance_.resident) system->regulators().hear(steps_);
  }

  // A little short of the tilt at which FixNH::pre_exchange flips the box, so that it decides.
  bool needs_host_rebuild() const override {
    const LAMMPS_NS::Domain &d = *this->domain;
    constexpr double limit = 0.599;
    return this->pre_exchange_flag != 0 &&
           (std::abs(d.yz) > limit * d.yprd ||
            std::max(std::abs(d.xz), std::abs(d.xy)) > limit * d.xprd);
  }

  void pre_exchange() override {
    if (this->device() == nullptr) Stock::pre_exchange();
  }

 protected:
  static constexpr bool ellipsoids = spin == Spin::ellipsoid;

  void nve_v() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::nve_v();
    system->push(advance(Operation::kick, this->groupbit, ellipsoids, this->dtf));
    if constexpr (spin == Spin::sphere) {
      system->apply(this, this->groupbit, KickSpheres{{}, this->dtf / this->inertia});
    }
  }

  void nve_x() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::nve_x();
    system->push(advance(Operation::drift, this->groupbit, ellipsoids, this->dtv));
    if (spin != Spin::sphere || this->dipole_flag == 0) return;
    this->dlm_flag != 0 ? system->apply(this, this->groupbit, TurnDipolesDlm{{}, this->dtv})
                        : system->apply(this, this->groupbit, TurnDipoles{{}, this->dtv});
  }

  void nh_v_temp() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::nh_v_temp();
    scale_thermal(*system, this->groupbit, *this->temperature, factor(), spin);
  }

  void nh_v_press() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::nh_v_press();
    scale_thermal(*system, this->groupbit, *this->temperature, {0}, Spin::none,
                  counter_strain(this->omega_dot, this->mtk_term2, this->dthalf));
  }

  // Shown no atoms, the inherited code moves the box alone.
  void remap() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::remap();
    change_box(this->lmp, *system, this->allremap != 0 ? all_atoms : this->dilate_group_bit,
               [&] { without_atoms(this->lmp, [&] { Stock::remap(); }); });
  }

  Factor factor() const { return steps_.factor(); }

 private:
  static constexpr bool plain =
      spin != Spin::sphere && !std::is_same_v<Stock, LAMMPS_NS::FixNVTSllod>;
  NoseHooverSteps steps_{this->lmp, *this, plain};
};

}  // namespace gale
