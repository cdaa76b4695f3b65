// fix spring/gale and spring/self/gale

#include <cmath>

#include "fix/formula_twin.h"
#include "fix_spring.h"
#include "fix_spring_self.h"
#include "formulas/actions/fields.h"
#include "group.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// A tether is a spring whose second end is a point in space.
class FixSpringGale : public FixTwin<FixSpring> {
 public:
  using FixTwin::FixTwin;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixSpring::post_force(vflag);
    const bool couples = group2 != nullptr;
    const int other_bit = couples ? group2bit : 0;
    const auto mass_of = [&](int index, double fixed) {
      return group->dynamic[index] != 0 ? -1 : fixed;
    };
    spring_ = {{},
               {groupbit, other_bit},
               {mass_of(igroup, masstotal), couples ? mass_of(igroup2, masstotal2) : 0},
               Vec3d{xflag != 0 ? xc : 0, yflag != 0 ? yc : 0, zflag != 0 ? zc : 0} *
                   (couples ? -1.0 : 1.0),
               Vec3<int>{xflag, yflag, zflag}.as<double>(),
               k_spring,
               r0};
    act(*system, groupbit | other_bit, SpringEnds{{}, {groupbit, other_bit}});
    system->apply({this, 1}, groupbit | other_bit, spring_);
  }

 private:
  void collect_totals(const std::vector<double> &ends) override {
    const PullTogether::State state = spring_.state(ends.data());
    put(ftotal, state.pull);
    ftotal[3] = std::copysign(std::sqrt(dot(state.pull, state.pull)), state.extension);
    espring = k_spring * state.extension * state.extension / 2;
  }

  PullTogether spring_{};
};

class FixSpringSelfGale : public FormulaTwin<FixSpringSelf> {
 public:
  // LAMMPS files per-atom restart data under the style as it stands, and never asks the fix.
  FixSpringSelfGale(LAMMPS *lmp, int narg, char **arg) : FormulaTwin(lmp, narg, arg) {
    keeps_suffix_ = false;
  }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixSpringSelf::post_force(vflag);
    follow_variables(*system, {&kstyle}, [&] { FixSpringSelf::post_force(vflag); });
    const Vec3d *anchors = anchors_.holding(*system, [&] { return rows(xoriginal); });
    const Vec3d axes = Vec3<int>{xflag, yflag, zflag}.as<double>();
    act(*system, groupbit, Tether{{}, anchors, axes, per_atom(kstr, k)});
  }

 private:
  void collect(const std::vector<double> &sums) override { espring = sums[0]; }

  AtomArray<Vec3d> anchors_{"anchors of springs"};
};

const Offer offer_spring([](Catalog &catalog) {
  catalog.add<Fix, FixSpringGale>("fix", "spring/gale");
  catalog.add<Fix, FixSpringSelfGale>("fix", "spring/self/gale");
});

}  // namespace
}  // namespace gale
