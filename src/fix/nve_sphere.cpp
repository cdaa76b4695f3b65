// fix nve/sphere/gale

#include "fix/twin.h"
#include "fix_nve_sphere.h"
#include "formulas/actions/spheres.h"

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

const Offer offer_nve_sphere([](Catalog &catalog) {
  catalog.add<Fix, FixNveSphereGale>("fix", "nve/sphere/gale");
});

}  // namespace
}  // namespace gale
