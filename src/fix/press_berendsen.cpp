// fix press/berendsen/gale. The inherited code moves the box, and the device the atoms.

#include "compat/internals.h"
#include "compute/temperature.h"
#include "fix/twin.h"
#include "fix_press_berendsen.h"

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
    // A temperature that has to count its atoms does so now, while it can see them.
    temperature->compute_scalar();
    if (Compute *own = temperature_of_pressure(*pressure); own != nullptr && own != temperature) {
      own->compute_scalar();
    }
    change_box(lmp, *system, allremap != 0 ? all_atoms : groupbit,
               [&] { without_atoms(lmp, [&] { FixPressBerendsen::end_of_step(); }); });
  }
};

const Offer offer_press_berendsen([](Catalog &catalog) {
  catalog.add<Fix, FixPressBerendsenGale>("fix", "press/berendsen/gale");
});

}  // namespace
}  // namespace gale
