// fix press/berendsen/gale. The inherited code moves the box, and the device the atoms.

#include <cmath>

#include "compute/temperature.h"
#include "fix/ramp.h"
#include "fix/twin.h"
#include "fix_press_berendsen.h"
#include "kspace.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixPressBerendsenGale : public FixTwin<FixPressBerendsen> {
 public:
  FixPressBerendsenGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    move_temperature_to_gale(lmp, id_temp);
  }

  std::string host_only() const override { return first_on_host(lmp, {temperature, pressure}); }

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixPressBerendsen::end_of_step();
    // The stock hook would ask the temperature, which may look at the atoms, and move them too.
    for (Compute *compute : {temperature, pressure}) {
      pstyle == isotropic ? static_cast<void>(compute->compute_scalar())
                          : compute->compute_vector();
    }
    couple();
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] == 0) continue;
      p_target[axis] = ramped(*update, p_start[axis], p_stop[axis]);
      const double excess = p_current[axis] - p_target[axis];
      dilation[axis] = std::pow(1 + update->dt / p_period[axis] * excess / bulkmodulus, 1.0 / 3);
    }
    change_box(lmp, *system, allremap != 0 ? all_atoms : groupbit,
               [&] { without_atoms(lmp, [&] { remap(); }); });
    if (kspace_flag != 0) force->kspace->setup();
    pressure->addstep(update->ntimestep + 1);
  }

 private:
  static constexpr int isotropic = 0;  // stock's value of `pstyle`
};

const Offer offer_press_berendsen([](Catalog &catalog) {
  catalog.add<Fix, FixPressBerendsenGale>("fix", "press/berendsen/gale");
});

}  // namespace
}  // namespace gale
