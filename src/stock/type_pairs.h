#pragma once

#include <vector>

#include "interface/system.h"

namespace gale {

// The pairs of types that a style acts on: all, unless it is part of a hybrid.
struct TypePairs {
  int types = 0;
  std::vector<char> active;

  bool operator()(int i, int j) const { return active[pair_index(types, i, j)] != 0; }

  // A table of `make(i, j)`. A hybrid leaves the other pairs' coefficients unset.
  template <class Make>
  auto table(const Make &make) const {
    std::vector<decltype(make(1, 1))> result(table_size(types));
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        if ((*this)(i, j)) result[pair_index(types, i, j)] = make(i, j);
      }
    }
    return result;
  }
};

// Calls `visit(i, j)` for each of the pairs with i <= j, the half that Pair::init() fills.
template <class Visit>
void for_each_pair(const TypePairs &pairs, const Visit &visit) {
  for (int i = 1; i <= pairs.types; ++i) {
    for (int j = i; j <= pairs.types; ++j) {
      if (pairs(i, j)) visit(i, j);
    }
  }
}

}  // namespace gale
