// fix nvt/sllod/gale
#include "compute_temp_deform.h"
#include "fix/nose_hoover.h"
#include "formulas/actions/flow.h"
#include "stock/flow.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The equations of Evans and Morriss, Phys. Rev. A 30, 1528 (1984). With `psllod` the flow itself
// is carried along too.
class FixSllodGale : public FixNoseHoover<FixNVTSllod, Spin::none> {
 public:
  FixSllodGale(LAMMPS *lmp, int narg, char **arg) : FixNoseHoover(lmp, narg, arg) {
    if (auto *own = dynamic_cast<ComputeTempDeform *>(modify->get_compute_by_id(id_temp)))
      give_inner_temperature(*own);
  }

  std::string host_only() const override {
    return scheme() == SllodScheme::unknown ? "in this release of LAMMPS"
                                            : FixNoseHoover::host_only();
  }

 protected:
  void nve_x() override {
    ResidentSystem *system = device();
    if (system == nullptr || scheme() == SllodScheme::with_thermostat)
      return FixNoseHoover::nve_x();
    const Box box = box_of(lmp);
    const Triangular g = flow_gradient(lmp);
    DriftInFlow drift{};
    drift.moved_bit = groupbit;
    drift.lab_bit = scheme() == SllodScheme::lab_drift ? temperature->groupbit : 0;
    drift.dt = dtv;
    drift.gradient = g;
    drift.stretch = {std::exp(g.xx * dthalf), std::exp(g.yy * dthalf), std::exp(g.zz * dthalf)};
    if (psllod_flag != 0) drift.curvature = {g.xx * g.xx, g.yy * g.yy, g.zz * g.zz};
    const Vec3d half_box = Vec3d{box.edges.xx, box.edges.yy, box.edges.zz} * 0.5;
    drift.corner = box.lo;
    drift.center = box.lo + half_box;
    drift.next_corner =
        drift.center - componentwise(half_box, componentwise(drift.stretch, drift.stretch));
    drift.corner_velocity = vector_at(domain->h_ratelo);
    system->apply(this, drift.moved_bit | drift.lab_bit, drift);
  }

  void nh_v_temp() override {
    ResidentSystem *system = device();
    if (system == nullptr || scheme() != SllodScheme::with_thermostat)
      return FixNoseHoover::nh_v_temp();
    if (nondeformbias != 0) temperature->compute_scalar();
    const Triangular carried = times(-dthalf) * flow_gradient(lmp);
    scale_thermal(*system, groupbit, *temperature, factor(), Spin::none, carried,
                  psllod_flag != 0 ? carried : Triangular{});
  }

 private:
  SllodScheme scheme() const { return scheme_of<FixNVTSllod>(*this); }
};

const Offer offer_sllod([](Catalog &catalog) {
  catalog.add<Fix, FixSllodGale>("fix", "nvt/sllod/gale");
});

}  // namespace
}  // namespace gale
