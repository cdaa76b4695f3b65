// compute temp/deform/gale
#include "compat/flow.h"
#include "compute/temperature.h"
#include "compute_temp_deform.h"
#include "domain.h"
#include "host/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeTempDeformGale : public TemperatureTwin<ComputeTempDeform> {
 public:
  using TemperatureTwin::TemperatureTwin;

  std::string host_only() const override { return why_flow_is_on_host(); }

  Bias bias(ResidentSystem & /*system*/) override {
    const double *low = domain->h_ratelo;
    Bias made;
    made.constant = {low[0], low[1], low[2]};
    made.origin = box_of(lmp).lo;
    made.gradient = flow_gradient(lmp);
    return made;
  }
};

const Offer offer_temp_deform([](Catalog &catalog) {
  catalog.add<Compute, ComputeTempDeformGale>("compute", "temp/deform/gale");
});

}  // namespace
}  // namespace gale
