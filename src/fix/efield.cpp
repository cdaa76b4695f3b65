// fix efield/gale

#include "fix/twin.h"
#include "fix_efield.h"
#include "formulas/actions/fields.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixEfieldGale : public FixTwin<FixEfield> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override { return host_only_in(region); }
  Words inputs() const override { return inputs_with(region); }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixEfield::post_force(vflag);
    without_members(*system, [&] { FixEfield::post_force(vflag); });
    act(*system, {groupbit, present_shape(region, false)},
        ElectricField{{}, {ex, ey, ez}, qflag != 0, muflag != 0});
    if (vflag_global != 0) settle();
  }

 private:
  void collect(const std::vector<double> &sums) override {
    const Vec3d moment = vector_at(sums.data());
    put(fsum + 1, Vec3d{ex, ey, ez} * sums[3]);
    force_flag = 0;
    if (varflag != CONSTANT) return;  // stock gives a changing field no energy and no virial
    fsum[0] = sums[4] - dot(moment, {ex, ey, ez});
    if (vflag_global == 0) return;
    put(virial, componentwise(moment, {ex, ey, ez}));
    put(virial + 3, {ex * moment.y, ex * moment.z, ey * moment.z});
  }
};

const Offer offer_efield([](Catalog &catalog) {
  catalog.add<Fix, FixEfieldGale>("fix", "efield/gale");
});

}  // namespace
}  // namespace gale
