// fix setforce/gale, addforce/gale and enforce2d/gale

#include "interface/actions/forces.h"

#include "compat/regions.h"
#include "fix/twin.h"
#include "fix_addforce.h"
#include "fix_enforce2d.h"
#include "fix_setforce.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Both fixes have three components and a region, and report the group's force from before.
template <class Stock>
class FixThreeComponents : public FixTwin<Stock> {
 public:
  FixThreeComponents(LAMMPS *lmp, int narg, char **arg) : FixTwin<Stock>(lmp, narg, arg) {
    this->keeps_suffix_ = true;
  }

  std::string host_only() const override { return this->host_only_in(this->region); }
  Words inputs() const override { return this->inputs_with(this->region); }

 protected:
  Vec3d value() const { return {this->xvalue, this->yvalue, this->zvalue}; }
  Selection selection() const { return {this->groupbit, present_shape(this->region, false)}; }

  void collect(const std::vector<double> &sums) override {
    std::copy_n(sums.begin(), std::size(this->foriginal), this->foriginal);
    this->force_flag = 0;
  }
};

class FixSetForceGale : public FixThreeComponents<FixSetForce> {
 public:
  using FixThreeComponents::FixThreeComponents;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixSetForce::post_force(vflag);
    without_members(*system, [&] { FixSetForce::post_force(vflag); });
    const Vec3<bool> chosen{xstyle != 0, ystyle != 0, zstyle != 0};
    act(*system, selection(), SetForce{{}, value(), chosen});
  }
};

class FixAddForceGale : public FixThreeComponents<FixAddForce> {
 public:
  using FixThreeComponents::FixThreeComponents;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixAddForce::post_force(vflag);
    if (update->ntimestep % nevery != 0) return;
    without_members(*system, [&] { FixAddForce::post_force(vflag); });
    act(*system, selection(), AddForce{{}, value()});
    if (evflag == 0 || vflag_global == 0) return;
    const std::vector<double> r =
        system->share(system->measure({this, 1}, selection(), UnwrappedSum{}));
    std::copy_n(std::array{xvalue * r[0], yvalue * r[1], zvalue * r[2], xvalue * r[1],
                           xvalue * r[2], yvalue * r[2]}
                    .begin(),
                6, virial);
  }
};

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

const Offer offer_forces([](Catalog &catalog) {
  catalog.add<Fix, FixSetForceGale>("fix", "setforce/gale");
  catalog.add<Fix, FixAddForceGale>("fix", "addforce/gale");
  catalog.add<Fix, FixEnforce2dGale>("fix", "enforce2d/gale");
});

}  // namespace
}  // namespace gale
