#include "compute/atom_inputs.h"

#include "arg_info.h"
#include "compute/atom_sources.h"
#include "stock/variables.h"

using namespace LAMMPS_NS;

namespace gale {

void AtomInputs::add(const Input &input) {
  inputs_.push_back(input);
  if (input.which == ArgInfo::VARIABLE) formulas_.add(input.id);
}

Words AtomInputs::variables() const {
  Words words;
  for (const Input &input : inputs_) {
    if (input.which == ArgInfo::VARIABLE) words.push_back("v_" + input.id);
  }
  return words;
}

std::string AtomInputs::obstacle(const Input &input) const {
  if (input.which == ArgInfo::FIX) return "with the per-atom values of fix " + input.id;
  if (input.which == ArgInfo::VARIABLE && !is_atom_style(lmp, input.id))
    return "with a variable that is not atom-style";
  return input.which == ArgInfo::COMPUTE ? ComputedColumn(lmp, input.id, input.index).obstacle()
                                         : "";
}

const std::string &AtomInputs::host_only() const {
  if (instance_.resident != nullptr && host_only_) return *host_only_;
  host_only_ = formulas_.host_only();
  for (const Input &input : inputs_) {
    if (host_only_->empty()) host_only_ = obstacle(input);
  }
  return *host_only_;
}

std::optional<AtomValue> AtomInputs::value_of(ResidentSystem &system, const Input &input) const {
  const auto index = static_cast<std::uint8_t>(input.index);
  switch (input.which) {
    case ArgInfo::X: return AtomValue{AtomValue::position, index};
    case ArgInfo::V: return AtomValue{AtomValue::velocity, index};
    case ArgInfo::F: return AtomValue{AtomValue::force, index};
    case ArgInfo::DENSITY_NUMBER: return AtomValue{AtomValue::one};
    case ArgInfo::DENSITY_MASS:
    case ArgInfo::MASS: return AtomValue{AtomValue::mass};
    case ArgInfo::TEMPERATURE: return AtomValue{AtomValue::twice_kinetic};
    case ArgInfo::VARIABLE: return AtomValue::stored_in(formulas_.result(input.id));
    default: return ComputedColumn(lmp, input.id, input.index).value(system);
  }
}

std::optional<std::vector<AtomValue>> AtomInputs::values(ResidentSystem &system, int igroup,
                                                         const std::string &cause) {
  formulas_.evaluate(system, igroup, cause);
  std::vector<AtomValue> values;
  for (const Input &input : inputs_) {
    const std::optional<AtomValue> value = value_of(system, input);
    if (!value) {
      system.fetch((column::motion & ~column::search) | column::tallies, cause);
      return {};
    }
    values.push_back(*value);
  }
  return values;
}

std::vector<AtomValues> in_batches(const std::vector<AtomValue> &values) {
  std::vector<AtomValues> batches;
  for (const AtomValue &value : values) {
    if (batches.empty() || batches.back().count == AtomValues::most) batches.emplace_back();
    batches.back().value[batches.back().count++] = value;
  }
  return batches;
}

}  // namespace gale
