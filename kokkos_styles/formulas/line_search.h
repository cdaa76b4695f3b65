// Conjugate gradients and steepest descent.
//
// The direction is Polak and Ribiere's. A search halves its step until Armijo's condition holds
// (Nocedal and Wright, Numerical Optimization, 3.1), and may first try where the secant through two
// slopes is zero. The limits are LAMMPS's, so that the steps are too.
#pragma once

#include "formulas/box_relaxation.h"
#include "formulas/skin.h"

namespace gale {

// Of the force with itself, with the direction, and with the last force.
struct SearchProducts {
  double force_sq, along, overlap;

  GALE_INLINE SearchProducts with_box(int freedoms, const double *force, const double *direction,
                                      const double *last_force) const {
    SearchProducts all = *this;
    for (int k = 0; k < freedoms; ++k) {
      all.force_sq += force[k] * force[k];
      all.along += force[k] * direction[k];
      all.overlap += force[k] * last_force[k];
    }
    return all;
  }

  // The share of the last direction in the next: none, if that would lead uphill.
  GALE_INLINE double conjugate_share(double last_force_sq, bool restarts) const {
    const double beta = larger((force_sq - overlap) / last_force_sq, 0.0);
    return restarts || force_sq + beta * along <= 0 ? 0 : beta;
  }
};

// What ForceProducts has summed.
struct SearchSums {
  SearchProducts products;
  double force_to_8, direction_to_8;

  // No less than the largest component of the next direction.
  GALE_INLINE double bound_with(double beta) const {
    return bound_from(force_to_8) + (beta > 0 ? beta * bound_from(direction_to_8) : 0);
  }
};

class SearchDecision : public Decision {
 public:
  using Decision::Decision;

  GALE_INLINE Extreme judge(double energy, const double *sum) const {
    const SearchSums sums{{sum[0], sum[1], sum[2]}, sum[3], sum[4]};
    open();
    if (at_.phase == Descent::fresh) return begin(sums, 0);
    if (rules_.box.freedoms > 0)
      energy += relax(rules_.box, found_.box.edges, found_.virial, at_.box_force);
    take(energy);
    const SearchProducts all = with_box(sums.products);
    if (at_.phase != Descent::retreating && !is_content(all.along * rules_.share)) return {};
    if (!is_finite(all.force_sq)) return stop(Descent::not_finite);
    if (at_.phase == Descent::retreating) return stop(at_.reason);
    if (at_.evaluations >= rules_.most_evaluations) return stop(Descent::evaluations_spent);
    const Descent::Reason reason = reason_to_stop(all.force_sq, /*energy_counts=*/true);
    if (reason != Descent::none) return stop(reason);
    at_.has_ended = true;
    const bool restarts = (at_.iterations + 1) % rules_.freedoms == 0;
    return begin(sums, rules_.conjugates ? all.conjugate_share(at_.force_sq, restarts) : 0);
  }

  // `fastest` is the largest component of the atoms' direction, or a bound below the longest move.
  GALE_INLINE void aim(double fastest) const {
    double step = smaller(1.0, rules_.longest_move / fastest);
    for (int k = 0; k < rules_.box.freedoms; ++k) {
      const double rate = std::abs(at_.box_direction[k]);
      if (rate > 0) step = smaller(step, rules_.box.largest_strain / rate);
    }
    at_.trial.step = at_.longest_step = step;
    go_to(step, Descent::trying);
  }

 private:
  GALE_INLINE SearchProducts with_box(const SearchProducts &of_atoms) const {
    return of_atoms.with_box(rules_.box.freedoms, at_.box_force, at_.box_direction,
                             at_.box_last_force);
  }

  GALE_INLINE Extreme begin(const SearchSums &sums, double beta) const {
    at_.force_sq = with_box(sums.products).force_sq;
    if (!is_finite(at_.force_sq)) return stop(Descent::not_finite);
    at_.begins = true;
    ++at_.iterations;
    double slope = sums.products.force_sq + (beta > 0 ? beta * sums.products.along : 0);
    for (int k = 0; k < rules_.box.freedoms; ++k) {
      at_.box_last_force[k] = at_.box_force[k];
      at_.box_direction[k] = at_.box_force[k] + beta * at_.box_direction[k];
      slope += at_.box_force[k] * at_.box_direction[k];
    }
    at_.origin = at_.last = {0, at_.energy, slope * rules_.share};
    at_.start = found_.box;
    if (slope <= 0) return stop(Descent::not_downhill);
    found_.search.steers = true;
    found_.search.beta = beta;
    const double bound = sums.bound_with(beta);
    if (!(bound < rules_.longest_move)) return {Extreme::direction, beta};
    aim(bound);
    return {};
  }

  // Whether the search ends where the atoms are. If not, it has chosen their next place.
  GALE_INLINE bool is_content(double slope) const {
    constexpr double energy_noise = 1e-8, least_gain = 0.4;
    const double rise = at_.energy - at_.origin.energy;
    if (at_.phase == Descent::refining && rise < energy_noise) return true;
    if (at_.phase == Descent::trying) {
      at_.trial.slope = slope;
      if (rules_.fits_parabola && leaves_for_parabola()) return false;
    }
    const double wanted = -least_gain * at_.trial.step * at_.origin.slope;
    if (rise <= wanted) return true;
    at_.last = {at_.trial.step, at_.energy, at_.trial.slope};
    at_.trial.step /= 2;
    if (at_.trial.step > 0 && !(wanted >= -energy_noise)) {
      go_to(at_.trial.step, Descent::trying);
    } else {
      retreat(!rules_.fits_parabola && rise < 0 ? Descent::energy_settled : Descent::no_step_left);
    }
    return false;
  }

  GALE_INLINE bool leaves_for_parabola() const {
    constexpr double least_slope = 1e-28, worst_fit = 0.1;
    const Descent::Point &last = at_.last;
    const double slope = at_.trial.slope;
    const double bend = slope - last.slope;
    if (std::abs(slope) < least_slope || std::abs(bend) < least_slope) {
      retreat(Descent::no_curvature);
      return true;
    }
    const double span = at_.trial.step - last.step;
    const double last_by_slopes = 0.5 * span * (slope + last.slope) + at_.energy;
    const double lowest = at_.trial.step - span * slope / bend;
    const bool fits = std::abs(1 - last_by_slopes / last.energy) <= worst_fit;
    if (!(fits && lowest > 0 && lowest < at_.longest_step)) return false;
    go_to(lowest, Descent::refining);
    return true;
  }

  GALE_INLINE void retreat(Descent::Reason reason) const {
    at_.reason = reason;
    go_to(0, Descent::retreating);
  }

  GALE_INLINE void go_to(double step, Descent::Phase phase) const {
    at_.phase = phase;
    ++at_.evaluations;
    found_.search.moves = true;
    found_.search.step = step;
    if (rules_.box.freedoms == 0) return;
    const Box box = strained(rules_.box, at_.start, at_.box_direction, step);
    if (!(box.edges.xx > 0 && box.edges.yy > 0 && box.edges.zz > 0))
      return static_cast<void>(stop(Descent::box_inverted));
    found_.box = box;
    found_.allowed_displacement = allowed_displacement(box, around_.listed, around_.skin);
    found_.search.mapped_bit = rules_.box.group_bit;
    found_.search.mapping = {box.edges * at_.start.edges.inverse(), at_.start.lo, box.lo};
  }
};

}  // namespace gale
