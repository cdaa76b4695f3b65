// The /gale twins of fix aveforce, spring, spring/self, viscous, gravity, efield and
// electron/stopping.

#include "interface/actions/fields.h"

#include <array>
#include <cmath>

#include "error.h"
#include "fix/late_error.h"
#include "fix/twin.h"
#include "fix_aveforce.h"
#include "fix_efield.h"
#include "fix_gravity.h"
#include "fix_spring.h"
#include "fix_spring_self.h"
#include "fix_viscous.h"
#include "force.h"
#include "group.h"
#include "interface/actions/forces.h"
#include "resident/pair_parts.h"
#include "update.h"
#ifdef GALE_HAS_EXTRA_FIX
#include "fix_electron_stopping.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixAveForceGale : public FixTwin<FixAveForce> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override { return host_only_in(region); }
  Words inputs() const override { return inputs_with(region); }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixAveForce::post_force(vflag);
    const Selection members{groupbit, present_shape(region)};
    std::copy_n(system->measure(this, members, TotalForce{}).begin(), 4, foriginal_all);
    const double count = foriginal_all[3];
    if (count == 0) return;
    follow_variables();
    const Vec3d each = vector_at(foriginal_all) * (1 / count) + Vec3d{xvalue, yvalue, zvalue};
    system->apply(this, members, SetForce{{}, each, {xstyle != 0, ystyle != 0, zstyle != 0}});
  }

 private:
  // With no atoms, the stock hook returns before it gets to this.
  void follow_variables() {
    if (xstr == nullptr && ystr == nullptr && zstr == nullptr) return;
    modify->clearstep_compute();
    if (xstr != nullptr) xvalue = input->variable->compute_equal(xvar);
    if (ystr != nullptr) yvalue = input->variable->compute_equal(yvar);
    if (zstr != nullptr) zvalue = input->variable->compute_equal(zvar);
    modify->addstep_compute(update->ntimestep + 1);
  }
};

// A tether is a spring whose second end is a point in space.
class FixSpringGale : public FixTwin<FixSpring> {
 public:
  using FixTwin::FixTwin;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixSpring::post_force(vflag);
    const bool couples = group2 != nullptr;
    const int other_bit = couples ? group2bit : 0;
    const std::vector<double> ends =
        system->measure(this, groupbit | other_bit, SpringEnds{{}, {groupbit, other_bit}});
    if (group->dynamic[igroup] != 0) masstotal = ends[3];
    if (couples && group->dynamic[igroup2] != 0) masstotal2 = ends[7];
    const double per_mass = masstotal > 0 ? 1 / masstotal : 0;
    const double per_other_mass = couples && masstotal2 > 0 ? 1 / masstotal2 : 0;

    const Vec3d apart = vector_at(&ends[4]) * per_other_mass - vector_at(ends.data()) * per_mass;
    const double sense = couples ? -1 : 1;
    const Vec3d pull =
        stretch({xflag != 0 ? apart.x + sense * xc : 0, yflag != 0 ? apart.y + sense * yc : 0,
                 zflag != 0 ? apart.z + sense * zc : 0});
    system->apply(this, groupbit | other_bit,
                  PullEnds{{}, {groupbit, other_bit}, {pull * per_mass, pull * -per_other_mass}});
  }

 private:
  // Sets the outputs for a spring that spans this vector, and gives the force on its first end.
  Vec3d stretch(const Vec3d &span) {
    const double length = std::max(std::sqrt(dot(span, span)), 1e-10);  // stock's least length
    const double extension = length - r0;
    const Vec3d pull = span * (k_spring * extension / length);
    put(ftotal, pull);
    ftotal[3] = std::copysign(std::sqrt(dot(pull, pull)), extension);
    espring = k_spring * extension * extension / 2;
    return pull;
  }
};

class FixSpringSelfGale : public FixTwin<FixSpringSelf> {
 public:
  // LAMMPS files per-atom restart data under the style as it stands, and never asks the fix.
  FixSpringSelfGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    keeps_suffix_ = false;
  }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixSpringSelf::post_force(vflag);
    without_members(*system, [&] { FixSpringSelf::post_force(vflag); });
    const Vec3d *anchors = anchors_.holding(*system, [&] { return rows(xoriginal); });
    const Vec3d stiffness = Vec3<int>{xflag, yflag, zflag}.as<double>() * k;
    act(*system, groupbit, Tether{{}, anchors, stiffness});
  }

 private:
  void collect(const std::vector<double> &sums) override { espring = sums[0]; }

  AtomArray<Vec3d> anchors_{"anchors of springs"};
};

class FixViscousGale : public FixTwin<FixViscous> {
 public:
  using FixTwin::FixTwin;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixViscous::post_force(vflag);
    act(*system, groupbit, ViscousDrag{{}, gamma_.holding(*system, gamma, atom->ntypes + 1)});
  }

 private:
  DeviceArray<double> gamma_{"drag coefficients"};
};

class FixGravityGale : public FixTwin<FixGravity> {
 public:
  using FixTwin::FixTwin;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixGravity::post_force(vflag);
    without_members(*system, [&] { FixGravity::post_force(vflag); });
    if (disable == 0) act(*system, groupbit, Weight{{}, {xacc, yacc, zacc}});
  }

 private:
  void collect(const std::vector<double> &sums) override {
    egrav = sums[0];
    eflag = 0;
  }
};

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

#ifdef GALE_HAS_EXTRA_FIX
class FixElectronStoppingGale : public FixTwin<FixElectronStopping> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override {
    const std::optional<ListRules> rules = rules_of_whole_list(lmp);
    const bool has_list = rules && !rules->all_pairs;
    return minneigh > 0 && !has_list ? "with minneigh and no neighbor list" : host_only_in(region);
  }
  Words inputs() const override { return inputs_with(region); }

  void init() override {
    FixElectronStopping::init();
    corrected_ = region != nullptr && region->dynamic_check() != 0 &&
                 correct_stock(lmp, "fix electron/stopping follows a region that moves or changes");
  }

  void post_force(int vflag) override {
    if (corrected_) region->prematch();
    ResidentSystem *system = device();
    if (system == nullptr) return FixElectronStopping::post_force(vflag);
    const std::size_t size = static_cast<std::size_t>(maxlines) * (atom->ntypes + 1);
    act(*system, groupbit,
        ElectronicStopping{{},
                           table_.holding(*system, elstop_ranges[0], size),
                           table_entries,
                           maxlines,
                           Ecut,
                           force->mvv2e / 2,
                           update->dt,
                           minneigh,
                           present_shape(region, false),
                           losses_.on(*system),
                           excesses_.on(*system),
                           beyond_table_.arm(*system, update->ntimestep)});
    has_losses_ = true;
  }

  // Each atom adds up its own loss, so that no step has to wait for a sum.
  void settle() override {
    ResidentSystem *system = instance_.resident;
    if (!std::exchange(has_losses_, false) || system == nullptr) return;
    SeLoss += system->share(
        system->measure({this, 1}, all_atoms, TakeLosses{{}, losses_.on(*system)}))[0];
    SeLoss_sync_flag = 0;
  }

  void check(ResidentSystem &system) override {
    const auto step = beyond_table_.take(system);
    if (!step) return;
    const Atoms atoms = system.engine_labels();
    double *excesses = excesses_.on(system);
    const std::vector<double> energy = download(system, excesses, atoms.owned);
    system.upload(excesses, std::vector<double>(energy.size()).data(),
                  energy.size() * sizeof(double));
    const auto first = std::find_if(energy.begin(), energy.end(), [](double e) { return e > 0; });
    error->one(
        FLERR, "Fix electron/stopping: kinetic energy too high for atom {}: {} vs {} (step {})",
        atoms.tag[first - energy.begin()], *first, elstop_ranges[0][table_entries - 1], *step);
  }

 private:
  DeviceArray<double> table_{"stopping powers"};
  AtomArray<double> losses_{"electronic losses"}, excesses_{"energies beyond the table"};
  bool has_losses_ = false, corrected_ = false;
  LateError beyond_table_;
};
#endif

const Offer offer_fields([](Catalog &catalog) {
  catalog.add<Fix, FixAveForceGale>("fix", "aveforce/gale");
  catalog.add<Fix, FixSpringGale>("fix", "spring/gale");
  catalog.add<Fix, FixSpringSelfGale>("fix", "spring/self/gale");
  catalog.add<Fix, FixViscousGale>("fix", "viscous/gale");
  catalog.add<Fix, FixGravityGale>("fix", "gravity/gale");
  catalog.add<Fix, FixEfieldGale>("fix", "efield/gale");
#ifdef GALE_HAS_EXTRA_FIX
  catalog.add<Fix, FixElectronStoppingGale>("fix", "electron/stopping/gale");
#endif
});

}  // namespace
}  // namespace gale
