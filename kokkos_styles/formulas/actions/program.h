// Atom-style variables, as programs for a stack machine.
#pragma once

#include "formulas/atom_value.h"
#include "interface/tripwire.h"

namespace gale {

// clang-format off
enum class Op : std::uint8_t {
  constant, value,  // push the program's constant or value of that number
  store,            // pops into the result of that number
  jump, branch,     // to that step; a branch pops, and is taken on zero
  // Of two operands.
  add, subtract, multiply, divide, modulo, power, atan2,
  equal, unequal, less, at_most, greater, at_least, both, either, just_one,
  // Of one.
  negate, is_zero, sqrt, exp, ln, log, abs, sin, cos, tan, asin, acos, atan,
  ceil, floor, round, sign
};
// clang-format on

GALE_INLINE bool takes_two(Op op) { return op < Op::negate; }

// Whether LAMMPS stops at an operation with this last operand.
GALE_INLINE bool refuses(Op op, double last) {
  switch (op) {
    case Op::divide:
    case Op::modulo:
    case Op::power: return last == 0;
    case Op::sqrt: return last < 0;
    case Op::ln:
    case Op::log: return last <= 0;
    case Op::asin:
    case Op::acos: return last < -1 || last > 1;
    default: return false;
  }
}

// A GPU's pow() and log10() may miss a whole number by a bit, which floor(), % and == would show.
GALE_INLINE double exact_power(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 1) return base;
  const double result = std::pow(base, exponent);
  const bool whole = exponent > 0 && exponent == std::rint(exponent) && base == std::rint(base);
  return whole ? std::rint(result) : result;
}

GALE_INLINE double exact_log10(double x) {
  const double result = std::log10(x);
  double decade = 1;
  for (int k = 0; k < result + 0.5 && k <= 22; ++k, decade *= 10) {
    if (x == decade) return k;
  }
  return result;
}

// An operation of one operand takes `b`.
GALE_INLINE double operate(Op op, double a, double b) {
  const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::modulo: return std::fmod(a, b);
    case Op::power: return exact_power(a, b);
    case Op::atan2: return std::atan2(a, b);
    case Op::equal: return truth(a == b);
    case Op::unequal: return truth(a != b);
    case Op::less: return truth(a < b);
    case Op::at_most: return truth(a <= b);
    case Op::greater: return truth(a > b);
    case Op::at_least: return truth(a >= b);
    case Op::both: return truth(a != 0 && b != 0);
    case Op::either: return truth(a != 0 || b != 0);
    case Op::just_one: return truth((a != 0) != (b != 0));
    case Op::negate: return -b;
    case Op::is_zero: return truth(b == 0);
    case Op::sqrt: return std::sqrt(b);
    case Op::exp: return std::exp(b);
    case Op::ln: return std::log(b);
    case Op::log: return exact_log10(b);
    case Op::abs: return std::abs(b);
    case Op::sin: return std::sin(b);
    case Op::cos: return std::cos(b);
    case Op::tan: return std::tan(b);
    case Op::asin: return std::asin(b);
    case Op::acos: return std::acos(b);
    case Op::atan: return std::atan(b);
    case Op::ceil: return std::ceil(b);
    case Op::floor: return std::floor(b);
    case Op::round: return b - std::floor(b) >= 0.5 ? std::ceil(b) : std::floor(b);
    default: return b >= 0 ? 1 : -1;
  }
}

struct ProgramStep {
  static constexpr int numbers = 1024;
  std::uint16_t bits = 0;

  static ProgramStep of(Op op, int number) {
    return {static_cast<std::uint16_t>(number << 6 | static_cast<int>(op))};
  }
  GALE_INLINE Op op() const { return static_cast<Op>(bits & 63); }
  GALE_INLINE int number() const { return bits >> 6; }
};

// The program is among the kernel's arguments, so that new constants need no upload.
struct RunProgram : Action {
  static constexpr const char *label = "gale::run_program";
  static constexpr int most_steps = 400, most_constants = 48, most_values = 20, deepest = 16;

  double *results;  // each of them for all atoms, in the device's order
  Tripwire refusal;
  Op *refused;
  int length;
  double constants[most_constants];
  AtomValue values[most_values];
  ProgramStep steps[most_steps];

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    double below[deepest];
    double top = 0;
    int depth = 0;
    for (int at = 0; at < length;) {
      const Op op = steps[at].op();
      const int number = steps[at++].number();
      if (op <= Op::value) {
        below[depth++] = top;
        top = op == Op::constant ? constants[number] : values[number](atoms, i);
      } else if (op == Op::jump) {
        at = number;
      } else if (op <= Op::branch) {
        if (op == Op::store) results[std::int64_t{number} * atoms.owned + i] = top;
        if (op == Op::branch && top == 0) at = number;
        top = below[--depth];
      } else {
        const double first = takes_two(op) ? below[--depth] : 0;
        top = refuses(op, top) ? refuse(op) : operate(op, first, top);
      }
    }
  }

 private:
  // The steps go on until the host hears of it, and must not meet another error first.
  GALE_INLINE double refuse(Op op) const {
    if (refusal.trip() && *refused == Op::constant) *refused = op;
    return 0;
  }
};

struct MarkRegion : Action {
  static constexpr const char *label = "gale::mark_region";
  RegionShape region;
  double *inside;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    inside[i] = region.holds(atoms.x, i) ? 1 : 0;
  }
};

struct FindMembers : Action {
  static constexpr const char *label = "gale::find_members";
  Selection candidates;
  const double *condition;  // null if there is none
  char *is_member;          // in the host's order

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const bool member =
        is_selected(candidates, atoms, i) && (condition == nullptr || condition[i] != 0);
    is_member[atoms.host_index(i)] = member ? 1 : 0;
  }
};

struct ToDeviceOrder : Action {
  static constexpr const char *label = "gale::to_device_order";
  const double *in_host_order;
  double *values;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    values[i] = in_host_order[atoms.host_index(i)];
  }
};

// How a sample joins the values that are kept.
struct Keeping {
  int group_bit = all_atoms;  // the sample is zero outside this group
  bool adds = false;
  int divisor = 1;
};

// For a sample that lasts, or that goes to the host.
struct KeepValues : Action {
  static constexpr const char *label = "gale::keep_values";
  AtomValues values;
  Keeping how;
  double *rows;  // in the host's order, from the first value's column on
  int width;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    double *row = rows + std::int64_t{width} * atoms.host_index(i);
    const bool is_member = (atoms.mask[i] & how.group_bit) != 0;
    for (int k = 0; k < values.count; ++k) {
      const double value = is_member ? values.value[k](atoms, i) : 0;
      row[k] = (how.adds ? row[k] + value : value) / how.divisor;
    }
  }
};

}  // namespace gale
