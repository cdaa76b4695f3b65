// fix viscous/gale

#include "fix/twin.h"
#include "fix_viscous.h"
#include "formulas/actions/fields.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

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

const Offer offer_viscous([](Catalog &catalog) {
  catalog.add<Fix, FixViscousGale>("fix", "viscous/gale");
});

}  // namespace
}  // namespace gale
