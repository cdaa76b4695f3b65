// What one group of atoms feels of another, by the pair style.
#pragma once

#include "interface/dynamics.h"

namespace gale {

// The pair style is evaluated in double over the pairs that these rules list, each from the atom
// whose row it is in. The sums are their energy and that force. The pointers are the host's, and
// the selection is not looked at.
struct GroupPairs {
  static constexpr const char *label = "gale::group_pairs";
  static constexpr Columns writes = 0;
  const PairSpecs *specs;
  const ListRules *rules;
  const Request *request;
  Box box;
};

}  // namespace gale
