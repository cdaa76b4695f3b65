// Cubic splines on even intervals, as stock makes them of a potential file.
#pragma once

#include "interface/math.h"
#include "interface/potentials.h"

namespace gale {

template <class Real>
struct alignas(16) Cubic {
  Real a, b, c, d;

  static Cubic from(const std::array<double, 4> &k) {
    return {Real(k[0]), Real(k[1]), Real(k[2]), Real(k[3])};
  }
  GALE_INLINE Real value(Real p) const { return mad(mad(mad(a, p, b), p, c), p, d); }
  GALE_INLINE Real slope(Real p) const { return mad(mad(3 * a, p, 2 * b), p, c); }
};

// Past the last interval, a spline keeps its end value and slope.
template <class Real>
struct Axis {
  Real per_unit;
  int intervals;

  struct Place {
    int interval;
    Real p;
  };
  GALE_INLINE Place find(Real x) const {
    const Real at = x * per_unit;
    const int interval = static_cast<int>(clamp(at, Real(0), Real(intervals - 1)));
    return {interval, smaller(at - Real(interval), Real(1))};
  }
};

template <class T>
std::vector<Cubic<T>> flatten(const std::vector<Cubics> &splines) {
  std::vector<Cubic<T>> flat;
  for (const Cubics &spline : splines) {
    for (const auto &interval : spline) flat.push_back(Cubic<T>::from(interval));
  }
  return flat;
}

}  // namespace gale
