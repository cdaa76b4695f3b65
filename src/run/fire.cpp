// The fast inertial relaxation engine: Guenole et al., Comput. Mater. Sci. 175, 109584 (2020). Its
// bias-corrected form: Echeverri Restrepo and Andric, Comput. Mater. Sci. 218, 111978 (2023).

#include "min_fire.h"
#include "run/damped_min.h"
#include "run/minimizers.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FireMin : public DampedMin<MinFire, FireExtremes> {
 public:
  using DampedMin::DampedMin;

 private:
  int descend(int last) override {
    alpha_final = 0;
    if (integrator == LEAPFROG) start_half_a_step_back();
    measure_motion();
    while (niter < last) {
      require_finite(motion().force_sq);
      if (!begin_iteration()) return TIMEOUT;
      FireStep step;
      if (over_replicas(motion().power) > 0) {
        go_on_downhill(step);
      } else if (!halt()) {
        return MAXVDOTF;
      }
      advance_by(step);
      if (const auto reason = reason_to_stop(steps_downhill() > delaystep)) return *reason;
      write_due_output();
    }
    return MAXITER;
  }

  bigint steps_downhill() const { return update->ntimestep - last_negative; }

  void start_half_a_step_back() {
    probe(0);
    FireStep step;
    step.from_rest = true;
    step.first_kick = -dt * force->ftm2v / 2;
    system().apply(this, all_atoms, step);
  }

  // Turns the velocities toward the forces, and after a while takes longer steps.
  void go_on_downhill(FireStep &step) {
    vdotf_negatif = 0;
    double bias = 1;
    if (abcflag != 0) {
      alpha = std::max(alpha, 1e-10);
      bias -= std::pow(1 - alpha, static_cast<double>(steps_downhill()));
    }
    step.keep = (1 - alpha) / bias;
    const double speed_sq = over_replicas(motion().speed_sq);
    const double force_sq = over_replicas(motion().force_sq);
    if (force_sq > 1e-20) step.toward_force = alpha * std::sqrt(speed_sq / force_sq) / bias;
    if (steps_downhill() > delaystep) {
      update->dt = dt = std::min(dt * dtgrow, dtmax);
      alpha *= alphashrink;
    }
    if (abcflag != 0) step.limit = dmax / dt;
  }

  // Stops atoms that are going uphill. False if they have done so too many times in a row.
  bool halt() {
    last_negative = update->ntimestep;
    if (delaystep_start_flag == 0 || last_negative - ntimestep_start >= delaystep) {
      alpha = alpha0;
      if (dt * dtshrink >= dtmin) update->dt = dt *= dtshrink;
    }
    if (++vdotf_negatif > max_vdotf_negatif && max_vdotf_negatif > 0) return false;
    system().apply(this, all_atoms, FireHalt{{}, halfstepback_flag != 0 ? dt / 2 : 0});
    flagv0 = 1;
    return true;
  }

  // The corrected form limits the speeds instead.
  double allowed_time() {
    if (abcflag != 0) return time_at(0, dt);
    if (flagv0 == 0) return time_at(motion().extremes[0], dt);
    probe(0);
    return time_at(motion().extremes[1] * dt * force->ftm2v, dt);
  }

  void advance_by(FireStep &step) {
    step.drift = allowed_time();
    step.from_rest = std::exchange(flagv0, 0) != 0;
    const double kick = step.drift * force->ftm2v / (integrator == VERLET ? 2 : 1);
    (integrator == EULEREXPLICIT ? step.second_kick : step.first_kick) = kick;
    take_step(step, integrator == VERLET ? kick : 0);
  }
};

}  // namespace

Min *make_fire(LAMMPS *lmp) { return new FireMin(lmp); }

}  // namespace gale
