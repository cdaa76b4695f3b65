#include "compute/formula_compiler.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "domain.h"
#include "group.h"
#include "plan/formula.h"
#include "stock/regions.h"
#include "stock/variables.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Its words are those of DeviceStyle::host_only().
struct NotForDevice : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::optional<Op> operation_named(const std::string &word, std::size_t operands) {
  static const std::map<std::string, Op> of_one{
      {"-", Op::negate},   {"!", Op::is_zero}, {"sqrt", Op::sqrt}, {"exp", Op::exp},
      {"ln", Op::ln},      {"log", Op::log},   {"abs", Op::abs},   {"sin", Op::sin},
      {"cos", Op::cos},    {"tan", Op::tan},   {"asin", Op::asin}, {"acos", Op::acos},
      {"atan", Op::atan},  {"ceil", Op::ceil}, {"sign", Op::sign}, {"floor", Op::floor},
      {"round", Op::round}};
  static const std::map<std::string, Op> of_two{
      {"+", Op::add},    {"-", Op::subtract}, {"*", Op::multiply},  {"/", Op::divide},
      {"%", Op::modulo}, {"^", Op::power},    {"==", Op::equal},    {"!=", Op::unequal},
      {"<", Op::less},   {"<=", Op::at_most}, {">", Op::greater},   {">=", Op::at_least},
      {"&&", Op::both},  {"||", Op::either},  {"|^", Op::just_one}, {"atan2", Op::atan2}};
  if (word == "ternary" && operands == 3) return Op::branch;
  const auto &table = operands == 1 ? of_one : of_two;
  if (operands > 2 || table.count(word) == 0) return {};
  return table.at(word);
}

Expression literal(double number) {
  Expression constant{Op::constant, {}, fmt::format("{}", number)};
  constant.number = number;
  return constant;
}

Expression equal_style(const std::string &text) { return {Op::constant, {}, text}; }

Expression applied(Op op, std::vector<Expression> operands) {
  Expression whole{op, std::move(operands), fmt::format("#{}(", static_cast<int>(op))};
  for (const Expression &operand : whole.operands) {
    whole.per_atom = whole.per_atom || operand.per_atom;
    whole.text += operand.text + ",";
  }
  whole.text += ")";
  return whole;
}

// Looks up the names in a formula.
class Resolver {
 public:
  Resolver(LAMMPS *lmp, CompiledFormulas &compiled) : lmp_(lmp), compiled_(compiled) {}

  Expression variable(const std::string &name) {
    const std::string outer = std::exchange(owner_, name);
    const std::optional<std::string> text = formula_of(lmp_, name);
    compiled_.definitions[name] = text.value_or("");
    if (style_of_variable(lmp_, name) != "atom")
      throw NotForDevice("with the atomfile-style variable " + name);
    const std::optional<Formula> formula = parse_formula(text.value_or(""));
    if (!formula || !open_.insert(name).second) refuse("an invalid formula");
    Expression resolved = resolve(*formula);
    open_.erase(name);
    owner_ = outer;
    return resolved;
  }

 private:
  [[noreturn]] void refuse(const std::string &term) const {
    throw NotForDevice(fmt::format("with {} in variable {}", term, owner_));
  }

  Expression resolve(const Formula &formula) {
    // Variables that name each other twice over would double it again and again.
    if (++terms_ > 10 * RunProgram::most_steps) refuse("too many terms");
    if (formula.kind == Formula::number) return literal(formula.value);
    if (formula.kind == Formula::operation) return operation(formula);
    if (formula.kind == Formula::function && among(formula.word, "gmask rmask grmask"))
      return mask(formula);
    const bool plain = formula.indices.empty();
    if (formula.is_atom_vector() && plain) {
      const std::optional<AtomValue> attribute = atom_attribute(*lmp_->atom, formula.word);
      if (!attribute) refuse(formula.text);
      return {Op::value, {}, formula.text, true, {}, *attribute};
    }
    if (!formula.is_reference()) return term(formula);
    if (formula.word[0] == 'c' || formula.word[0] == 'f') return computed(formula);
    if (formula.word[0] != 'v') refuse(formula.text);
    const std::string name = formula.word.substr(2);
    return plain && is_atom_style(lmp_, name) ? variable(name) : term(formula);
  }

  Expression operation(const Formula &formula) {
    std::vector<Expression> operands;
    operands.reserve(formula.operands.size());
    for (const Formula &operand : formula.operands) operands.push_back(resolve(operand));
    const std::optional<Op> op = operation_named(formula.word, operands.size());
    if (!op) return of_time(formula, operands);
    Expression whole = applied(*op, std::move(operands));
    // LAMMPS takes the per-atom choices of such a one for zero.
    if (op == Op::branch && whole.per_atom && !whole.operands[0].per_atom)
      refuse("a ternary() whose condition is the same for all atoms");
    return whole;
  }

  // With per-atom arguments, these follow from the values that they have for 0 and 1.
  Expression of_time(const Formula &formula, const std::vector<Expression> &operands) {
    const auto names_atom_style = [&](const Formula &operand) { return has_atom_style(operand); };
    const auto &given = formula.operands;
    const bool per_atom = std::any_of(operands.begin(), operands.end(),
                                      [](const Expression &operand) { return operand.per_atom; });
    if (!per_atom && std::none_of(given.begin(), given.end(), names_atom_style))
      return term(formula);
    const bool linear = among(formula.word, "ramp vdisplace") && given.size() == 2;
    const bool wiggles = among(formula.word, "swiggle cwiggle") && given.size() == 3 &&
                         !operands[2].per_atom && !has_atom_style(given[2]);
    if (!linear && !wiggles) refuse(formula.word + "()");
    const Expression unit =
        equal_style(formula.word + (wiggles ? "(0,1," + given[2].text + ")" : "(0,1)"));
    const Expression size =
        formula.word == "ramp" ? applied(Op::subtract, {operands[1], operands[0]}) : operands[1];
    return applied(Op::add, {operands[0], applied(Op::multiply, {size, unit})});
  }

  bool has_atom_style(const Formula &formula) const {
    if (formula.is_reference())
      return formula.word[0] == 'v' && formula.indices.empty() &&
             is_atom_style(lmp_, formula.word.substr(2));
    return std::any_of(formula.operands.begin(), formula.operands.end(),
                       [&](const Formula &operand) { return has_atom_style(operand); });
  }

  Expression mask(const Formula &formula) const {
    const Words &arguments = formula.arguments;
    if (arguments.size() != (formula.word == "grmask" ? 2 : 1)) refuse(formula.text);
    Expression inside{Op::value, {}, formula.text, true};
    if (formula.word != "rmask") {
      const int group = lmp_->group->find(arguments[0]);
      if (group < 0) refuse(formula.text);
      inside.attribute.group_bit = lmp_->group->bitmask[group];
    }
    if (formula.word == "gmask") return inside;
    inside.region = arguments.back();
    const Region *region = lmp_->domain->get_region_by_id(inside.region);
    if (region == nullptr) refuse(formula.text);
    if (!device_knows(region))
      throw NotForDevice(why_not_on_device(region) + " in variable " + owner_);
    for (const std::string &input : region_inputs(*region).value_or(Words{})) term(input);
    return inside;
  }

  Expression computed(const Formula &formula) const {
    Expression column{Op::value, {}, formula.text, true};
    column.output = formula.word;
    if (!formula.indices.empty()) {
      const std::string &index = formula.indices[0];
      if (formula.indices.size() > 1 || index.size() > 6 || !utils::strmatch(index, "^[1-9]\\d*$"))
        refuse(formula.text);
      column.column = std::stoi(index);
    }
    const std::string obstacle = column.source(lmp_).obstacle();
    if (!obstacle.empty()) throw NotForDevice(obstacle + " in variable " + owner_);
    return column;
  }

  // LAMMPS evaluates a term wherever it stands, and the device's program once. That is the same
  // unless the term draws numbers or runs code.
  Expression term(const Formula &formula) const {
    std::set<std::string> seen;
    refuse_side_effects(formula, seen);
    return equal_style(formula.text);
  }
  void term(const std::string &text) const {
    if (const std::optional<Formula> formula = parse_formula(text)) term(*formula);
  }

  void refuse_side_effects(const Formula &formula, std::set<std::string> &seen) const {
    const bool is_call = formula.kind == Formula::operation || formula.kind == Formula::function;
    if (is_call && (among(formula.word, "random normal next") || formula.word.rfind("py_", 0) == 0))
      refuse(formula.word + "()");
    for (const Formula &operand : formula.operands) refuse_side_effects(operand, seen);
    Words words = formula.arguments;
    words.insert(words.end(), formula.indices.begin(), formula.indices.end());
    words.push_back(formula.word);
    for (const std::string &word : words) {
      if (word.rfind("v_", 0) != 0 || !seen.insert(word).second) continue;
      const std::optional<std::string> text = formula_of(lmp_, word.substr(2));
      if (!text) refuse(word);
      if (const std::optional<Formula> inner = parse_formula(*text))
        refuse_side_effects(*inner, seen);
    }
  }

  LAMMPS *lmp_;
  CompiledFormulas &compiled_;
  std::string owner_;           // the variable whose formula is being read
  std::set<std::string> open_;  // it, and those that it stands in
  int terms_ = 0;
};

// Appends a variable to a program.
class Assembler {
 public:
  Assembler(Program start, const Expression &expression, int result) : program(std::move(start)) {
    push(expression, 1);
    step(Op::store, result);
  }

  // What it has too much of, if anything.
  std::string excess() const {
    const auto over = [](std::size_t count, std::size_t most, const char *what) {
      return count > most ? fmt::format("more than {} {}", most, what) : "";
    };
    for (std::string some :
         {over(depth_, RunProgram::deepest, "levels"),
          over(program.steps.size(), RunProgram::most_steps, "terms and operations"),
          over(program.constants.size(), RunProgram::most_constants, "different constants"),
          over(program.values.size(), RunProgram::most_values, "different per-atom values")}) {
      if (!some.empty()) return some;
    }
    return {};
  }

  Program program;

 private:
  std::size_t step(Op op, std::size_t number = 0) {
    program.steps.push_back(ProgramStep::of(op, static_cast<int>(number)));
    return program.steps.size() - 1;
  }
  void land(std::size_t jump) {
    program.steps[jump] =
        ProgramStep::of(program.steps[jump].op(), static_cast<int>(program.steps.size()));
  }
  static std::size_t slot(std::vector<Expression> &known, const Expression &expression) {
    for (std::size_t k = 0; k < known.size(); ++k) {
      if (known[k].text == expression.text) return k;
    }
    known.push_back(expression);
    return known.size() - 1;
  }

  void choose(const Expression &condition, const Expression &then, const Expression &otherwise,
              int depth) {
    push(condition, depth);
    const std::size_t branch = step(Op::branch);
    push(then, depth);
    const std::size_t jump = step(Op::jump);
    land(branch);
    push(otherwise, depth);
    land(jump);
  }

  // As in LAMMPS, && and || skip a second operand that does not matter, and so its errors.
  void push(const Expression &expression, int depth) {
    depth_ = std::max(depth_, depth);
    const std::vector<Expression> &operands = expression.operands;
    const auto second_holds = [&] { return applied(Op::unequal, {operands[1], literal(0)}); };
    if (!expression.per_atom) {
      step(Op::constant, slot(program.constants, expression));
    } else if (expression.op == Op::value) {
      step(Op::value, slot(program.values, expression));
    } else if (expression.op == Op::branch) {
      choose(operands[0], operands[1], operands[2], depth);
    } else if (expression.op == Op::both) {
      choose(operands[0], second_holds(), literal(0), depth);
    } else if (expression.op == Op::either) {
      choose(operands[0], literal(1), second_holds(), depth);
    } else {
      for (const Expression &operand : operands) push(operand, depth++);
      step(expression.op);
      const Op op = expression.op;
      if (operands.back().per_atom) {
        program.may_refuse |= refuses(op, 0) || refuses(op, -2);
      } else {
        program.on_constants.emplace_back(op, slot(program.constants, operands.back()));
      }
    }
  }

  int depth_ = 0;
};

void append(std::vector<Program> &programs, const Expression &expression, int result,
            const std::string &name) {
  if (!programs.empty()) {
    Assembler together(programs.back(), expression, result);
    if (together.excess().empty()) {
      programs.back() = std::move(together.program);
      return;
    }
  }
  Assembler alone({}, expression, result);
  if (!alone.excess().empty())
    throw NotForDevice(fmt::format("with {} in variable {}", alone.excess(), name));
  programs.push_back(std::move(alone.program));
}

}  // namespace

std::optional<double> Expression::fold(
    const std::function<double(const std::string &)> &term) const {
  if (op == Op::constant) return number ? *number : term(text);
  const std::optional<double> first = operands.front().fold(term);
  if (!first) return {};
  if (op == Op::branch) return operands[*first != 0 ? 1 : 2].fold(term);
  const std::optional<double> last = takes_two(op) ? operands.back().fold(term) : first;
  if (!last || refuses(op, *last)) return {};
  return operate(op, *first, *last);
}

bool CompiledFormulas::is_current(LAMMPS *lmp) const {
  return std::all_of(definitions.begin(), definitions.end(), [&](const auto &definition) {
    return formula_of(lmp, definition.first) == definition.second;
  });
}

CompiledFormulas compile_formulas(LAMMPS *lmp, const Words &variables) {
  CompiledFormulas compiled;
  try {
    for (int k = 0; k < static_cast<int>(variables.size()); ++k) {
      if (!is_atom_style(lmp, variables[k])) continue;
      if (k >= ProgramStep::numbers) throw NotForDevice("with so many variables");
      append(compiled.programs, Resolver(lmp, compiled).variable(variables[k]), k, variables[k]);
    }
  } catch (const NotForDevice &obstacle) {
    compiled.obstacle = obstacle.what();
  }
  return compiled;
}

}  // namespace gale
