// Dynamics that keep only the velocity along the force: Sheppard, Terrell and Henkelman, J. Chem.
// Phys. 128, 134106 (2008).

#include "min_quickmin.h"
#include "run/damped_min.h"
#include "run/minimizers.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class QuickMin : public DampedMin<MinQuickMin, LargestForces> {
 public:
  using DampedMin::DampedMin;

 private:
  int descend(int last) override {
    constexpr int steps_to_get_under_way = 5;
    alpha_final = 0;
    measure_motion();
    while (niter < last) {
      require_finite(motion().force_sq);
      if (!begin_iteration()) return TIMEOUT;
      FireStep step;
      step.from_rest = true;
      step.toward_force = speed_per_force();
      step.drift = time_at(step.toward_force * std::sqrt(motion().extremes[1]), dt);
      step.second_kick = step.drift * force->ftm2v;
      take_step(step, 0);
      const bool under_way = update->ntimestep - last_negative > steps_to_get_under_way;
      if (const auto reason = reason_to_stop(under_way)) return *reason;
      write_due_output();
    }
    return MAXITER;
  }

  // Atoms that are going uphill are stopped.
  double speed_per_force() {
    const double power = over_replicas(motion().power);
    if (power < 0) {
      last_negative = update->ntimestep;
      return 0;
    }
    const double force_sq = over_replicas(motion().force_sq);
    return force_sq > 0 ? power / force_sq : 0;
  }
};

}  // namespace

Min *make_quickmin(LAMMPS *lmp) { return new QuickMin(lmp); }

}  // namespace gale
