#include "plan/formula.h"

#include <array>
#include <cctype>
#include <stdexcept>
#include <string_view>

#include "utils.h"

namespace gale {
namespace {

const char *const math_functions =
    "sqrt exp ln log abs sin cos tan asin acos atan atan2 random normal ceil floor round ternary "
    "sign ramp stagger logfreq logfreq2 logfreq3 stride stride2 vdisplace swiggle cwiggle";

struct Infix {
  std::string_view sign;
  int precedence;
};

// As in LAMMPS, all of them group to the left, and a prefix binds more tightly than ^.
constexpr std::array<Infix, 15> infixes{{{"||", 1},
                                         {"|^", 1},
                                         {"&&", 2},
                                         {"==", 3},
                                         {"!=", 3},
                                         {"<=", 4},
                                         {">=", 4},
                                         {"<", 4},
                                         {">", 4},
                                         {"+", 5},
                                         {"-", 5},
                                         {"*", 6},
                                         {"/", 6},
                                         {"%", 6},
                                         {"^", 7}}};

// It throws a logic_error at bad syntax, as std::stod does at a bad number.
class FormulaParser {
 public:
  explicit FormulaParser(const std::string &text) : text_(text) {}

  Formula whole() {
    Formula formula = expression(1);
    require(at_ == text_.size());
    return formula;
  }

 private:
  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("syntax");
  }
  int next() const { return static_cast<unsigned char>(text_[at_]); }
  bool take(char sign) { return next() == sign && ++at_ > 0; }
  std::size_t skip_spaces() {
    while (std::isspace(next()) != 0) ++at_;
    return at_;
  }
  std::string since(std::size_t begin) const { return text_.substr(begin, at_ - begin); }
  Formula ended(Formula formula, std::size_t begin) const {
    formula.text = since(begin);
    formula.begin = begin;
    return formula;
  }

  const Infix *infix() {
    skip_spaces();
    for (const Infix &one : infixes) {
      if (text_.compare(at_, one.sign.size(), one.sign) == 0) return &one;
    }
    return nullptr;
  }

  Formula expression(int least_precedence) {
    const std::size_t begin = skip_spaces();
    Formula left = operand();
    for (const Infix *op = infix(); op != nullptr && op->precedence >= least_precedence;
         op = infix()) {
      at_ += op->sign.size();
      Formula joined{Formula::operation, std::string(op->sign)};
      joined.operands.push_back(std::move(left));
      joined.operands.push_back(expression(op->precedence + 1));
      left = ended(std::move(joined), begin);
    }
    return left;
  }

  Formula operand() {
    const std::size_t begin = skip_spaces();
    if (take('(')) {
      Formula inner = expression(1);
      require(take(')'));
      return inner;
    }
    if (take('-') || take('!')) {
      Formula prefixed{Formula::operation, since(begin)};
      prefixed.operands.push_back(operand());
      return ended(std::move(prefixed), begin);
    }
    return ended(std::isalpha(next()) != 0 ? named() : number(), begin);
  }

  Formula number() {
    const std::size_t begin = at_;
    while (std::isdigit(next()) != 0 || next() == '.') ++at_;
    if (take('e') || take('E')) {
      if (!take('+')) take('-');
      while (std::isdigit(next()) != 0) ++at_;
    }
    return {Formula::number, {}, std::stod(since(begin))};
  }

  Formula named() {
    const std::size_t begin = at_;
    while (std::isalnum(next()) != 0 || next() == '_') ++at_;
    Formula formula{Formula::name, since(begin)};
    if (!formula.is_reference() && take('(')) {
      const bool math = among(formula.word, math_functions);
      formula.kind = math ? Formula::operation : Formula::function;
      do {
        math ? formula.operands.push_back(expression(1))
             : formula.arguments.push_back(LAMMPS_NS::utils::trim(up_to(",)")));
      } while (take(','));
      require(take(')'));
    }
    while (take('[')) {
      formula.indices.push_back(up_to("]"));
      require(take(']'));
    }
    require(formula.kind != Formula::operation || formula.indices.empty());
    return formula;
  }

  // To the first of `ends` that is not within parentheses.
  std::string up_to(std::string_view ends) {
    const std::size_t begin = at_;
    for (int depth = 0; depth > 0 || ends.find(text_[at_]) == std::string_view::npos; ++at_) {
      require(at_ < text_.size());
      depth += static_cast<int>(next() == '(') - static_cast<int>(next() == ')');
    }
    return since(begin);
  }

  const std::string &text_;
  std::size_t at_ = 0;
};

}  // namespace

bool Formula::is_reference() const {
  const std::size_t bar = word.find('_');
  return kind == name && bar != std::string::npos &&
         among(word.substr(0, bar), "c C f F v i d i2 d2");
}

bool Formula::is_atom_vector() const {
  return kind == name && among(word, "id mass type mol radius q x y z vx vy vz fx fy fz");
}

std::optional<Formula> parse_formula(const std::string &text) {
  try {
    return FormulaParser(text).whole();
  } catch (const std::logic_error &) {
    return {};
  }
}

}  // namespace gale
