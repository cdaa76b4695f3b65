// For mixed precision: EAM's functions of a pair as short parabolas in r^2, of eight bytes each.
//
// A kernel's time goes into the lines of the cache that its lanes read. Arcs take half the reads of
// the splines, and a fraction of their room. An arc that would miss the spline, as at a kink or
// deep in the core, holds NaN, and its pairs take the spline.
#pragma once

#include <algorithm>
#include <cmath>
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

  static Arc from(double middle, double slope, double curvature) {
    constexpr int rest = 32 - slope_bits;
    const auto bits = [](double x) { return same_bits<std::uint32_t>(static_cast<float>(x)); };
    const std::uint32_t low = (bits(curvature) + (1U << (slope_bits - 1))) >> slope_bits;
    const std::uint32_t raised = bits(slope) + (1U << (rest - 1));
    return {static_cast<float>(middle), (raised > low ? (raised - low) >> rest << rest : 0) | low};
  }

  // From -1/2 to 1/2.
  GALE_INLINE float operator()(float p) const {
    return mad(mad(same_bits<float>(bend << slope_bits), p, same_bits<float>(bend)), p, middle);
  }
};

// The arcs up to the cutoff, and then one that is zero.
struct ArcAxis {
  static constexpr int arcs = 2048;
  float per_rsq;

  struct Point {
    int arc;
    float p;
  };
  GALE_INLINE Point find(float rsq) const {
    const float at = smaller(mad(rsq, per_rsq, -0.5F), float{arcs});
    const float shifted = at + 0x1.8p23F;  // leaves the nearest integer in the low bits
    return {same_bits<int>(shifted) & 0xffff, at - (shifted - 0x1.8p23F)};
  }
};

class ArcFitter {
 public:
  // The functions are made of pieces of length `dr`.
  ArcFitter(const ArcAxis &axis, double dr) : axis_(axis), dr_(dr) {}

  template <class Function>
  std::vector<Arc> operator()(const Function &function) {
    // A miss is measured against the largest value from 0.9 r on, since functions cross zero. What
    // comes near the tolerance is the noise of a file's digits, which an arc smooths over.
    constexpr double tolerance = 4e-5;
    constexpr double window_sq = 0.81;
    const auto r_at = [&](int arc, double p) { return std::sqrt((arc + 0.5 + p) / axis_.per_rsq); };

    std::vector<double> largest(ArcAxis::arcs + 1);
    for (int k = ArcAxis::arcs - 1; k >= 0; --k) {
      largest[k] = std::max(largest[k + 1], std::abs(function(r_at(k, 0))));
    }

    std::vector<Arc> arcs(ArcAxis::arcs + 1);
    for (int k = 0; k < ArcAxis::arcs; ++k) {
      const double node = std::sqrt(0.15);  // Gauss's, so that the misses add up to nothing
      const double before = function(r_at(k, -node));
      const double middle = function(r_at(k, 0));
      const double after = function(r_at(k, node));
      arcs[k] = Arc::from(middle, (after - before) / (2 * node),
                          (after + before - 2 * middle) / (2 * node * node));

      const int steps = 1 + 2 * static_cast<int>(std::ceil((r_at(k, 0.5) - r_at(k, -0.5)) / dr_));
      const double allowed = tolerance * largest[static_cast<int>(window_sq * k)];
      for (int step = 0; step <= steps; ++step) {
        const double p = 1.0 * step / steps - 0.5;
        if (std::abs(function(r_at(k, p)) - arcs[k](static_cast<float>(p))) <= allowed) continue;
        arcs[k] = {NAN, 0};
        if (k >= core) ++missed_;
        break;
      }
    }
    fitted_ += ArcAxis::arcs - core;
    return arcs;
  }

  // Not if a warp would nearly always have a pair that takes the spline.
  bool is_worthwhile() const { return 20 * missed_ < fitted_; }

 private:
  static constexpr int core = ArcAxis::arcs / 9;  // atoms seldom come so close

  ArcAxis axis_;
  double dr_;
  std::int64_t fitted_ = 0, missed_ = 0;
};

}  // namespace gale
