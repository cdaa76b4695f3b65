// A minimizer whose decisions the device may take (formulas/descent.h). The host keeps LAMMPS's
// books, and hears each decision while the forces that follow it are being found.
#pragma once

#include <algorithm>
#include <optional>

#include "domain.h"
#include "neighbor.h"
#include "resident/operations.h"
#include "run/resident_min.h"
#include "stock/reneighbor.h"

namespace gale {

template <class Stock>
class DrivenMin : public ResidentMin<Stock>, private Regulated {
 public:
  using ResidentMin<Stock>::ResidentMin;

 protected:
  using ResidentLoop::system;
  using Stock::lmp, Stock::update;

  // For the regulation that follows. The `first` are of the forces that the descent starts from.
  virtual void take_sums_for_device(bool first) = 0;
  // Brings the stock class's members up to date. The box is still that of the last forces.
  virtual void follow_decision(const Descent &now) = 0;

  // With what all styles have.
  Descent present_descent() const {
    Descent now{};
    DescentRules &rules = now.rules;
    const LAMMPS_NS::Pair *pair = lmp->force->pair;
    rules.longest_move = this->dmax;
    rules.energy_tolerance = update->etol;
    rules.force_tolerance = update->ftol;
    rules.most_evaluations = update->max_eval;
    rules.freedoms = this->ndoftotal;
    rules.share = this->per_atom_if_asked(1);
    rules.tail_energy = pair != nullptr && pair->tail_flag != 0 ? pair->etail : 0;
    now.iterations = this->niter;
    now.evaluations = this->neval;
    now.energy = this->ecurrent;
    now.origin.energy = this->eprevious;
    now.trial.step = this->alpha_final;
    return now;
  }

  // Where the host decides. 0 if nothing is sought.
  double largest(const Extreme &sought) {
    if (sought.kind == Extreme::none) return 0;
    return std::max(system().measure({this, 1}, all_atoms, FindExtreme{{}, sought})[0], 0.0);
  }

  int follow_device(const Descent &start, int last) {
    at_ = start;
    last_ = last;
    stop_.reset();
    system().regulators().ask_for_virial();
    ask_for_decision(/*first=*/true);
    while (true) {
      ahead_ = runs_ahead();
      if (!ahead_) system().regulators().await_box();
      if (stop_) break;
      system().push(
          as_found(at_.rules.is_damped ? Operation::damp_as_found : Operation::search_as_found,
                   all_atoms, false, 0));
      set_flags();
      if (this->find_forces()) this->follow_rebuild();
      if (stop_) {
        --lmp->neighbor->ago;  // the atoms have stayed, and stock has no such evaluation
        break;
      }
      this->finish_forces();
      ask_for_decision(/*first=*/false);
    }
    // After any other reason, LAMMPS evaluates the forces once more.
    if (*stop_ == Stock::MAXITER && this->niter > 0) this->ecurrent = this->read_energy();
    return *stop_;
  }

 private:
  void ask_for_decision(bool first) {
    take_sums_for_device(first);
    Regulation made = regulation(*this, Regulation::descend);
    made.move.box = box_of(lmp);
    made.move.listed = system().listed_box();
    made.move.skin = lmp->neighbor->skin;
    made.move.drives[0] = at_.rules.box.freedoms > 0;
    system().regulate(made);
  }

  void set_flags() {
    this->ev_set(update->ntimestep);
    if (at_.rules.box.freedoms == 0) return;
    update->vflag_global = update->ntimestep;
    this->vflag |= this->virial_style;
  }

  bool runs_ahead() const {
    return at_.phase != Descent::fresh && this->niter < last_ && this->next_step_is_alike();
  }

  RegulatorState state() const override { return state_; }

  void adopt(const Regulator &regulator) override {
    state_ = regulator.state;
    if (at_.has_ended) this->write_due_output();
    if (at_.begins && !begin_next()) return;
    follow_decision(at_);
    this->eprevious = at_.origin.energy;
    this->ecurrent = at_.energy;
    this->neval = static_cast<int>(at_.evaluations);
    this->alpha_final = at_.trial.step;
    if (at_.phase == Descent::over) return conclude();
    if (at_.rules.box.freedoms > 0) set_box(lmp, regulator.found.box);
    set_flags();
  }

  bool begin_next() {
    if (this->niter >= last_) {
      stop_ = Stock::MAXITER;
    } else if (!this->begin_iteration(ahead_)) {
      stop_ = Stock::TIMEOUT;
    }
    return !stop_;
  }

  void conclude() {
    switch (at_.reason) {
      case Descent::evaluations_spent: stop_ = Stock::MAXEVAL; break;
      case Descent::energy_settled: stop_ = Stock::ETOL; break;
      case Descent::forces_vanished: stop_ = Stock::FTOL; break;
      case Descent::not_downhill: stop_ = Stock::DOWNHILL; break;
      case Descent::no_step_left: stop_ = Stock::ZEROALPHA; break;
      case Descent::always_uphill: stop_ = Stock::MAXVDOTF; break;
      case Descent::no_curvature: stop_ = Stock::ZEROQUAD; break;
      case Descent::box_inverted:
        this->error->all(FLERR, "Fix box/relax generated negative box length");
      default: this->require_finite(NAN);
    }
  }

  RegulatorState state_{};
  Descent &at_ = state_.descent;
  int last_ = 0;
  bool ahead_ = false;  // whether the atoms move before the decision is heard
  std::optional<int> stop_;
};

}  // namespace gale
