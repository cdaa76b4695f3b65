// fix deform/gale. The inherited code moves the box, and the device the atoms.
#include "compat/flow.h"
#include "domain.h"
#include "fix/twin.h"
#include "fix_deform.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixDeformGale : public FixTwin<FixDeform> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override { return why_flow_is_on_host(); }
  bool needs_host_rebuild() const override { return flip != 0; }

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
