// fix deform/gale. The inherited code moves the box, and the device the atoms.
#include "domain.h"
#include "fix/twin.h"
#include "fix_deform.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixDeformGale : public FixTwin<FixDeform> {
 public:
  using FixTwin::FixTwin;

  bool needs_host_rebuild() const override { return flip != 0; }

  // Where N may be 0, post_integrate() calls this too.
  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixDeform::end_of_step();
    const auto strain = [&] { without_members(*system, [&] { FixDeform::end_of_step(); }); };
    remapflag == Domain::X_REMAP ? change_box(lmp, *system, groupbit, strain) : strain();
  }
};

const Offer offer_deform([](Catalog &catalog) {
  catalog.add<Fix, FixDeformGale>("fix", "deform/gale");
});

}  // namespace
}  // namespace gale
