// The per-atom inputs of a compute or an average, in the engine's terms. Per-atom computes stay
// stock classes: the device does their work for whoever sums them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute.h"
#include "formulas/atom_value.h"
#include "pointers.h"
#include "resident/system.h"

namespace gale {

class AtomInputs : protected LAMMPS_NS::Pointers {
 public:
  // As LAMMPS's styles keep one: an ArgInfo type, an index, and the ID of a compute.
  struct Input {
    int which, index;
    std::string id;
  };

  explicit AtomInputs(LAMMPS_NS::LAMMPS *lmp) : Pointers(lmp), instance_(instance_of(lmp)) {}

  void add(const Input &input) { inputs_.push_back(input); }
  // The `values` of compute reduce or fix ave/chunk.
  template <class Values>
  void add_all(const Values &values) {
    for (const auto &value : values) add({value.which, value.argindex, value.id});
  }

  // As DeviceStyle::host_only(). During a resident run it repeats what the plan was told.
  const std::string &host_only() const;

  // For this step. If the tallies are not on the device there are none, and the host has been
  // given what the stock code needs.
  std::optional<std::vector<AtomValue>> values(ResidentSystem &system,
                                               const std::string &cause) const;
  // LAMMPS has the tallies taken again only for computes with this mark, which values() sets too.
  void mark_as_invoked() const;

 private:
  std::string obstacle(const Input &input) const;
  AtomValue value_of(const Input &input) const;

  const Instance &instance_;
  std::vector<Input> inputs_;
  mutable std::optional<std::string> host_only_;
};

// The values in their order, as many at a time as a kernel takes.
std::vector<AtomValues> in_batches(const std::vector<AtomValue> &values);

}  // namespace gale
