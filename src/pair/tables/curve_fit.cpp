#include "pair/tables/curve_fit.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gale {
namespace {

template <class Real>
class CurveFit {
 public:
  // `noise` is an energy by which the source may be off anywhere.
  CurveFit(const CurveSource &source, double noise) : source_(source), noise_(noise) {
    // Chebyshev's extrema. A piece goes through every other one, and is tested at the rest.
    for (int k = 0; k < points; ++k) places_[k] = std::sin(M_PI * (k - middle) / (points - 1)) / 2;
  }

  bool fill(Pieces<Real> &pieces) {
    pieces.slopes.resize(curve_pieces);
    pieces.energies.resize(curve_pieces);
    constexpr int in_octave = 1 << curve_bits;
    std::array<double, 16> recent{};  // the sizes of the last pieces' slopes
    for (int k = 0; k < curve_pieces; ++k) {
      // Where a force goes to zero at a cutoff, it is a difference of terms of about this size.
      std::array<double, 16> sorted = recent;
      std::nth_element(sorted.begin(), sorted.begin() + 8, sorted.end());
      least_scale_ = std::max((in_float ? 1e-5 : 1e-3) * sorted[8], smallest);

      const double width = std::ldexp(1.0, k / in_octave - curve_octaves - curve_bits);
      const double from = width * (in_octave + k % in_octave);
      // Stock's formulas lose digits near zero.
      const double slack = std::pow(std::max(1.0, 0x1p-16 / from), 2);
      if (!fit(pieces, k, from, width, slack, 0)) return false;
      const double size = std::abs(source_(from).slope);
      recent[k % recent.size()] = size < largest ? size : 0;
    }
    return true;
  }

 private:
  static constexpr bool in_float = std::is_same_v<Real, float>;
  static constexpr int terms = Piece<Real>::terms;
  static constexpr int points = 2 * terms - 1;
  static constexpr int middle = terms - 1;
  // The error that is allowed doubles with each halving, from the first of these to the second.
  static constexpr double aim = in_float ? 5e-6 : 1e-11;
  static constexpr double limit = in_float ? aim : 1e-9;
  static constexpr double smallest = in_float ? 1e-25 : 1e-60;  // a Gaussian ends in underflow
  static constexpr double largest = in_float ? 1e35 : 1e200;
  static constexpr double epsilon = std::numeric_limits<Real>::epsilon();
  static constexpr std::size_t most_pieces = 32 * curve_pieces;

  using Samples = std::array<CurvePoint<double>, points>;
  using Polynomial = std::array<double, terms>;

  // Newton's divided differences, multiplied out.
  Polynomial interpolate(const Samples &samples) const {
    Polynomial c{};
    for (int k = 0; k < terms; ++k) c[k] = samples[2 * k].slope;
    for (int order = 1; order < terms; ++order) {
      for (int k = terms - 1; k >= order; --k) {
        c[k] = (c[k] - c[k - 1]) / (places_[2 * k] - places_[2 * (k - order)]);
      }
    }
    for (int node = terms - 2; node >= 0; --node) {
      for (int k = node; k < terms - 1; ++k) c[k] -= places_[2 * node] * c[k + 1];
    }
    return c;
  }

  bool matches(const Polynomial &c, const Samples &samples, double from, double width,
               double tolerance) const {
    const auto [low, high] = std::minmax_element(samples.begin(), samples.end(),
                                                 [](auto a, auto b) { return a.slope < b.slope; });
    const double change = high->slope - low->slope;
    // The change stands in where the force passes through zero.
    const double scale = std::max(std::max(high->slope, -low->slope) + 4 * change, least_scale_);
    // A distance is known only to its last bits. This also ends the halving at a jump.
    const double rounding = (in_float ? 0.5 : 32) * epsilon * from / width;
    const double energy = samples[middle].energy;
    const double slope_error = tolerance * scale + rounding * change + noise_ / from;
    const double energy_error = tolerance * (std::abs(energy) + 0.1 * from * scale) + noise_ +
                                rounding * std::abs(samples.front().energy - samples.back().energy);
    for (int k = 0; k < points; ++k) {
      const double p = places_[k];
      double slope = 0;
      double mean = 0;
      for (int power = terms - 1; power >= 0; --power) {
        slope = slope * p + c[power];
        mean = mean * p + c[power] / (power + 1);
      }
      if (!(std::abs(slope - samples[k].slope) <= slope_error &&
            std::abs(energy - width / 2 * p * mean - samples[k].energy) <= energy_error)) {
        return false;
      }
    }
    return true;
  }

  bool fit(Pieces<Real> &pieces, int index, double from, double width, double slack, int depth) {
    Samples samples{};
    bool overflows = false;
    bool all_huge = true;
    for (int k = 0; k < points; ++k) {
      samples[k] = source_(from + width * (places_[k] + 0.5));
      const double size = std::abs(samples[k].slope) + std::abs(samples[k].energy);
      overflows = overflows || !(size < largest);
      all_huge = all_huge && !(size < 1e-10 * largest);
    }
    const bool narrowest = width <= 8 * epsilon * from;
    Piece<Real> piece{};
    if (overflows && (all_huge || narrowest)) {
      piece.c[0] = pieces.energies[index] = std::numeric_limits<Real>::infinity();
      pieces.slopes[index] = piece;
      return true;
    }
    const Polynomial c = interpolate(samples);
    const double tolerance = slack * std::min(std::ldexp(aim, depth), limit);
    if (!overflows && (narrowest || matches(c, samples, from, width, tolerance))) {
      std::transform(c.begin(), c.end(), piece.c, [](double value) { return Real(value); });
      pieces.slopes[index] = piece;
      pieces.energies[index] = Real(samples[middle].energy);
      return true;
    }

    const std::size_t halves = pieces.slopes.size();
    if (halves >= most_pieces) return false;
    piece.c[0] = Real(halves);
    piece.c[terms - 1] = std::numeric_limits<Real>::quiet_NaN();
    pieces.slopes[index] = piece;
    pieces.slopes.resize(halves + 2);
    pieces.energies.resize(halves + 2);
    return fit(pieces, halves, from, width / 2, slack, depth + 1) &&
           fit(pieces, halves + 1, from + width / 2, width / 2, slack, depth + 1);
  }

  const CurveSource &source_;
  double noise_;
  std::array<double, points> places_{};
  double least_scale_ = 0;
};

// A tail such as log(1 - exp(-r^2)) keeps the rounding errors of the function's core. A core that
// rises like a wall tells nothing of them.
double noise_of(const CurveSource &source) {
  const auto size_at = [&](double u) {
    const CurvePoint<double> point = source(u);
    return std::abs(point.slope * u) + std::abs(point.energy);
  };
  double core = 0;
  for (int halvings = 1; halvings <= 8; ++halvings) {
    const double u = std::ldexp(1.0, -2 * halvings);
    if (size_at(u / 4) < 4 * size_at(u)) core = std::max(core, size_at(u));
  }
  return 1e-14 * core;
}

std::shared_ptr<const Curve> fit_both(const CurveSource &source, double noise) {
  auto curve = std::make_shared<Curve>();
  const CurveSource fine = [&](double u) { return read_curve(curve->fine, u); };
  const bool fits = CurveFit<double>(source, noise).fill(curve->fine) &&
                    CurveFit<float>(fine, 100 * noise).fill(curve->coarse);
  return fits ? curve : nullptr;
}

}  // namespace

std::shared_ptr<const Curve> fit_curve(const CurveSource &source) {
  const std::shared_ptr<const Curve> strict = fit_both(source, 0);
  return strict ? strict : fit_both(source, noise_of(source));
}

}  // namespace gale
