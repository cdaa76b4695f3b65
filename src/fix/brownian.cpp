// fix brownian/gale, brownian/sphere/gale, brownian/asphere/gale and propel/self/gale
//
// On the device the noise depends on the fix, the atom and the step alone.

#include "base/catalog.h"

#ifdef GALE_HAS_BROWNIAN

#include "fix/heat_bath.h"
#include "fix/twin.h"
#include "fix_brownian.h"
#include "fix_brownian_asphere.h"
#include "fix_brownian_sphere.h"
#include "fix_propel_self.h"
#include "formulas/actions/brownian.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Newer releases can turn a dipole by an exact rotation.
template <class Stock>
auto turns_exactly(const Stock &fix, int /*preferred*/)
    -> decltype(fix.rot_style == Stock::ROT_GEOMETRIC) {
  return fix.rot_style == Stock::ROT_GEOMETRIC;
}
bool turns_exactly(const Fix & /*fix*/, long /*otherwise*/) { return false; }

template <class Stock>
class FixBrownianGale : public FixTwin<Stock> {
 public:
  using FixTwin<Stock>::FixTwin;

  std::string host_only() const override {
    return this->atom->tag_enable == 0 ? "without atom IDs" : FixTwin<Stock>::host_only();
  }

  void init() override {
    Stock::init();
    heat_bath_.look_at_atoms(this->lmp);
  }

  void initial_integrate(int vflag) override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::initial_integrate(vflag);
    const bool flat = this->domain->dimension == 2;
    const bool planar = flat || this->planar_rot_flag != 0;
    const Vec3d moves{1, 1, flat ? 0.0 : 1};
    const Vec3d turns{planar ? 0.0 : 1, planar ? 0.0 : 1, 1};
    BrownianStep step{{},
                      heat_bath_.for_next_step(this->lmp, this->seed, 0, 1),
                      this->gaussian_noise_flag != 0,
                      this->dt,
                      {moves * this->g1, moves * this->g2},
                      {}};
    if constexpr (std::is_same_v<Stock, FixBrownian>) {
      this->act(*system, this->groupbit, step);
    } else if constexpr (std::is_same_v<Stock, FixBrownianSphere>) {
      step.turning = {Vec3d{1, 1, 1} * this->g3, turns * this->g4};
      this->act(*system, this->groupbit,
                BrownianSphereStep{step, turns_exactly(static_cast<Stock &>(*this), 0), planar});
    } else {
      const auto by = [](const Vec3d &v, const double *factors) {
        return componentwise(v, vector_at(factors));
      };
      step.moving = {by(step.moving.mobility, this->gamma_t_inv),
                     by(step.moving.noise, this->gamma_t_invsqrt)};
      step.turning = {by(turns * this->g1, this->gamma_r_inv),
                      by(turns * this->g4, this->gamma_r_invsqrt)};
      const bool polar = this->dipole_flag != 0;
      this->act(*system, this->groupbit,
                BrownianEllipsoidStep{step, polar, polar ? vector_at(this->dipole_body) : Vec3d{}});
    }
  }

 private:
  HeatBath heat_bath_;
};

class FixPropelSelfGale : public FixTwin<FixPropelSelf> {
 public:
  using FixTwin::FixTwin;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixPropelSelf::post_force(vflag);
    without_members(*system, [&] { FixPropelSelf::post_force(vflag); });
    const std::string &way = definition()[3];
    const auto along = way == "dipole"     ? SelfPropulsion::dipole
                       : way == "velocity" ? SelfPropulsion::velocity
                                           : SelfPropulsion::body_axis;
    act(*system, groupbit, SelfPropulsion{{}, along, magnitude, {sx, sy, sz}});
    if (evflag != 0 && vflag_global != 0) settle();
  }

 private:
  void collect(const std::vector<double> &sums) override {
    std::copy(sums.begin(), sums.end(), virial);
  }
};

const Offer offer_brownian([](Catalog &catalog) {
  catalog.add<Fix, FixBrownianGale<FixBrownian>>("fix", "brownian/gale");
  catalog.add<Fix, FixBrownianGale<FixBrownianSphere>>("fix", "brownian/sphere/gale");
  catalog.add<Fix, FixBrownianGale<FixBrownianAsphere>>("fix", "brownian/asphere/gale");
  catalog.add<Fix, FixPropelSelfGale>("fix", "propel/self/gale");
});

}  // namespace
}  // namespace gale

#endif
