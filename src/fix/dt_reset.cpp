// fix dt/reset/gale

#include <cmath>

#include "fix/twin.h"
#include "fix_dt_reset.h"
#include "force.h"
#include "formulas/actions/motion.h"
#include "output.h"
#include "pair.h"
#include "stock/defined.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixDtResetGale : public FixTwin<FixDtReset> {
 public:
  using FixTwin::FixTwin;

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixDtReset::end_of_step();
    const SafeTimeStep safe{{}, xmax, emax / std::sqrt(ftm2v * mvv2e), ftm2v};
    dt = std::min(-system->measure(this, groupbit, safe)[0], SafeTimeStep::unbounded);
    if (minbound != 0) dt = std::max(dt, tmin);
    if (maxbound != 0) dt = std::min(dt, tmax);
    if (dt != update->dt) announce_time_step();
  }

 private:
  void announce_time_step() {
    update->update_time();
    update->dt = dt;
    update->dt_default = 0;
    laststep = update->ntimestep;
    if (force->pair != nullptr) force->pair->reset_dt();
    for (Fix *fix : fixes_of(*modify)) fix->reset_dt();
    output->reset_dt();
  }
};

const Offer offer_dt_reset([](Catalog &catalog) {
  catalog.add<Fix, FixDtResetGale>("fix", "dt/reset/gale");
});

}  // namespace
}  // namespace gale
