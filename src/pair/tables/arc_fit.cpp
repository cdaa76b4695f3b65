#include "pair/tables/arc_fit.h"

#include <algorithm>
#include <cmath>

namespace gale {
namespace {

Arc arc_from(double middle, double slope, double curvature) {
  constexpr int rest = 32 - Arc::slope_bits;
  const auto bits = [](double x) { return same_bits<std::uint32_t>(static_cast<float>(x)); };
  const std::uint32_t low = (bits(curvature) + (1U << (Arc::slope_bits - 1))) >> Arc::slope_bits;
  if (std::abs(slope) < 1e-30) return {static_cast<float>(middle), low};
  return {static_cast<float>(middle),
          (bits(slope) + (1U << (rest - 1)) - low) >> rest << rest | low};
}

std::vector<Arc> arcs_along(const std::function<double(double)> &function, const ArcAxis &axis,
                            int pieces_each) {
  // A miss is measured against the largest value from 0.9 r on, since functions cross zero.
  constexpr double tolerance = 5e-6;
  constexpr double window = 0.9;
  const auto at = [&](int arc, double p) { return function((arc + 0.5 + p) / axis.per_length); };

  std::vector<double> largest(axis.arcs + 1);
  for (int k = axis.arcs - 1; k >= 0; --k)
    largest[k] = std::max(largest[k + 1], std::abs(at(k, 0)));

  std::vector<Arc> arcs(axis.arcs + 1);
  const double node = std::sqrt(0.15);  // Gauss's, so that the misses add up to nothing
  const int steps = 3 * pieces_each;
  for (int k = 0; k < axis.arcs; ++k) {
    const double before = at(k, -node);
    const double middle = at(k, 0);
    const double after = at(k, node);
    const Arc arc = arc_from(middle, (after - before) / (2 * node),
                             (after + before - 2 * middle) / (2 * node * node));
    const double allowed = tolerance * largest[static_cast<int>(window * k)];
    bool close = true;
    for (int step = 0; step <= steps && close; ++step) {
      const double p = 1.0 * step / steps - 0.5;
      close = std::abs(at(k, p) - arc(static_cast<float>(p))) <= allowed;
    }
    arcs[k] = close ? arc : Arc{NAN, 0};
  }
  return arcs;
}

// In the worst function, outside the core, where atoms seldom come.
double share_missed(const Arcs &arcs) {
  const int core = arcs.axis.arcs / 3;
  std::ptrdiff_t most = 0;
  for (const std::vector<Arc> &function : arcs.functions) {
    most = std::max(most, std::count_if(function.begin() + core, function.end(),
                                        [](const Arc &arc) { return std::isnan(arc.middle); }));
  }
  return static_cast<double>(most) / (arcs.axis.arcs - core);
}

}  // namespace

Arcs fit_arcs(const std::vector<std::function<double(double)>> &functions, double cutoff_sq,
              double dr) {
  constexpr double enough = 2000;  // for smooth functions
  const double pieces = std::sqrt(cutoff_sq) / dr;
  if (!(pieces >= 1 && pieces < 1e6)) return {};
  const auto fit = [&](int pieces_each, int arcs_each) {
    const double per_piece = 1.0 * arcs_each / pieces_each;
    Arcs arcs{{static_cast<float>(per_piece / dr), static_cast<float>(cutoff_sq),
               static_cast<int>(pieces * per_piece) + 2},
              {}};
    for (const auto &function : functions) {
      arcs.functions.push_back(arcs_along(function, arcs.axis, pieces_each));
    }
    return arcs;
  };
  // One miss among its 32 pairs sends a warp the long way.
  if (pieces >= 2 * enough) {
    Arcs coarse = fit(static_cast<int>(pieces / enough), 1);
    if (share_missed(coarse) < 0.005) return coarse;
  }
  Arcs fine = fit(1, static_cast<int>(std::ceil(enough / pieces)));
  return share_missed(fine) < 0.03 ? fine : Arcs{};
}

}  // namespace gale
