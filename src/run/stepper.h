// Carries out a plan: the parts that a step and a minimizer's evaluation have in common.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>

#include "compute/measured_variables.h"
#include "plan/plan.h"
#include "resident/group_view.h"
#include "resident/residence.h"
#include "resident/type_view.h"
#include "run/late_samples.h"

namespace gale {

class Stepper : protected LAMMPS_NS::Pointers {
 public:
  // With the present plan of the instance.
  Stepper(LAMMPS_NS::LAMMPS *lmp, Residence &residence);

  // Runs the steps. However they end, the host has the atoms afterwards, or what is `wanted` of
  // them if more steps follow.
  void take(const std::function<void()> &steps, std::optional<Fields> wanted = {});

  void serve(Hook hook, int eflag = 0, int vflag = 0);
  // Rebuilds the lists if that is due, and returns whether it was. The device begins the forces
  // while the host hears that.
  bool reneighbor_and_compute_forces(int eflag, int vflag, Sequel sequel = {});

  // Whether all that is due at these hooks only queues work, and so can be asked ahead of the
  // forces.
  bool only_queues(std::initializer_list<Hook> some) const;
  void ask_ahead(std::initializer_list<Hook> some, Sequel &sequel);
  void hold_ghosts(int vflag);  // ahead of end_of_step
  // Serves end_of_step. If `device_goes_on` says so, samples may wait for the next forces to start.
  void end_step(const std::function<bool()> &device_goes_on);
  bool hides_a_sample() const { return late_.go_on_at_once(); }  // from only_queues()
  void write_output();

  // Runs code on the host, with the fields that it needs.
  void visit(const Visitor &visitor, const std::function<void()> &code, Caller caller = {});

 private:
  bool is_due(const Task &task) const;
  bool only_queues(const Task &task) const;
  bool restart_is_due() const;
  std::vector<Visitor> due_output() const;
  void perform(const Task &task, Hook hook, int eflag, int vflag, Fields withheld = 0);
  GroupView &view_for(const Task &task);
  void visit_group(const Task &task, const std::function<void()> &code, const Caller &caller);
  bool reneighbor(const std::function<void()> &meanwhile);
  // With pre_force and pre_reverse.
  void compute_forces(int eflag, int vflag, const Sequel &sequel);
  void renew_scales();
  const Task *needs_host_rebuild() const;
  void rebuild_on_host(const std::string &cause);
  void rescue_atoms();

  Instance &instance_;
  Residence &residence_;
  Coherence &coherence_;
  ResidentForces &forces_;
  PrecisionWatch &watch_;
  std::shared_ptr<const StepPlan> plan_;
  std::map<const LAMMPS_NS::Fix *, GroupView> views_;
  std::map<int, GroupView> dumped_groups_;   // by their bits
  std::vector<const Task *> beside_forces_;  // that work on the host while the device finds those
  TypeView host_types_;
  LateSamples late_{lmp, residence_};
  MeasuredVariables variables_{lmp};
  Sequel *sequel_ = nullptr;  // while hooks are asked ahead
  bool has_sequels_ = false, acts_around_rebuilds_ = false;
  bool forces_follow_test_ = false;  // with nothing in between
};

}  // namespace gale
