// compute temp/deform/gale
#include <cstring>

#include "base/scoped.h"
#include "compute/temperature.h"
#include "compute_temp_deform.h"
#include "domain.h"
#include "formulas/actions/flow.h"
#include "stock/data.h"
#include "stock/flow.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Where LAMMPS leaves the sums to an inner compute, that one's degrees of freedom count. One that
// does more than compute temp is shown the velocities without the flow, and may add a bias.
class ComputeTempDeformGale : public TemperatureTwin<ComputeTempDeform> {
 public:
  using TemperatureTwin::TemperatureTwin;

  std::string host_only() const override {
    if (!delegates()) return {};
    const auto *twin = dynamic_cast<const DeviceStyle *>(inner());
    const bool served = twin != nullptr && twin->host_only().empty() &&
                        dynamic_cast<DeviceTemperature *>(inner()) != nullptr;
    return served ? "" : fmt::format("with compute {} ({})", inner()->id, inner()->style);
  }
  Words inputs() const override {
    return delegates() ? Words{std::string("c_") + inner()->id} : Words{};
  }

  bool has_fixed_freedom() const override {
    const bool agree =
        inner() == nullptr || (!delegates() && inner()->dynamic == 0 && inner()->dof == dof);
    return agree && TemperatureTwin::has_fixed_freedom();
  }

  double compute_scalar() override {
    if (device() == nullptr || inner() == nullptr) return TemperatureTwin::compute_scalar();
    {
      const Scoped<double> until_counted(dof, dof);
      TemperatureTwin::compute_scalar();
    }
    if (dynamic != 0) dof = inner()->dof;
    return scalar = delegates() ? inner()->scalar : scalar;
  }

  void compute_vector() override {
    TemperatureTwin::compute_vector();
    if (device() != nullptr && delegates()) std::copy_n(inner_tensor_.begin(), 6, vector);
  }

  Bias bias(ResidentSystem &system) override {
    Bias made = delegates() ? dynamic_cast<DeviceTemperature &>(*inner()).bias(system) : Bias{};
    made.constant += corner_velocity();
    made.origin = box_of(lmp).lo;
    made.gradient = flow_gradient(lmp);
    return made;
  }

 protected:
  void find_bias(ResidentSystem &system, bool for_tensor) override {
    if (!delegates()) return;
    Vec3d *kept = kept_.on(system);
    system.apply({this, 2}, groupbit,
                 RemoveFlow{{}, flow_gradient(lmp), box_of(lmp).lo, corner_velocity(), kept});
    for_tensor ? inner()->compute_vector() : static_cast<void>(inner()->compute_scalar());
    if (for_tensor) std::copy_n(inner()->vector, 6, inner_tensor_.begin());
    system.apply({this, 2}, groupbit, RestoreFlow{{}, kept});
  }

  double count_freedom(ResidentSystem &system, double in_region) override {
    if (inner() == nullptr) return TemperatureTwin::count_freedom(system, in_region);
    if (!delegates() && inner()->dynamic != 0 && inner_counted_.is_new(system)) {
      inner()->setup();
    }
    dof = inner()->dof;
    return inner()->natoms_temp;
  }

 private:
  Compute *inner() const { return inner_temperature<ComputeTempDeform>(*this); }
  bool delegates() const { return inner() != nullptr && std::strcmp(inner()->style, "temp") != 0; }
  Vec3d corner_velocity() const { return vector_at(domain->h_ratelo); }

  std::array<double, 6> inner_tensor_{};  // the two computes share their `vector`
  Revision inner_counted_;
  AtomArray<Vec3d> kept_{"velocities of the flow"};
};

const Offer offer_temp_deform([](Catalog &catalog) {
  catalog.add<Compute, ComputeTempDeformGale>("compute", "temp/deform/gale");
});

}  // namespace
}  // namespace gale
