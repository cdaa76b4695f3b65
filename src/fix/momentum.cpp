// fix momentum/gale and recenter/gale

#include <cmath>

#include "domain.h"
#include "fix/twin.h"
#include "fix_momentum.h"
#include "fix_recenter.h"
#include "formulas/actions/motion.h"
#include "group.h"
#include "stock/flow.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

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

const Offer offer_momentum([](Catalog &catalog) {
  catalog.add<Fix, FixMomentumGale>("fix", "momentum/gale");
  catalog.add<Fix, FixRecenterGale>("fix", "recenter/gale");
});

}  // namespace
}  // namespace gale
