// compute temp/drude/gale

#ifdef GALE_HAS_DRUDE

#include "compute/drude_couples.h"
#include "compute/twin.h"
#include "compute_temp_drude.h"
#include "domain.h"
#include "force.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeTempDrudeGale : public WithGhostVelocities<ComputeTwin<ComputeTempDrude>> {
 public:
  using WithGhostVelocities::WithGhostVelocities;

  void compute_vector() override {
    ResidentSystem *system = device();
    if (system == nullptr) {
      renew_ghost_velocities();
      return ComputeTempDrude::compute_vector();
    }
    invoked_vector = update->ntimestep;
    const CoupleAction couples =
        couples_.on(lmp, *system, oscillators_of(*atom, *fix_drude, groupbit));
    const std::vector<double> sums =
        system->measure(this, all_atoms, OscillatorEnergies{couples, domain->dimension});
    if (dynamic != 0) dof_compute();
    const std::array freedom{dof_core, dof_drude};
    for (int k = 0; k < 2; ++k) {
      vector[4 + k] = sums[k] * force->mvv2e / 2;
      vector[k] = 2 * vector[4 + k] / (static_cast<double>(freedom[k]) * force->boltz);
    }
  }

 private:
  std::string obstacle() const override {
    return temperature != nullptr && temperature->tempbias != 0 ? "with a bias" : "";
  }

  Couples couples_;
};

const Offer offer_temp_drude([](Catalog &catalog) {
  catalog.add<Compute, ComputeTempDrudeGale>("compute", "temp/drude/gale");
});

}  // namespace
}  // namespace gale

#endif
