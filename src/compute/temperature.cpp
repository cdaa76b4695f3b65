// compute temp/gale, temp/sphere/gale and temp/asphere/gale

#include "compute/temperature.h"

#include <cmath>
#include <memory>

#include "compute/idle_rotations.h"
#include "compute_temp.h"
#include "compute_temp_sphere.h"
#include "domain.h"
#include "group.h"
#include "modify.h"
#include "plan/needs.h"
#include "resident/operations.h"
#ifdef GALE_HAS_ASPHERE
#include "compute_temp_asphere.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeTempGale : public TemperatureTwin<ComputeTemp> {
 public:
  using TemperatureTwin::TemperatureTwin;

  // Thermo points at its temperature until the next init(), so that one lives on.
  std::unique_ptr<Compute> predecessor;
};

// Of bodies that turn. The bias, if any, is another compute's.
template <class Stock, Spin spin>
class ComputeTurningTemp : public TemperatureTwin<Stock> {
 public:
  ComputeTurningTemp(LAMMPS *lmp, int narg, char **arg) : TemperatureTwin<Stock>(lmp, narg, arg) {
    this->spin_ = spin;
    for (int k = 3; k + 1 < narg; k += 2) {
      if (std::string(arg[k]) == "dof") this->translation_ = std::string(arg[k + 1]) != "rotate";
    }
  }

  std::string host_only() const override {
    if (this->tempbias == 0) return {};
    if (by_region() && spin == Spin::sphere) return "with the bias of a region";
    // Where this is asked at every step, a walk through the references would be too slow.
    const auto *twin = dynamic_cast<const DeviceStyle *>(source());
    const bool served = twin != nullptr && twin->host_only().empty() &&
                        dynamic_cast<DeviceTemperature *>(source()) != nullptr;
    return served ? "" : std::string("with the bias of compute ") + this->id_bias;
  }
  Words inputs() const override {
    return this->tempbias != 0 ? Words{std::string("c_") + this->id_bias} : Words{};
  }

  Bias bias(ResidentSystem &system) override {
    return this->tempbias != 0 ? dynamic_cast<DeviceTemperature &>(*source()).bias(system) : Bias{};
  }

 protected:
  void find_bias(ResidentSystem &system, bool for_tensor) override {
    if (this->tempbias != 0)
      dynamic_cast<DeviceTemperature &>(*source()).find_bias_once(system, for_tensor);
  }

  double count_freedom(ResidentSystem &system, double in_region) override {
    const double members = TemperatureTwin<Stock>::count_freedom(system, in_region);
    if (!by_region()) return members;
    const bool deep = this->domain->dimension == 3;
    const int each = (deep ? 3 : 1) + (this->translation_ ? this->domain->dimension : 0);
    this->dof = each * in_region - this->extra_dof - this->fix_dof;
    return members;
  }

  Compute *source() const { return this->modify->get_compute_by_id(this->id_bias); }
  bool by_region() const { return this->tempbias == this->of_region; }
};

#ifdef GALE_HAS_ASPHERE
// Leaves idle rotations out of the count, through `extra_dof`, unless the script has set that.
class ComputeTempAsphereGale : public ComputeTurningTemp<ComputeTempAsphere, Spin::ellipsoid> {
 public:
  ComputeTempAsphereGale(LAMMPS *lmp, int narg, char **arg)
      : ComputeTurningTemp(lmp, narg, arg), usual_(extra_dof), own_(usual_) {
    leave_out(0);
  }

  std::string host_only() const override {
    return by_region() && !idle_.of_each() ? "with the bias of a region, and unlike shapes"
                                           : ComputeTurningTemp::host_only();
  }

  // Unlike setup(), this comes before the run's plan.
  void init() override {
    ComputeTurningTemp::init();
    idle_ =
        extra_dof == own_ && corrects_stock(lmp) ? IdleRotations(lmp, groupbit) : IdleRotations();
    if (idle_.of_each() != 0) {
      correct_stock(
          lmp,
          fmt::format("compute {} (temp/asphere) does not count rotations that nothing excites; "
                      "with compute_modify extra/dof it keeps LAMMPS's count",
                      id));
    }
    if (!idle_.doubt().empty() && !std::exchange(has_doubted_, true)) {
      note(lmp, fmt::format("compute {} (temp/asphere) counts the rotation about an axis of "
                            "symmetry, which {} may "
                            "excite; if not, take it out with compute_modify extra/dof",
                            id, idle_.doubt()));
    }
  }

  void setup() override {
    count_idle();
    ComputeTurningTemp::setup();
  }

  double compute_scalar() override {
    if (device() == nullptr && (dynamic != 0 || by_region())) count_idle();
    return ComputeTurningTemp::compute_scalar();
  }

 private:
  double count_freedom(ResidentSystem &system, double in_region) override {
    if (by_region()) {
      leave_out(idle_.of_each().value_or(0) * in_region);
    } else if (dynamic != 0 && idle_counted_.is_new(system)) {
      count_idle();
    }
    return ComputeTurningTemp::count_freedom(system, in_region);
  }

  void count_idle() {
    double count = 0;
    if (by_region()) tbias->dof_remove_pre();
    for (int i = 0; i < atom->nlocal; ++i) {
      if ((atom->mask[i] & groupbit) == 0 || (by_region() && tbias->dof_remove(i) != 0)) continue;
      count += idle_.of(atom->type[i], atom->mask[i]);
    }
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_DOUBLE, MPI_SUM, world);
    leave_out(count);
  }

  // compute_modify has no hook, so the last bit tells this value from any that a script gives.
  void leave_out(double idle) {
    if (extra_dof == own_) extra_dof = own_ = std::nextafter(usual_ + idle, HUGE_VAL);
  }

  double usual_, own_;
  IdleRotations idle_;
  Revision idle_counted_;
  bool has_doubted_ = false;
};
#endif

const Offer offer_temperature([](Catalog &catalog) {
  catalog.add<Compute, ComputeTempGale>("compute", "temp/gale");
  catalog.add<Compute, ComputeTurningTemp<ComputeTempSphere, Spin::sphere>>("compute",
                                                                            "temp/sphere/gale");
#ifdef GALE_HAS_ASPHERE
  catalog.add<Compute, ComputeTempAsphereGale>("compute", "temp/asphere/gale");
#endif
});

}  // namespace

void move_temperature_to_gale(LAMMPS *lmp, const std::string &id) {
  Modify &modify = *lmp->modify;
  const int index = modify.find_compute(id);
  if (index < 0 || dynamic_cast<DeviceStyle *>(modify.compute[index]) != nullptr) return;
  Compute *stock = modify.compute[index];
  // A user may have given thermo_temp another style, with keywords.
  if (id == "thermo_temp" && typeid(*stock) != typeid(ComputeTemp)) return;
  const auto creator = modify.compute_map->find(std::string(stock->style) + "/gale");
  if (creator == modify.compute_map->end()) return;

  std::array<char *, 3> words{stock->id, lmp->group->names[stock->igroup], stock->style};
  Compute *twin = modify.compute[index] = creator->second(lmp, words.size(), words.data());
  if (stock->extra_dof != lmp->domain->dimension) twin->extra_dof = stock->extra_dof;
  twin->dynamic_user = stock->dynamic_user;
  modify.get_compute_list();  // renews Modify's copy of the pointers
  std::unique_ptr<Compute> replaced(stock);
  if (auto *plain = dynamic_cast<ComputeTempGale *>(twin)) plain->predecessor = std::move(replaced);
}

std::string first_on_host(LAMMPS *lmp, const std::vector<Compute *> &computes) {
  for (Compute *compute : computes) {
    if (compute == nullptr) continue;
    const bool serves =
        compute->tempflag == 0 || dynamic_cast<DeviceTemperature *>(compute) != nullptr;
    if (!serves || !works_on_device(lmp, compute)) return "with " + title_of(*compute);
  }
  return {};
}

void scale_thermal(ResidentSystem &system, int group_bit, Compute &temperature, Factor factor,
                   Spin spin, const Triangular &by, const Triangular &of_flow) {
  const bool known = factor.outcome == Factor::known;
  if (temperature.tempbias != 0 || spin == Spin::sphere || (!known && by != Triangular{})) {
    const Bias bias = temperature.tempbias != 0
                          ? dynamic_cast<DeviceTemperature &>(temperature).bias(system)
                          : Bias{};
    return system.apply({&temperature, 1}, group_bit,
                        ScaleThermal{{}, bias, factor, by, of_flow, spin});
  }
  const bool turns = spin == Spin::ellipsoid;
  if (!known)
    return system.push(as_found(Operation::scale_as_found, group_bit, turns, factor.outcome));
  Operation scale = operation(Operation::scale, group_bit, turns);
  scale.scaling = {by, factor.value};
  Triangular &sum = scale.scaling.velocity;
  for (double *diagonal : {&sum.xx, &sum.yy, &sum.zz}) *diagonal += factor.value;
  system.push(scale);
}

}  // namespace gale
