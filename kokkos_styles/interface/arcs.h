// Functions of distance as short parabolas of eight bytes each, for mixed precision.
//
// A kernel's time goes into the lines of the cache that its lanes read, and arcs take half the
// reads of cubic splines. An arc that would miss its function holds NaN.
#pragma once

#include <cstdint>
#include <vector>

#include "interface/math.h"

namespace gale {

struct alignas(8) Arc {
  float middle;
  // The slope and the curvature matter less and less, so they share a word. Its low bits, moved to
  // the top, are the curvature.
  std::uint32_t bend;
  static constexpr int slope_bits = 20;

  // From -1/2 to 1/2.
  GALE_INLINE float operator()(float p) const {
    return mad(mad(same_bits<float>(bend << slope_bits), p, same_bits<float>(bend)), p, middle);
  }
};

// The arcs up to the cutoff, and then one that is zero.
struct ArcAxis {
  float per_length, cutoff_sq;
  int arcs;

  struct Point {
    int arc;
    float p;
  };
  GALE_INLINE Point find(float rsq) const {
    const float at = rsq < cutoff_sq ? mad(std::sqrt(rsq), per_length, -0.5F) : float(arcs);
    const float shifted = at + 0x1.8p23F;  // leaves the nearest integer in the low bits
    return {same_bits<int>(shifted) & 0x3fffff, at - (shifted - 0x1.8p23F)};
  }
};

struct Arcs {
  ArcAxis axis{};
  std::vector<std::vector<Arc>> functions;  // none if arcs do not suit them
};

}  // namespace gale
