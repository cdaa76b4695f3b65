// Joins one pair style to an engine: chooses where it runs, and evaluates it on the host's atoms.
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
  static std::vector<PairDriver *> all_of(LAMMPS_NS::Pair *whole);  // of a hybrid's sub-styles too

  // Call after the inherited init_style(), with the number of list requests from before it.
  void choose(int requests_before);
  void want(bool wanted) { wanted_ = wanted; }
  void leave_to_stock(const std::string &reason) { placement_ = {Device::stock, reason}; }
  // Of a run or a minimization. The last of GALE's sub-styles passes these on.
  void set_up();
  void end_run();

  const Placement &placement() const { return placement_; }
  Device device() const { return placement_.device; }
  std::string name() const;
  GalePair &style() const { return style_; }
  LAMMPS_NS::Pair &pair() const { return pair_; }

  void coefficients_changed() { coefficients_stale_ = instance_.force_field_changed = true; }

  // Whether compute() can serve, and not just a resident run.
  bool offloads() const;
  void compute(int eflag, int vflag);
  // Lets the next compute() return as soon as the device has started. join() completes it.
  void defer_next() { deferred_ = true; }
  void join(bool overwrite = false);

  // Null unless the style's communication is moving an array of GALE's.
  const GhostMessenger *underway() const {
    return messenger_.travelling != nullptr ? &messenger_ : nullptr;
  }
  void send_to_ghosts(double *values) { messenger_.send(values); }
  // Of the last evaluation; empty if there has been none.
  std::vector<double> quantity(PairQuantity which);
  std::int64_t evaluations() const { return evaluations_; }

  bool on_engine() const override { return device() != Device::stock; }
  Backend &module() const override { return module_for(lmp, device()); }
  std::int64_t serial() const override { return serial_; }
  PairSpec spec() override;
  ListRules list_rules() const override;
  Request begin_evaluation(int eflag, int vflag) override;
  void begin_tally(int eflag, int vflag) override { style_.begin_tally(eflag, vflag); }
  void publish(const Totals &totals) override { give(totals, true, true); }
  void report(const Alarms &alarms) override;
  void evaluated_by(const std::weak_ptr<Dynamics> &dynamics) override;
  void follow_to_host() override { style_.follow_to_host(); }

 private:
  void start(int eflag, int vflag);
  void give(const Totals &totals, bool energies, bool virial);

  Instance &instance_;
  LAMMPS_NS::Pair &pair_;
  GalePair &style_;
  bool tallies_virial_;  // the stock code does, and takes none from the forces
  Placement placement_;
  std::int64_t serial_ = 0, evaluations_ = 0;
  bool wanted_ = true;
  bool parked_ = false;  // the host's list
  bool clash_noted_ = false;

  std::shared_ptr<void> spare_memory_;
  GhostMessenger messenger_;
  std::optional<Offload> offload_;
  std::weak_ptr<Dynamics> resident_;
  bool coefficients_stale_ = true, deferred_ = false, running_ = false;
  bool offloaded_last_ = false;  // of the two engines
};

}  // namespace gale
