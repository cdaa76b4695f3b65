// compute dipole/gale

#include "compute/twin.h"
#include "compute_dipole.h"
#include "formulas/actions/observables.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeDipoleGale : public ComputeTwin<ComputeDipole> {
 public:
  using ComputeTwin::ComputeTwin;

  void compute_vector() override {
    ResidentSystem *system = device();
    if (system == nullptr) return ComputeDipole::compute_vector();
    invoked_vector = update->ntimestep;
    const std::vector<double> sums =
        system->measure(this, groupbit, DipoleMoment{{}, usecenter == 0});
    const Vec3d center = vector_at(&sums[4]) * (sums[7] > 0 ? 1 / sums[7] : 0);
    put(vector, vector_at(sums.data()) - center * sums[3]);
  }
};

const Offer offer_dipole([](Catalog &catalog) {
  catalog.add<Compute, ComputeDipoleGale>("compute", "dipole/gale");
});

}  // namespace
}  // namespace gale
