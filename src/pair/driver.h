// Joins one pair style to an engine: chooses where it runs and in which precision, and says so.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pair.h"
#include "pair/gale_pair.h"
#include "pair/offload.h"
#include "pair/placement.h"
#include "pointers.h"

namespace gale {

class PairDriver : protected LAMMPS_NS::Pointers, public DevicePair {
 public:
  PairDriver(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::Pair &pair, GalePair &style);

  // The driver of the whole pair style, or null if that is not GALE's own.
  static PairDriver *of(LAMMPS_NS::Pair *pair);

  // Call after the inherited init_style(), with the number of list requests from before it.
  void choose(int requests_before);
  void set_up();  // of a run or a minimization
  void resume();  // of steps that have had no set-up
  void end_run();
  // Only dynamics is in mixed precision by default.
  void expect_dynamics(bool dynamics) { dynamics_ = dynamics; }

  Device device() const { return placement_.device; }
  std::string name() const;
  GalePair &style() const { return style_; }
  LAMMPS_NS::Pair &pair() const { return pair_; }

  void coefficients_changed() { coefficients_stale_ = true; }

  // Whether compute() can serve, and not just a resident run.
  bool offloads() const;
  void compute(int eflag, int vflag);
  // Lets the next compute() return as soon as the device has started. join() completes it.
  void defer_next() { deferred_ = true; }
  void join(bool overwrite = false);

  // While set, the style's forward communication moves this array.
  double *travelling() const { return messenger_.travelling; }
  void send_to_ghosts(double *values) { messenger_.send(values); }
  // Of the last evaluation; empty if there has been none.
  std::vector<double> quantity(PairQuantity which);
  std::int64_t evaluations() const { return evaluations_; }

  bool on_engine() const override { return device() != Device::stock; }
  Backend &module() const override;
  Precision precision() const override;
  std::int64_t serial() const override { return serial_; }
  PairSpec spec() override;
  ListRules list_rules() const override;
  Request begin_evaluation(int eflag, int vflag) override;
  void begin_tally(int eflag, int vflag) override { style_.begin_tally(eflag, vflag); }
  void publish(const Totals &totals) override;
  void report(const Alarms &alarms) override;
  void evaluated_by(std::weak_ptr<Dynamics> dynamics) override;
  void follow_to_host() override { style_.follow_to_host(); }

 private:
  void make_plan();
  void check_precision();
  Precision own_precision() const;
  // Those of the whole pair style's parts that an engine computes, in order.
  std::vector<PairDriver *> with_siblings() const;
  const PairDriver *unfit_sibling() const;  // the first that cannot run in mixed precision
  void announce();
  void announce_with_siblings();
  void start(int eflag, int vflag);
  bool clashes(const Alarms &alarms) const;

  LAMMPS_NS::Pair &pair_;
  GalePair &style_;
  bool tallies_virial_;  // the stock code does, and takes none from the forces
  Placement placement_;
  std::int64_t serial_ = 0, evaluations_ = 0;
  bool parked_ = false;  // the host's list
  bool announces_next_ = false, announced_ = false, clash_noted_ = false;

  std::optional<Precision> asked_precision_;
  std::string unfit_for_mixed_;  // why, or nothing
  bool differenced_ = false, dynamics_ = false, precision_checked_ = false;
  double clash_force_ = HUGE_VAL;

  std::shared_ptr<void> spare_memory_;
  GhostMessenger messenger_;
  std::optional<Offload> offload_;
  std::weak_ptr<Dynamics> resident_;
  bool coefficients_stale_ = true, deferred_ = false, running_ = false;
};

}  // namespace gale
