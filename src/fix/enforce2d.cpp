// fix enforce2d/gale

#include "fix/twin.h"
#include "fix_enforce2d.h"
#include "formulas/actions/forces.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixEnforce2dGale : public FixTwin<FixEnforce2D> {
 public:
  FixEnforce2dGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    keeps_suffix_ = true;
  }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixEnforce2D::post_force(vflag);
    act(*system, groupbit, Flatten{});
  }
};

const Offer offer_enforce2d([](Catalog &catalog) {
  catalog.add<Fix, FixEnforce2dGale>("fix", "enforce2d/gale");
});

}  // namespace
}  // namespace gale
