#include "plan/ternaries.h"

#include <algorithm>
#include <set>

#include "base/instance.h"
#include "plan/formula.h"
#include "stock/variables.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// `seen` has the variables that have been looked into.
bool differs_by_atom(LAMMPS *lmp, const Formula &formula, std::set<std::string> &seen) {
  if (formula.kind == Formula::function) return among(formula.word, "gmask rmask grmask");
  if (formula.kind == Formula::operation) {
    return among(formula.word, "random normal") ||
           std::any_of(formula.operands.begin(), formula.operands.end(),
                       [&](const Formula &operand) { return differs_by_atom(lmp, operand, seen); });
  }
  if (!formula.is_reference()) return formula.is_atom_vector() && formula.indices.empty();
  if (formula.word[0] != 'v') return std::islower(formula.word[0]) != 0;
  const std::string name = formula.word.substr(2);
  if (!formula.indices.empty() || !is_atom_style(lmp, name) || !seen.insert(name).second)
    return false;
  const std::optional<Formula> inner = parse_formula(formula_of(lmp, name).value_or(""));
  return !inner || differs_by_atom(lmp, *inner, seen);  // that of an atomfile has no text
}

// From the last term to the first, so that the places of the others hold.
void rewrite_conditions(LAMMPS *lmp, const Formula &formula, std::string &text) {
  const auto differs = [&](std::size_t k) {
    std::set<std::string> seen;
    return differs_by_atom(lmp, formula.operands[k], seen);
  };
  const bool faulty = formula.kind == Formula::operation && formula.word == "ternary" &&
                      formula.operands.size() == 3 && !differs(0) && (differs(1) || differs(2));
  std::for_each(formula.operands.rbegin(), formula.operands.rend(),
                [&](const Formula &operand) { rewrite_conditions(lmp, operand, text); });
  if (!faulty) return;
  const Formula &condition = formula.operands[0];
  text.replace(condition.begin, condition.text.size(), "(" + condition.text + ")+0*type");
}

}  // namespace

void correct_ternaries(LAMMPS *lmp) {
  for (const auto &[name, own] : equal_and_atom_formulas(lmp)) {
    if (own.find("ternary") == std::string::npos || !is_atom_style(lmp, name)) continue;
    std::string text = own;
    if (const std::optional<Formula> formula = parse_formula(own))
      rewrite_conditions(lmp, *formula, text);
    if (text != own &&
        correct_stock(
            lmp, fmt::format("the ternary() in variable {} gives each atom its own value", name))) {
      instance_of(lmp).formulas[name] = {own, text};
      set_formula(lmp, name, text);
    }
  }
}

void restore_ternaries(LAMMPS *lmp) {
  for (const auto &[name, texts] : std::exchange(instance_of(lmp).formulas, {})) {
    if (formula_of(lmp, name) == texts.second) set_formula(lmp, name, texts.first);
  }
}

}  // namespace gale
