// fix box/relax/gale

#include "fix_box_relax.h"

#include "fix/twin.h"
#include "force.h"
#include "kspace.h"
#include "plan/needs.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixBoxRelaxGale : public FixTwin<FixBoxRelax> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override {
    if (!rfix.empty()) return "with rigid bodies";
    for (const char *name : {id_temp, id_press}) {
      if (!works_on_device(lmp, modify->get_compute_by_id(name))) {
        return std::string("with the compute ") + name;
      }
    }
    return {};
  }

  // Each trial of a line search begins with a step of zero, which restores the box and is followed
  // by a return of the atoms to the start.
  void min_step(double alpha, double *direction) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixBoxRelax::min_step(alpha, direction);
    const auto reshape = [&] {
      const Scoped<int> ghosts(atom->nghost, 0);
      const Scoped<int> later(kspace_flag, 0);
      without_atoms(lmp, [&] { FixBoxRelax::min_step(alpha, direction); });
    };
    if (alpha == 0) {
      system->push(operation(Operation::return_to_start, all_atoms));
      reshape();
    } else {
      change_box(lmp, *system, allremap != 0 ? all_atoms : groupbit, reshape);
    }
    if (kspace_flag != 0) force->kspace->setup();
  }
};

const Offer offer_box_relax([](Catalog &catalog) {
  catalog.add<Fix, FixBoxRelaxGale>("fix", "box/relax/gale");
});

}  // namespace
}  // namespace gale
