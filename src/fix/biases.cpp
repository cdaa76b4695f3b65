// fix spring/rg/gale, addtorque/gale, smd/gale and ti/spring/gale
#ifdef GALE_HAS_EXTRA_FIX

#include "formulas/actions/biases.h"

#include "domain.h"
#include "fix/components.h"
#include "fix/stand_in_atoms.h"
#include "fix/twin.h"
#include "fix_smd.h"
#include "fix_spring_rg.h"
#include "fix_ti_spring.h"
#include "force.h"
#include "formulas/actions/fields.h"
#include "formulas/actions/motion.h"
#include "formulas/actions/observables.h"
#include "group.h"
#include "stock/data.h"
#include "stock/flow.h"
#include "update.h"
#if __has_include("fix_addtorque_group.h")
#include "fix_addtorque_group.h"
using FixAddTorque = LAMMPS_NS::FixAddTorqueGroup;
#else
#include "fix_addtorque.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixSpringRgGale : public FixTwin<FixSpringRG> {
 public:
  using FixTwin::FixTwin;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixSpringRG::post_force(vflag);
    const std::vector<double> weighed = system->measure(this, groupbit, WeighedPositions{});
    if (group->dynamic[igroup] != 0) masstotal = weighed[3];
    if (!(masstotal > 0)) return;
    const Vec3d center = vector_at(weighed.data()) * (1 / masstotal);
    const std::vector<double> spread = system->measure(this, groupbit, Gyration{{}, center});
    const double radius = std::sqrt((spread[0] + spread[1] + spread[2]) / masstotal);
    const double rate = -2 * k * (1 - rg0 / radius) / masstotal;
    system->apply(this, groupbit,
                  LinearPull{{}, center, {{rate, 0, 0}, {0, rate, 0}, {0, 0, rate}}});
  }
};

class FixAddTorqueGale : public FixTwin<FixAddTorque> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override { return obstacle_in_flow(*domain); }

  // The group turns as a rigid body would: it gets the forces of its rotation, and of the angular
  // acceleration that is left to the torque.
  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixAddTorque::post_force(vflag);
    follow_components(*this);
    const std::vector<double> weighed = system->measure(this, groupbit, WeighedPositions{});
    const Vec3d center = vector_at(weighed.data()) * (weighed[3] > 0 ? 1 / weighed[3] : 0);
    const std::vector<double> s = system->measure(this, groupbit, BulkRotation{{}, center, {}});
    const Symmetric<double> inertia{s[3], s[4], s[5], s[6], s[7], s[8]};
    const Vec3d omega = turning(inertia, vector_at(s.data()));
    const Vec3d of_rotation = cross(omega, inertia * omega) * force->mvv2e;
    const Vec3d alpha = turning(inertia, Vec3d{xvalue, yvalue, zvalue} - of_rotation);
    const auto along = [&](const Vec3d &d) {
      return cross(alpha, d) + cross(omega, cross(omega, d)) * force->mvv2e;
    };
    act(*system, groupbit,
        LinearPull{{}, center, {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})}});
  }

 private:
  Vec3d turning(const Symmetric<double> &inertia, Vec3d moment) const {
    double matrix[3][3];
    for (int k = 0; k < 3; ++k) put(matrix[k], inertia.column(k));
    Vec3d rate{};
    group->omega(&moment.x, matrix, &rate.x);
    return rate;
  }

  void collect(const std::vector<double> &sums) override {
    std::copy_n(sums.begin(), 4, foriginal);
    force_flag = 0;
  }
};

// The stock code pulls on one atom for each group, which has its mass and its center.
class FixSmdGale : public FixTwin<FixSMD> {
 public:
  using FixTwin::FixTwin;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixSMD::post_force(vflag);
    const bool couples = std::count(definition().begin(), definition().end(), "couple") > 0;
    const int other_bit = couples ? group2bit : 0;
    const std::vector<double> sums =
        system->measure(this, groupbit | other_bit, SpringEnds{{}, {groupbit, other_bit}});
    const auto center = [&](const double *end, int bit) {
      return StandInAtom{vector_at(end) * (end[3] > 0 ? 1 / end[3] : 0), {}, end[3], bit};
    };
    std::vector<StandInAtom> ends{center(sums.data(), groupbit), center(&sums[4], other_bit)};
    with_atoms(lmp, ends, [&] { FixSMD::post_force(vflag & ~(VIRIAL_ATOM | VIRIAL_CENTROID)); });
    const auto pull = [](const StandInAtom &end) {
      return end.f * (end.mass > 0 ? 1 / end.mass : 0);
    };
    system->apply(this, groupbit | other_bit,
                  PullEnds{{}, {groupbit, other_bit}, {pull(ends[0]), pull(ends[1])}});
  }
};

class FixTiSpringGale : public FixTwin<FixTISpring> {
 public:
  // LAMMPS files per-atom restart data under the style as it stands, and never asks the fix.
  FixTiSpringGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    keeps_suffix_ = false;
  }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixTISpring::post_force(vflag);
    if (update->ntimestep - t0 < t_equil) return;
    const Vec3d *anchors = anchors_.holding(*system, [&] { return rows(xoriginal); });
    act(*system, groupbit, SwitchToSprings{{}, anchors, k, lambda});
  }

 private:
  void collect(const std::vector<double> &sums) override { espring = sums[0]; }

  AtomArray<Vec3d> anchors_{"anchors of springs"};
};

const Offer offer_biases([](Catalog &catalog) {
  catalog.add<Fix, FixSpringRgGale>("fix", "spring/rg/gale");
  catalog.add<Fix, FixAddTorqueGale>("fix", "addtorque/gale");
  catalog.add<Fix, FixAddTorqueGale>("fix", "addtorque/group/gale");
  catalog.add<Fix, FixSmdGale>("fix", "smd/gale");
  catalog.add<Fix, FixTiSpringGale>("fix", "ti/spring/gale");
});

}  // namespace
}  // namespace gale

#endif
