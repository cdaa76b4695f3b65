// The syntax of a variable's formula, as a tree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/words.h"

namespace gale {

struct Formula {
  enum Kind : std::uint8_t {
    number,
    name,       // x, temp, c_ID[2], v_name
    operation,  // an operator or a math function, with `operands`
    function,   // any other, with `arguments`: xcm(all,x), sum(c_ID)
  };

  Kind kind = number;
  std::string word;  // the name, or the operator's sign
  double value = 0;
  std::vector<Formula> operands{};
  Words arguments{};
  Words indices{};  // what stands between brackets after it

  std::string text{};
  std::size_t begin = 0;  // of that text in the whole

  bool is_reference() const;    // c_ID, f_ID, v_name, i_name, d2_name and their like
  bool is_atom_vector() const;  // x, or with an index the x of one atom
};

// Nothing, if LAMMPS would not take it either.
std::optional<Formula> parse_formula(const std::string &text);

}  // namespace gale
