// What the minimizers by damped dynamics share. Under `neb` they sum over the replicas, with the
// calls and in the order of the stock styles, which other replicas may be running.
#pragma once

#include <optional>
#include <vector>

#include "resident/operations.h"
#include "run/resident_min.h"
#include "universe.h"

namespace gale {

// `Extremes` is the action that finds what limits a step.
template <class Stock, class Extremes>
class DampedMin : public ResidentMin<Stock> {
 public:
  using ResidentMin<Stock>::ResidentMin;

 protected:
  using ResidentLoop::system;
  using Stock::update;

  // What this replica's atoms were doing at the last evaluation.
  struct Motion {
    double force_sq, power, speed_sq;
    std::vector<double> extremes;
  };
  const Motion &motion() const { return motion_; }

  void measure_motion() {
    take_sums();
    read_sums();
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

  void take_step(const FireStep &step, double last_kick) {
    system().apply(this, all_atoms, step);
    this->eprevious = this->ecurrent;
    this->ecurrent = probe(last_kick);
    this->require_finite(motion_.force_sq);
  }

  // The part of `time` in which no coordinate moves by more than dmax.
  double time_at(double speed, double time) const {
    return over_replicas(time * speed > this->dmax ? this->dmax / speed : time, MPI_MIN);
  }

  double over_replicas(double value, MPI_Op operation = MPI_SUM) const {
    if (update->multireplica == 1)
      MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, this->universe->uworld);
    return value;
  }

  // Just after a halt the energy changes little, and so says nothing.
  std::optional<int> reason_to_stop(bool under_way) {
    if (update->etol > 0 && under_way && in_each_replica(this->energy_has_settled()))
      return Stock::ETOL;
    if (update->ftol > 0 && in_each_replica(this->forces_have_vanished(motion_.force_sq)))
      return Stock::FTOL;
    return {};
  }

 private:
  bool in_each_replica(bool holds) const {
    int failures = holds ? 0 : 1;
    if (update->multireplica != 0)
      MPI_Allreduce(MPI_IN_PLACE, &failures, 1, MPI_INT, MPI_SUM, this->universe->uworld);
    return failures == 0;
  }

  void take_sums() {
    system().apply({this, 1}, all_atoms, FireProducts{});
    system().apply({this, 2}, all_atoms, Extremes{});
  }

  void read_sums() {
    const std::vector<double> products = system().sums({this, 1});
    motion_ = {products[0], products[1], products[2], system().sums({this, 2})};
  }

  Motion motion_{};
};

}  // namespace gale
