// The minimizers by damped dynamics.
//
// FIRE: Guenole et al., Comput. Mater. Sci. 175, 109584 (2020). Its bias-corrected form: Echeverri
// Restrepo and Andric, Comput. Mater. Sci. 218, 111978 (2023). Quickmin, which keeps only the
// velocity along the force: Sheppard, Terrell and Henkelman, J. Chem. Phys. 128, 134106 (2008).
#pragma once

#include "formulas/descent.h"

namespace gale {

// What MotionProducts has summed.
struct MotionSums {
  double force_sq, power, speed_sq;
  double velocity_to_8, push_to_8;  // the second of the force for quickmin, and else over the mass
};

// Chooses the move of one iteration.
class Damper {
 public:
  GALE_INLINE Damper(const DescentRules &rules, Damping &state, Operation::DampedMove &move)
      : rules_(rules.damping), longest_move_(rules.longest_move), at_(state), move_(move) {}

  // Just after a halt the energy changes little, and so says nothing.
  GALE_INLINE bool is_under_way() const { return steps_downhill() > rules_.delay; }

  // `total` adds a sum up over the replicas, in the order of the stock styles. Returns false if the
  // atoms have gone uphill too many times in a row.
  template <class Total>
  GALE_INLINE bool turn(const MotionSums &sums, const Total &total) const {
    ++at_.step;
    move_ = {};
    move_.keep = 1;
    move_.limit = HUGE_VAL;
    const double power = total(sums.power);
    if (rules_.is_quickmin) {
      at_.at_rest = true;
      if (power < 0) at_.last_halt = at_.step;
      const double force_sq = power < 0 ? 0 : total(sums.force_sq);
      if (force_sq > 0) move_.toward_force = power / force_sq;
      return true;
    }
    if (!(power > 0)) return halt();
    const double speed_sq = total(sums.speed_sq);
    go_on_downhill(speed_sq, total(sums.force_sq));
    return true;
  }

  // Whether the move so far has to be made, and the forces found anew, before the step.
  GALE_INLINE bool looks_again() const {
    return at_.at_rest && !rules_.is_quickmin && !rules_.corrects_bias;
  }
  GALE_INLINE void stand() const {
    move_ = {};
    move_.keep = 1;
    move_.limit = HUGE_VAL;
  }

  // What may shorten the step, or nothing. The corrected form limits the speeds instead.
  GALE_INLINE Extreme limiter(const MotionSums &sums) const {
    const double bound = bound_from(at_.at_rest ? sums.push_to_8 : sums.velocity_to_8);
    if (rules_.corrects_bias || at_.dt * speed_at(bound) < longest_move_) return {};
    return {rules_.is_quickmin ? Extreme::force
            : at_.at_rest      ? Extreme::acceleration
                               : Extreme::velocity,
            0};
  }
  // The part of the time step in which no coordinate moves too far. `extreme` is 0 for no limiter.
  GALE_INLINE double allowed_time(double extreme) const {
    const double speed = speed_at(extreme);
    return at_.dt * speed > longest_move_ ? longest_move_ / speed : at_.dt;
  }

  GALE_INLINE void advance(double time) const {
    move_.advances = true;
    move_.drift = time;
    move_.from_rest = at_.at_rest;
    at_.at_rest = false;
    const double kick = time * rules_.kick_unit / (rules_.splits_kick ? 2 : 1);
    (rules_.kicks_last ? move_.second_kick : move_.first_kick) = kick;
    if (rules_.splits_kick) move_.closing_kick = kick;
  }

 private:
  GALE_INLINE std::int64_t steps_downhill() const { return at_.step - at_.last_halt; }

  GALE_INLINE double speed_at(double extreme) const {
    if (rules_.is_quickmin) return move_.toward_force * extreme;
    return at_.at_rest ? extreme * at_.dt * rules_.kick_unit : extreme;
  }

  // Turns the velocities toward the forces, and after a while takes longer steps.
  GALE_INLINE void go_on_downhill(double speed_sq, double force_sq) const {
    at_.halts_in_a_row = 0;
    double bias = 1;
    if (rules_.corrects_bias) {
      at_.alpha = larger(at_.alpha, 1e-10);
      bias -= std::pow(1 - at_.alpha, static_cast<double>(steps_downhill()));
    }
    move_.keep = (1 - at_.alpha) / bias;
    if (force_sq > 1e-20) move_.toward_force = at_.alpha * std::sqrt(speed_sq / force_sq) / bias;
    if (is_under_way()) {
      at_.dt = smaller(at_.dt * rules_.dt_growth, rules_.longest_dt);
      at_.alpha *= rules_.alpha_decay;
    }
    if (rules_.corrects_bias) move_.limit = longest_move_ / at_.dt;
  }

  GALE_INLINE bool halt() const {
    at_.last_halt = at_.step;
    if (at_.step >= rules_.first_reset) {
      at_.alpha = rules_.first_alpha;
      if (at_.dt * rules_.dt_decay >= rules_.shortest_dt) at_.dt *= rules_.dt_decay;
    }
    if (++at_.halts_in_a_row > rules_.most_halts && rules_.most_halts > 0) return false;
    move_.halts = at_.at_rest = true;
    move_.back = rules_.steps_back ? at_.dt / 2 : 0;
    return true;
  }

  const DampingRules &rules_;
  double longest_move_;
  Damping &at_;
  Operation::DampedMove &move_;
};

class DampedDecision : public Decision {
 public:
  using Decision::Decision;

  GALE_INLINE Extreme judge(double energy, const double *sum) const {
    const MotionSums sums{sum[0], sum[1], sum[2], sum[3], sum[4]};
    open();
    if (at_.phase == Descent::refining) {
      damper().stand();
      return limit(sums);
    }
    if (at_.phase != Descent::fresh) take(energy);
    if (!is_finite(sums.force_sq)) return stop(Descent::not_finite);
    if (at_.phase != Descent::fresh) {
      const Descent::Reason reason = reason_to_stop(sums.force_sq, damper().is_under_way());
      if (reason != Descent::none) return stop(reason);
      at_.has_ended = true;
    }
    at_.begins = true;
    if (!damper().turn(sums, [](double own) { return own; })) return stop(Descent::always_uphill);
    if (!damper().looks_again()) return limit(sums);
    at_.phase = Descent::refining;
    ++at_.evaluations;
    return {};
  }

  GALE_INLINE void aim(double extreme) const {
    damper().advance(damper().allowed_time(extreme));
    at_.phase = Descent::trying;
    at_.origin.energy = at_.energy;
    ++at_.evaluations;
  }

 private:
  GALE_INLINE Damper damper() const { return {rules_, at_.damping, found_.damping}; }

  GALE_INLINE Extreme limit(const MotionSums &sums) const {
    const Extreme sought = damper().limiter(sums);
    if (sought.kind == Extreme::none) aim(0);
    return sought;
  }
};

}  // namespace gale
