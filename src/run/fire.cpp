// The fast inertial relaxation engine: Guenole et al., Comput. Mater. Sci. 175, 109584 (2020). Its
// bias-corrected form: Echeverri Restrepo and Andric, Comput. Mater. Sci. 218, 111978 (2023).

#include "min_fire.h"
#include "resident/operations.h"
#include "run/minimizers.h"
#include "run/resident_min.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FireMin : public ResidentMin<MinFire> {
 public:
  using ResidentMin::ResidentMin;

 private:
  // What the atoms were doing at the last evaluation.
  struct Motion {
    double force_sq, power, speed_sq;
    double fastest, strongest;  // components of a velocity, and of a force over its mass
  };

  int descend(int last) override {
    alpha_final = 0;
    if (integrator == LEAPFROG) start_half_a_step_back();
    take_sums();
    read_sums();
    while (niter < last) {
      require_finite(motion_.force_sq);
      if (!begin_iteration()) return TIMEOUT;
      FireStep step;
      if (motion_.power > 0) {
        go_on_downhill(step);
      } else if (!halt()) {
        return MAXVDOTF;
      }
      advance_by(step);
      require_finite(motion_.force_sq);
      if (steps_downhill() > delaystep && energy_has_settled()) return ETOL;
      if (forces_have_vanished(motion_.force_sq)) return FTOL;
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
    if (motion_.force_sq > 1e-20) {
      step.toward_force = alpha * std::sqrt(motion_.speed_sq / motion_.force_sq) / bias;
    }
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

  // So that no coordinate moves by more than dmax. The corrected form limits the speeds instead.
  double allowed_time() {
    if (abcflag != 0) return dt;
    if (flagv0 != 0) probe(0);
    const double speed = flagv0 != 0 ? motion_.strongest * dt * force->ftm2v : motion_.fastest;
    return dt * speed > dmax ? dmax / speed : dt;
  }

  void advance_by(FireStep &step) {
    step.drift = allowed_time();
    step.from_rest = std::exchange(flagv0, 0) != 0;
    const double kick = step.drift * force->ftm2v / (integrator == VERLET ? 2 : 1);
    (integrator == EULEREXPLICIT ? step.second_kick : step.first_kick) = kick;
    system().apply(this, all_atoms, step);
    eprevious = ecurrent;
    ecurrent = probe(integrator == VERLET ? kick : 0);
  }

  // Evaluates the forces, kicks the atoms with them, and returns the energy.
  double probe(double kick) {
    const double energy = evaluate([&] {
      if (kick != 0) system().push(advance(Operation::kick, all_atoms, false, kick));
      take_sums();
    });
    ++neval;
    read_sums();
    return energy;
  }

  void take_sums() {
    system().apply({this, 1}, all_atoms, FireProducts{});
    system().apply({this, 2}, all_atoms, FireExtremes{});
  }

  void read_sums() {
    const std::vector<double> products = system().sums({this, 1});
    const std::vector<double> extremes = system().sums({this, 2});
    motion_ = {products[0], products[1], products[2], extremes[0], extremes[1]};
  }

  Motion motion_{};
};

}  // namespace

Min *make_fire(LAMMPS *lmp) { return new FireMin(lmp); }

}  // namespace gale
