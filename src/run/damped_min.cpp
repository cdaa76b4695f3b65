// min_style fire and quickmin (formulas/damping.h). Under `neb` they sum over the replicas, with
// the calls and in the order of the stock styles, which other replicas may be running.

#include <optional>
#include <vector>

#include "formulas/damping.h"
#include "min_fire.h"
#include "min_quickmin.h"
#include "run/driven_min.h"
#include "run/minimizers.h"
#include "universe.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class DampedMin : public DrivenMin<Stock> {
 public:
  using DrivenMin<Stock>::DrivenMin;

 protected:
  using ResidentLoop::system;
  using Stock::update;

  virtual DampingRules damping_rules() const = 0;
  // The stock class's members.
  virtual Damping damping() const = 0;
  virtual void keep(const Damping &state) = 0;

  int descend(int last) override {
    this->alpha_final = 0;
    Descent start = this->present_descent();
    start.rules.is_damped = true;
    rules_ = start.rules.damping = damping_rules();
    start.damping = damping();
    if (this->device_may_decide()) return this->follow_device(start, last);

    take_sums();
    read_sums();
    Operation move = operation(Operation::damp, all_atoms);
    const Damper damper(start.rules, start.damping, move.damping);
    while (this->niter < last) {
      this->require_finite(sums_.force_sq);
      if (!this->begin_iteration()) return Stock::TIMEOUT;
      const bool goes_on = damper.turn(sums_, [&](double sum) { return over_replicas(sum); });
      keep(start.damping);
      if (!goes_on) return Stock::MAXVDOTF;
      take_step(damper, move);
      keep(start.damping);
      if (const auto reason = reason_to_stop(damper.is_under_way())) return *reason;
      this->write_due_output();
    }
    return Stock::MAXITER;
  }

  // Evaluates the forces, kicks the atoms with them, and returns the energy.
  double probe(double kick) {
    const double energy = this->evaluate([&] {
      if (kick != 0) system().push(advance(Operation::kick, all_atoms, false, kick));
      take_sums();
    });
    ++this->neval;
    read_sums();
    return energy;
  }

 private:
  void take_step(const Damper &damper, Operation &move) {
    if (damper.looks_again()) {
      system().push(move);
      damper.stand();
      probe(0);
    }
    const double extreme = this->largest(damper.limiter(sums_));
    damper.advance(over_replicas(damper.allowed_time(extreme), MPI_MIN));
    system().push(move);
    this->eprevious = this->ecurrent;
    this->ecurrent = probe(move.damping.closing_kick);
    this->require_finite(sums_.force_sq);
  }

  void take_sums_for_device(bool first) override {
    if (rules_.splits_kick && !first)
      system().push(as_found(Operation::kick_as_found, all_atoms, false, 0));
    system().apply(this, all_atoms, MotionForRegulator{{{}, !rules_.is_quickmin}});
  }
  void follow_decision(const Descent &now) override { keep(now.damping); }

  double over_replicas(double value, MPI_Op operation = MPI_SUM) const {
    if (update->multireplica == 1)
      MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, this->universe->uworld);
    return value;
  }

  std::optional<int> reason_to_stop(bool under_way) {
    if (update->etol > 0 && under_way && in_each_replica(this->energy_has_settled()))
      return Stock::ETOL;
    if (update->ftol > 0 && in_each_replica(this->forces_have_vanished(sums_.force_sq)))
      return Stock::FTOL;
    return {};
  }

  bool in_each_replica(bool holds) const {
    int failures = holds ? 0 : 1;
    if (update->multireplica != 0)
      MPI_Allreduce(MPI_IN_PLACE, &failures, 1, MPI_INT, MPI_SUM, this->universe->uworld);
    return failures == 0;
  }

  void take_sums() { system().apply(this, all_atoms, MotionProducts{{}, !rules_.is_quickmin}); }
  void read_sums() {
    const std::vector<double> sums = system().sums(this);
    sums_ = {sums[0], sums[1], sums[2], sums[3], sums[4]};
  }

  DampingRules rules_{};
  MotionSums sums_{};  // of this replica's atoms, at the last evaluation
};

class FireMin : public DampedMin<MinFire> {
 public:
  using DampedMin::DampedMin;

 private:
  int descend(int last) override {
    if (integrator == LEAPFROG) start_half_a_step_back();
    return DampedMin::descend(last);
  }

  void start_half_a_step_back() {
    probe(0);
    system().push(scaling(all_atoms, false, 0));
    system().push(advance(Operation::kick, all_atoms, false, -dt * force->ftm2v / 2));
  }

  DampingRules damping_rules() const override {
    DampingRules rules{};
    rules.corrects_bias = abcflag != 0;
    rules.steps_back = halfstepback_flag != 0;
    rules.splits_kick = integrator == VERLET;
    rules.kicks_last = integrator == EULEREXPLICIT;
    rules.delay = delaystep;
    rules.most_halts = max_vdotf_negatif;
    rules.first_reset = delaystep_start_flag != 0 ? ntimestep_start + delaystep : 0;
    rules.kick_unit = force->ftm2v;
    rules.first_alpha = alpha0;
    rules.alpha_decay = alphashrink;
    rules.dt_growth = dtgrow;
    rules.dt_decay = dtshrink;
    rules.shortest_dt = dtmin;
    rules.longest_dt = dtmax;
    return rules;
  }

  Damping damping() const override {
    return {dt, alpha, update->ntimestep, last_negative, vdotf_negatif, flagv0 != 0};
  }
  void keep(const Damping &state) override {
    if (state.dt != dt) update->dt = dt = state.dt;
    alpha = state.alpha;
    last_negative = state.last_halt;
    vdotf_negatif = state.halts_in_a_row;
    flagv0 = state.at_rest ? 1 : 0;
  }
};

class QuickMin : public DampedMin<MinQuickMin> {
 public:
  using DampedMin::DampedMin;

 private:
  DampingRules damping_rules() const override {
    DampingRules rules{};
    rules.is_quickmin = rules.kicks_last = true;
    rules.delay = 5;
    rules.kick_unit = force->ftm2v;
    return rules;
  }

  Damping damping() const override { return {dt, 0, update->ntimestep, last_negative, 0, false}; }
  void keep(const Damping &state) override { last_negative = state.last_halt; }
};

}  // namespace

Min *make_fire(LAMMPS *lmp) { return new FireMin(lmp); }
Min *make_quickmin(LAMMPS *lmp) { return new QuickMin(lmp); }

}  // namespace gale
