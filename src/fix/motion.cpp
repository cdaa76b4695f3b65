// fix nve/sphere/gale, nve/limit/gale, dt/reset/gale, momentum/gale and recenter/gale

#include "interface/actions/motion.h"

#include "compat/flow.h"
#include "domain.h"
#include "fix/twin.h"
#include "fix_dt_reset.h"
#include "fix_momentum.h"
#include "fix_nve_limit.h"
#include "fix_nve_sphere.h"
#include "fix_recenter.h"
#include "force.h"
#include "group.h"
#include "interface/actions/spheres.h"
#include "output.h"
#include "pair.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixNveSphereGale : public FixTwin<FixNVESphere> {
 public:
  using FixTwin::FixTwin;

  void initial_integrate(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixNVESphere::initial_integrate(vflag);
    act(*system, groupbit, KickSpheres{{}, dtf / inertia});
    if (dlm != 0) {
      act(*system, groupbit, TurnDipolesDlm{{}, dtv});
    } else if (extra != 0) {
      act(*system, groupbit, TurnDipoles{{}, dtv});
    }
    system->push(advance(Operation::kick, groupbit, false, dtf));
    system->push(advance(Operation::drift, groupbit, false, dtv));
  }

  void final_integrate() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixNVESphere::final_integrate();
    system->push(advance(Operation::kick, groupbit, false, dtf));
    act(*system, groupbit, KickSpheres{{}, dtf / inertia});
  }
};

class FixNveLimitGale : public FixTwin<FixNVELimit> {
 public:
  using FixTwin::FixTwin;

  void initial_integrate(int vflag) override {
    device() != nullptr ? step(*device(), dtv) : FixNVELimit::initial_integrate(vflag);
  }
  void final_integrate() override {
    device() != nullptr ? step(*device(), 0) : FixNVELimit::final_integrate();
  }

  void settle() override {
    ResidentSystem *system = instance_.resident;
    if (!std::exchange(has_counts_, false) || system == nullptr) return;
    const CountSlowed count{{}, slowed_.on(*system)};
    ncount += static_cast<int>(system->share(system->measure(this, all_atoms, count))[0]);
  }

 private:
  void step(ResidentSystem &system, double drift) {
    act(system, groupbit, LimitedStep{{}, dtf, drift, vlimitsq, slowed_.on(system)});
    has_counts_ = true;
  }

  AtomArray<double> slowed_{"counts of limited steps"};
  bool has_counts_ = false;  // on the device, that ncount lacks
};

class FixDtResetGale : public FixTwin<FixDtReset> {
 public:
  using FixTwin::FixTwin;

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixDtReset::end_of_step();
    const SafeTimeStep safe{{}, xmax, emax / std::sqrt(ftm2v * mvv2e), ftm2v};
    dt = std::min(-system->measure(this, groupbit, safe)[0], SafeTimeStep::unbounded);
    if (minbound != 0) dt = std::max(dt, tmin);
    if (maxbound != 0) dt = std::min(dt, tmax);
    if (dt != update->dt) announce_time_step();
  }

 private:
  void announce_time_step() {
    update->update_time();
    update->dt = dt;
    update->dt_default = 0;
    laststep = update->ntimestep;
    force->pair->reset_dt();
    for (Fix *fix : modify->get_fix_list()) fix->reset_dt();
    output->reset_dt();
  }
};

class FixMomentumGale : public FixTwin<FixMomentum> {
 public:
  using FixTwin::FixTwin;

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixMomentum::end_of_step();
    const std::vector<double> bulk = system->measure(this, groupbit, BulkMotion{});
    if (dynamic != 0) masstotal = bulk[BulkMotion::mass];
    if (masstotal == 0) return;

    RemoveBulkMotion removal{};
    if (linear != 0) {
      removal.velocity = componentwise(vector_at(&bulk[BulkMotion::momentum]) * (1 / masstotal),
                                       Vec3<int>{xflag, yflag, zflag}.as<double>());
    }
    if (angular != 0) {
      removal.center = vector_at(&bulk[BulkMotion::moment]) * (1 / masstotal);
      removal.omega = spin_of(*system, {{}, removal.center, removal.velocity});
    }
    system->apply(this, groupbit, removal);
    if (rescale == 0) return;
    const double left = system->sums(this)[0];
    if (left == 0) return;
    system->push(scaling(groupbit, false, std::sqrt(bulk[BulkMotion::twice_kinetic] / left)));
  }

 private:
  Vec3d spin_of(ResidentSystem &system, BulkRotation rotation) {
    if (unwraps_velocities<> && domain->deform_vremap != 0) {
      rotation.streaming_bit = domain->deform_groupbit;
      rotation.box_rate = box_rate(lmp);
    }
    std::vector<double> s = system.measure(this, groupbit, rotation);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): as Group takes it
    double inertia[3][3]{{s[3], s[6], s[7]}, {s[6], s[4], s[8]}, {s[7], s[8], s[5]}};
    std::vector<double> omega(3);
    group->omega(s.data(), inertia, omega.data());
    return vector_at(omega.data());
  }
};

class FixRecenterGale : public FixTwin<FixRecenter> {
 public:
  using FixTwin::FixTwin;

  // With no atoms the center is at the origin, so the stock code's shift is its target.
  void initial_integrate(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixRecenter::initial_integrate(vflag);
    without_atoms(lmp, [&] { FixRecenter::initial_integrate(vflag); });
    const std::vector<double> bulk = system->measure(this, groupbit, BulkMotion{});
    if (group->dynamic[igroup] != 0) masstotal = bulk[BulkMotion::mass];
    const Vec3<int> chosen{xflag, yflag, zflag};
    for (int axis = 0; axis < 3; ++axis) {
      if (chosen[axis] != 0 && masstotal > 0) {
        shift[axis] -= bulk[BulkMotion::moment + axis] / masstotal;
      }
    }
    const Vec3d by{shift[0], shift[1], shift[2]};
    distance = std::sqrt(dot(by, by));
    Operation move = operation(Operation::remap, group2bit);
    move.mapping = {{1, 1, 1, 0, 0, 0}, {}, by};
    system->push(move);
  }
};

const Offer offer_motion([](Catalog &catalog) {
  catalog.add<Fix, FixNveSphereGale>("fix", "nve/sphere/gale");
  catalog.add<Fix, FixNveLimitGale>("fix", "nve/limit/gale");
  catalog.add<Fix, FixDtResetGale>("fix", "dt/reset/gale");
  catalog.add<Fix, FixMomentumGale>("fix", "momentum/gale");
  catalog.add<Fix, FixRecenterGale>("fix", "recenter/gale");
});

}  // namespace
}  // namespace gale
