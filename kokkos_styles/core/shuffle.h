// A GPU runs a kernel's iterations in no fixed order. Under test the host does likewise, so that a
// result which depends on the order differs from run to run there too.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace gale {

// 0 to count - 1, in another order at each call.
inline std::vector<int> shuffled_order(int count) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failing test should fail again
  static thread_local std::minstd_rand random;
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  return order;
}

template <class Kernel>
struct InOrder {
  const Kernel &kernel;
  const int *order;  // null for the ascending one

  void operator()(int first, int end) const {
    for (int turn = first; turn < end; ++turn) kernel(order != nullptr ? order[turn] : turn);
  }
};

}  // namespace gale
