// Kernels are told apart by their bytes, so clearing the padding must clear nothing else.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

#include "core/padding.h"

namespace gale {
namespace {

struct Item {
  double wide;
  int narrow;
};

struct WithArrays {
  bool first;
  Item some[16];
  int between;
  Item more[300];
  bool last;
};

TEST(Padding, GoesAndLeavesTheMembers) {
#if !__has_builtin(__builtin_clear_padding)
  GTEST_SKIP() << "this compiler leaves padding as it is";
#endif
  std::array<unsigned char, sizeof(WithArrays)> expected{};
  const auto member = [&](std::size_t at, std::size_t bytes) {
    std::fill_n(&expected[at], bytes, 1);
  };
  member(offsetof(WithArrays, first), 1);
  member(offsetof(WithArrays, between), sizeof(int));
  member(offsetof(WithArrays, last), 1);
  for (int k = 0; k < 300; ++k) {
    if (k < 16) member(offsetof(WithArrays, some) + k * sizeof(Item), 12);
    member(offsetof(WithArrays, more) + k * sizeof(Item), 12);
  }
  WithArrays given{};
  std::memset(&given, 1, sizeof given);
  const Unpadded<WithArrays> plain(given);
  std::array<unsigned char, sizeof plain> found{};
  std::memcpy(found.data(), &plain, sizeof plain);
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace gale
