// The per-atom inputs of a compute or an average, in the engine's terms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/atom_formulas.h"
#include "compute/atom_sources.h"
#include "pointers.h"
#include "resident/system.h"

namespace gale {

class AtomInputs : protected LAMMPS_NS::Pointers {
 public:
  // As LAMMPS's styles keep one: an ArgInfo type, an index, and an ID or a keyword.
  struct Input {
    int which, index;
    std::string id;
  };

  explicit AtomInputs(LAMMPS_NS::LAMMPS *lmp)
      : Pointers(lmp), instance_(instance_of(lmp)), formulas_(lmp) {}

  void add(const Input &input);
  // The `values` of compute reduce or fix ave/chunk.
  template <class Values>
  void add_all(const Values &values) {
    for (const auto &value : values) add({value.which, value.argindex, value.id});
  }

  // As DeviceStyle::host_only(). During a resident run it repeats what the plan was told.
  const std::string &host_only() const;
  Words variables() const;  // for DeviceStyle::inputs()

  // For this step and the atoms of a group. If the tallies are not on the device there are none,
  // and the host has been given what the stock code needs.
  std::optional<std::vector<AtomValue>> values(ResidentSystem &system, int igroup,
                                               const std::string &cause);
  // Raises the error that a variable has met. It may wait for the device.
  void check(ResidentSystem &system) { formulas_.check(system); }

 private:
  std::string obstacle(const Input &input) const;
  SourceColumn column_of(const Input &input) const;
  std::optional<AtomValue> value_of(ResidentSystem &system, const Input &input) const;

  const Instance &instance_;
  std::vector<Input> inputs_;
  AtomFormulas formulas_;
  mutable std::optional<std::string> host_only_;
};

}  // namespace gale
