// fix nvt/sllod/gale
#include "compat/flow.h"
#include "fix/nose_hoover.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The equations of Evans and Morriss, Phys. Rev. A 30, 1528 (1984). With `psllod` the flow itself
// is carried along too.
class FixSllodGale : public FixNoseHoover<FixNVTSllod, Spin::none> {
 public:
  using FixNoseHoover::FixNoseHoover;

  std::string host_only() const override {
    return why_flow_is_on_host().empty() ? FixNoseHoover::host_only() : why_flow_is_on_host();
  }

 protected:
  void nh_v_temp() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixNoseHoover::nh_v_temp();
    if (nondeformbias != 0) temperature->compute_scalar();
    const Triangular carried = times(-dthalf) * flow_gradient(lmp);
    Triangular by = carried;
    for (double *diagonal : {&by.xx, &by.yy, &by.zz}) *diagonal += factor_eta;
    scale_thermal(*system, groupbit, *temperature, by, psllod_flag != 0 ? carried : Triangular{});
  }
};

const Offer offer_sllod([](Catalog &catalog) {
  catalog.add<Fix, FixSllodGale>("fix", "nvt/sllod/gale");
});

}  // namespace
}  // namespace gale
