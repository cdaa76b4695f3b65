// fix press/berendsen/gale

#include <cmath>

#include "fix/barostat.h"
#include "fix/thermometer.h"
#include "fix/twin.h"
#include "fix_press_berendsen.h"
#include "kspace.h"
#include "stock/ramp.h"
#include "stock/reneighbor.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixPressBerendsenGale : public FixTwin<FixPressBerendsen>, public Regulated {
 public:
  FixPressBerendsenGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    move_temperature_to_gale(lmp, id_temp);
  }

  std::string host_only() const override { return first_on_host(lmp, {temperature, pressure}); }

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixPressBerendsen::end_of_step();
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] != 0) p_target[axis] = ramped(*update, p_start[axis], p_stop[axis]);
    }
    has_virial_on_device(*system) ? relax_on_device(*system) : relax_from_host(*system);
    pressure->addstep(update->ntimestep + 1);
  }

  void settle() override {
    if (ResidentSystem *system = instance_.resident) system->regulators().hear(*this);
  }

  RegulatorState state() const override { return {}; }

  void adopt(const Regulator &regulator) override {
    thermometer_.show(regulator.found, *temperature);
    set_box(lmp, regulator.found.box);
    if (kspace_flag != 0) force->kspace->setup();
  }

 private:
  bool is_isotropic() const { return pstyle == 0; }
  int dilated() const { return allremap != 0 ? all_atoms : groupbit; }

  // It is there from the step after the one that asks for it. Stock refuses a step that tallies
  // none.
  bool has_virial_on_device(ResidentSystem &system) {
    if (!judged_.is_new(system)) return serves_ && update->vflag_global == update->ntimestep;
    serves_ = Thermometer::serves_plainly(system, *temperature) &&
              has_whole_pressure(lmp, *this, *pressure, temperature);
    if (serves_) system.regulators().ask_for_virial();
    return false;
  }

  void relax_on_device(ResidentSystem &system) {
    thermometer_.measure(system, *this, *temperature, {is_isotropic(), !is_isotropic()},
                         /*ends_step=*/true, /*with_virial=*/true);
    Regulation relaxation = regulation(*this, Regulation::relax_box);
    Regulation motion = move_of(lmp, system, *this);
    relaxation.push.dt = update->dt;
    couple_axes(lmp, relaxation.push, pcouple, is_isotropic());
    motion.move.dt = 0.5;
    motion.move.fixed_point = (motion.move.box.lo + motion.move.box.hi) * 0.5;
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] == 0) continue;
      relaxation.push.per_mass[axis] =
          force->nktv2p / (volume_of(lmp) * p_period[axis] * bulkmodulus);
      relaxation.push.load[axis] = load_of(lmp, p_target[axis]);
      motion.move.drives[axis] = true;
    }
    system.regulate(relaxation);
    system.regulate(motion);
    for (const int half : {0, 1})
      system.push(as_found(Operation::remap_as_found, dilated(), false, half));
  }

  // The stock hook would ask the temperature, which may look at the atoms, and move them too.
  void relax_from_host(ResidentSystem &system) {
    for (Compute *compute : {temperature, pressure}) {
      is_isotropic() ? static_cast<void>(compute->compute_scalar()) : compute->compute_vector();
    }
    couple();
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] == 0) continue;
      const double excess = p_current[axis] - p_target[axis];
      dilation[axis] = std::pow(1 + update->dt / p_period[axis] * excess / bulkmodulus, 1.0 / 3);
    }
    change_box(lmp, system, dilated(), [&] { without_atoms(lmp, [&] { remap(); }); });
    if (kspace_flag != 0) force->kspace->setup();
  }

  Thermometer thermometer_{lmp};
  Revision judged_;
  bool serves_ = false;
};

const Offer offer_press_berendsen([](Catalog &catalog) {
  catalog.add<Fix, FixPressBerendsenGale>("fix", "press/berendsen/gale");
});

}  // namespace
}  // namespace gale
