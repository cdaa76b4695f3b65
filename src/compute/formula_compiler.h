// Turns atom-style variables into programs for the device.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/instance.h"
#include "compute/atom_sources.h"

namespace gale {

// A formula with the atom-style variables that it names put in.
struct Expression {
  Op op = Op::constant;  // a branch stands for ternary()
  std::vector<Expression> operands;
  std::string text;  // the same text has the same value
  bool per_atom = false;

  std::optional<double> number{};  // a constant without one is an equal-style term
  // An Op::value is an attribute, unless it is a region's, or the output c_ID or f_ID.
  AtomValue attribute{};
  std::string output{}, region{};
  int column = 0;

  SourceColumn source(LAMMPS_NS::LAMMPS *lmp) const {
    return {lmp, output[0] == 'f', output.substr(2), column};
  }
  // Of one that is the same for all atoms, or nothing if LAMMPS may refuse it.
  std::optional<double> fold(const std::function<double(const std::string &)> &term) const;
};

struct Program {
  std::vector<ProgramStep> steps;
  std::vector<Expression> constants, values;
  bool may_refuse = false;                               // a per-atom operand
  std::vector<std::pair<Op, std::size_t>> on_constants;  // the operations that end on one of these
};

struct CompiledFormulas {
  std::string obstacle;           // as DeviceStyle::host_only() puts it
  std::vector<Program> programs;  // as few as hold them; the result k is the variable k
  std::map<std::string, std::string> definitions;  // of the atom-style variables that went in

  bool is_current(LAMMPS_NS::LAMMPS *lmp) const;
};

// It passes over the variables that are not atom-style.
CompiledFormulas compile_formulas(LAMMPS_NS::LAMMPS *lmp, const Words &variables);

}  // namespace gale
