// The atom-style variables of a fix or a compute, evaluated on the device.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/formula_compiler.h"
#include "pointers.h"
#include "resident/late_error.h"

namespace gale {

class AtomFormulas : protected LAMMPS_NS::Pointers {
 public:
  explicit AtomFormulas(LAMMPS_NS::LAMMPS *lmp) : Pointers(lmp), instance_(instance_of(lmp)) {}

  // A variable of another style is passed over.
  void add(const std::string &name);

  // As DeviceStyle::host_only(). During a resident run it repeats what the plan was told.
  const std::string &host_only() const;

  // For the atoms of a group. It does not wait for the device, unless an equal-style term does.
  void evaluate(ResidentSystem &system, int igroup, const std::string &cause);
  // In the device's order, so it holds until the next rebuild. Null if it is not atom-style.
  const double *result(const std::string &name) const;
  // Raises the error that a formula has met on the device.
  void check(ResidentSystem &system);

 private:
  std::optional<std::vector<RunProgram>> prepare(ResidentSystem &system);
  const double *mark_region(ResidentSystem &system, const std::string &id);
  void evaluate_on_host(ResidentSystem &system, int igroup, const std::string &cause);
  double *room_for_results(ResidentSystem &system);

  const Instance &instance_;
  Words names_;
  mutable std::optional<std::string> host_only_;
  CompiledFormulas compiled_;
  Revision revision_;

  DeviceArray<double> room_{"values of variables"};
  std::vector<const double *> results_;
  std::map<std::string, AtomArray<double>> regions_;
  AtomArray<double> from_host_{"values of a variable"};
  LateError refusal_;
  DeviceArray<Op> refused_{"refused operation"};
};

}  // namespace gale
