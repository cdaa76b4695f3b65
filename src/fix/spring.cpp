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
