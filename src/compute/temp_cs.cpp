// compute temp/cs/gale

#ifdef GALE_HAS_CORESHELL

#include <array>
#include <optional>

#include "compute/couples.h"
#include "compute/temperature.h"
#include "compute_temp_cs.h"
#include "fix_store_atom.h"
#include "memory.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The bias of each atom is its velocity within its couple, as it was when the scalar was last
// asked for.
class ComputeTempCsGale : public WithGhostVelocities<TemperatureTwin<ComputeTempCS>> {
 public:
  using WithGhostVelocities::WithGhostVelocities;

  double compute_scalar() override {
    if (device() == nullptr) renew_ghost_velocities();
    return TemperatureTwin::compute_scalar();
  }

  // As in stock, the tensor is that of the whole velocities, for a pressure.
  void compute_vector() override {
    ResidentSystem *system = device();
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): no bias is found, so none is to be taken
    if (system == nullptr) return ComputeTempCS::compute_vector();
    invoked_vector = update->ntimestep;
    const std::array<double, 6> sums = system->kinetic(groupbit, true, false);
    for (int k = 0; k < 6; ++k) vector[k] = sums[k] * force->mvv2e;
  }

  Bias bias(ResidentSystem &system) override {
    const AtomArray<Vec3d> &inner = inner_[holder(system)];
    if (holder(system) == acting_fix && from_host_) {
      from_host_->resize(atom->nlocal);
      inner.upload(system, from_host_->data());
      from_host_.reset();
    }
    Bias made;
    made.bin_flow = inner.on(system);
    return made;
  }

  void follow_to_host(ResidentSystem &system) override {
    if (!std::exchange(found_on_device_, false)) return;
    maxatom = std::max(maxatom, atom->nmax);
    inner_[last_asker_].download(system, rows(memory->grow(vint, maxatom, 3, "temp/cs:vint")));
  }

 protected:
  void find_bias(ResidentSystem &system, bool /*for_tensor*/) override {
    found_on_device_ = true;
    if (asker(system) == acting_fix) from_host_.reset();
    const CoupleAction couples = couples_.on(lmp, system, [this](int i) {
      const int mask = atom->mask[i];
      const bool coupled = (mask & groupbit) != 0 && (mask & (groupbit_c | groupbit_s)) != 0;
      return coupled ? static_cast<tagint>(ubuf(fix->vstore[i]).i) : atom->tag[i];
    });
    system.apply({this, 2}, all_atoms, InnerVelocities{couples, inner_[asker(system)].on(system)});
  }

  void take_bias_from_host() override { from_host_.emplace(rows(vint), rows(vint) + atom->nlocal); }

 private:
  Couples couples_;
  std::array<AtomArray<Vec3d>, askers> inner_{AtomArray<Vec3d>("inner velocities of the output"),
                                              AtomArray<Vec3d>("inner velocities of a thermostat")};
  std::optional<std::vector<Vec3d>> from_host_;  // that the device has yet to get
  bool found_on_device_ = false;
};

const Offer offer_temp_cs([](Catalog &catalog) {
  catalog.add<Compute, ComputeTempCsGale>("compute", "temp/cs/gale");
});

}  // namespace
}  // namespace gale

#endif
