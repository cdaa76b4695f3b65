#include "compute/atom_inputs.h"

#include "arg_info.h"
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
  if (input.which == ArgInfo::VARIABLE && !is_atom_style(lmp, input.id))
    return "with a variable that is not atom-style";
  const bool is_output = input.which == ArgInfo::COMPUTE || input.which == ArgInfo::FIX;
  return is_output ? column_of(input).obstacle() : "";
}

SourceColumn AtomInputs::column_of(const Input &input) const {
  return {lmp, input.which == ArgInfo::FIX, input.id, input.index};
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
    case ArgInfo::KEYWORD: return atom_attribute(*atom, input.id);
    default: return column_of(input).value(system);
  }
}

std::optional<std::vector<AtomValue>> AtomInputs::values(ResidentSystem &system, int igroup,
                                                         const std::string &cause) {
  formulas_.evaluate(system, igroup, cause);
  std::vector<AtomValue> values;
  for (const Input &input : inputs_) {
    const std::optional<AtomValue> value = value_of(system, input);
    if (!value) {
      system.fetch((column::motion & ~column::search) | column::tallies | field::fix_data, cause);
      return {};
    }
    values.push_back(*value);
  }
  return values;
}

}  // namespace gale
