// fix setforce/gale, addforce/gale and aveforce/gale

#include "fix/components.h"
#include "fix/formula_twin.h"
#include "fix_addforce.h"
#include "fix_aveforce.h"
#include "fix_setforce.h"
#include "formulas/actions/fields.h"
#include "formulas/actions/forces.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Both fixes have three components and a region, and report the group's force from before.
template <class Stock>
class FixThreeComponents : public FormulaTwin<Stock> {
 public:
  FixThreeComponents(LAMMPS *lmp, int narg, char **arg) : FormulaTwin<Stock>(lmp, narg, arg) {
    this->keeps_suffix_ = true;
  }

  std::string host_only() const override { return this->host_only_in(this->region); }
  Words inputs() const override { return this->inputs_with(this->region); }

 protected:
  PerAtomVector value() const {
    return {this->per_atom(this->xstr, this->xvalue), this->per_atom(this->ystr, this->yvalue),
            this->per_atom(this->zstr, this->zvalue)};
  }
  Selection selection() const {
    return {this->groupbit, this->device()->shape_of(this->region, false)};
  }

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
    follow_variables(*system, {&xstyle, &ystyle, &zstyle}, [&] { FixSetForce::post_force(vflag); });
    const Vec3<bool> chosen{xstyle != 0, ystyle != 0, zstyle != 0};
    act(*system, selection(), SetForce{{}, value(), chosen});
  }
};

class FixAddForceGale : public FixThreeComponents<FixAddForce> {
 public:
  using FixThreeComponents::FixThreeComponents;

  bool only_queues(ResidentSystem & /*system*/) override { return update->ntimestep % nevery != 0; }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixAddForce::post_force(vflag);
    if (update->ntimestep % nevery != 0) return;
    follow_variables(*system, {&xstyle, &ystyle, &zstyle, &estyle},
                     [&] { FixAddForce::post_force(vflag); });
    act(*system, selection(), AddForce{{}, value(), per_atom(estr).of_each});
    if (evflag == 0 || vflag_global == 0) return;
    const std::vector<double> sums =
        system->share(system->measure({this, 1}, selection(), AddedVirial{{}, value()}));
    std::copy(sums.begin(), sums.end(), virial);
  }
};

class FixAveForceGale : public FixTwin<FixAveForce> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override { return host_only_in(region); }
  Words inputs() const override { return inputs_with(region); }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixAveForce::post_force(vflag);
    const Selection members{groupbit, system->shape_of(region)};
    act(*system, members, TotalForce{});
    follow_components(*this);
    system->apply(
        {this, 1}, members,
        AverageForce{{}, {xvalue, yvalue, zvalue}, {xstyle != 0, ystyle != 0, zstyle != 0}});
  }

 private:
  void collect_totals(const std::vector<double> &sums) override {
    std::copy(sums.begin(), sums.end(), foriginal_all);
  }
};

const Offer offer_setforce([](Catalog &catalog) {
  catalog.add<Fix, FixSetForceGale>("fix", "setforce/gale");
  catalog.add<Fix, FixAddForceGale>("fix", "addforce/gale");
  catalog.add<Fix, FixAveForceGale>("fix", "aveforce/gale");
});

}  // namespace
}  // namespace gale
