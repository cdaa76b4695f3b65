// EAM's splines, on the host.
#pragma once

#include <algorithm>
#include <utility>

#include "interface/potentials.h"

namespace gale {

// Past its last interval, a spline keeps its end value and slope.
inline std::pair<double, double> value_and_slope(const EamSpec::Spline &spline, double per_unit,
                                                 double x) {
  const double at = x * per_unit;
  const auto last = static_cast<double>(spline.size() - 1);
  const int interval = at > 0 ? static_cast<int>(std::min(at, last)) : 0;
  const double p = std::min(at - interval, 1.0);
  const auto &[a, b, c, d] = spline[interval];
  return {((a * p + b) * p + c) * p + d, ((3 * a * p + 2 * b) * p + c) * per_unit};
}

}  // namespace gale
