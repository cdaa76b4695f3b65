#include "pair/tables/curve_library.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "pair/tables/curve_fit.h"

namespace gale {
namespace {

using Print = CurveLibrary::Print;

constexpr std::size_t most_curves = 2080;  // 64 types, all unlike: 200 MB on the host
constexpr double just_inside = 1 - 1e-15;

// Fractions of the cutoff: doubling at first, and then in `even` equal steps up to the end.
std::vector<double> rungs(int even) {
  std::vector<double> fractions;
  for (int halvings = 12; halvings > 0; --halvings) {
    const double fraction = std::ldexp(1.0, -halvings);
    if (fraction * even < 1) fractions.push_back(fraction);
  }
  for (int k = 1; k <= even; ++k) fractions.push_back(just_inside * k / even);
  return fractions;
}

// The squared distance from which the function is zero. A style with a Coulomb term has two
// cutoffs.
double own_cutoff_sq(const RadialFunction &function, double cutoff_sq) {
  const auto acts = [&](double r) {
    const RadialValue value = function(r);
    return value.force_over_r != 0 || value.energy != 0;
  };
  static const std::vector<double> fractions = rungs(128);
  const double cutoff = std::sqrt(cutoff_sq);
  const auto last = std::find_if(fractions.rbegin(), fractions.rend(),
                                 [&](double fraction) { return acts(fraction * cutoff); });
  if (last == fractions.rend()) return 0;
  if (last == fractions.rbegin()) return cutoff_sq;
  double inside = *last * cutoff;
  double outside = last[-1] * cutoff;
  while (std::nextafter(inside, outside) < outside) {
    const double between = (inside + outside) / 2;
    (acts(between) ? inside : outside) = between;
  }
  return outside * outside;
}

// The factor between two prints, if there is one that suits a float.
std::optional<double> multiple(const Print &wanted, const Print &known) {
  const double top = wanted.values[known.peak];
  const double factor = top == known.values[known.peak] ? 1 : top / known.values[known.peak];
  if (factor != 0 && !(std::abs(factor) > 1e-9 && std::abs(factor) < 1e9)) return {};
  const std::size_t last = known.values.size() - 1;
  for (std::size_t k = 0; k <= last; ++k) {
    const double value = wanted.values[k];
    const double scaled = factor * known.values[k];
    // Near a zero, and most functions end in one, rounding goes by the size of the value before.
    const double before = k > 0 ? std::abs(wanted.values[k - 1]) : 0;
    const double size =
        std::abs(value) + (k == last ? before : std::min(before, 1e3 * std::abs(value)));
    if (value != scaled && !(std::abs(value - scaled) < 1e-12 * size)) return {};
  }
  return factor;
}

}  // namespace

void CurveLibrary::Print::add(double value) {
  values.push_back(value);
  if (std::abs(value) > std::abs(values[peak])) peak = values.size() - 1;
}

void CurveLibrary::begin() { spare_ = std::exchange(used_, {}); }

TabulatedSpec::Use CurveLibrary::use(const RadialFunction &function, double cutoff_sq) {
  cutoff_sq = cutoff_sq > 0 ? own_cutoff_sq(function, cutoff_sq) : 0;
  if (cutoff_sq == 0) return {};
  const double cutoff = std::sqrt(cutoff_sq);
  const CurveSource source = [&](double u) {
    const RadialValue value = function(cutoff * std::min(std::sqrt(u), just_inside));
    return CurvePoint<double>{value.force_over_r * cutoff_sq, value.energy};
  };
  static const std::vector<double> fractions = rungs(47);
  Print slopes;
  Print energies;
  for (const double fraction : fractions) {
    const CurvePoint<double> point = source(fraction * fraction);
    slopes.add(point.slope);
    energies.add(point.energy);
  }

  TabulatedSpec::Use use{0, cutoff_sq, 1 / cutoff_sq, 1};
  const auto serves = [&](const Entry &entry) {
    const auto force = multiple(slopes, entry.slopes);
    const auto energy = force ? multiple(energies, entry.energies) : force;
    if (energy) use = {0, cutoff_sq, *force / cutoff_sq, *energy};
    return energy.has_value();
  };
  const auto index = std::find_if(used_.begin(), used_.end(), serves) - used_.begin();
  if (index == static_cast<std::ptrdiff_t>(used_.size())) {
    if (used_.size() == most_curves) throw CannotTabulate("it has too many different curves");
    const auto spare = std::find_if(spare_.begin(), spare_.end(), serves);
    Entry entry = spare != spare_.end() ? *spare : Entry{slopes, energies, fit_curve(source)};
    if (!entry.curve) {
      throw CannotTabulate("its force is rough, or is not the gradient of its energy");
    }
    used_.push_back(std::move(entry));
  }
  use.curve = static_cast<int>(index);
  return use;
}

std::vector<std::shared_ptr<const Curve>> CurveLibrary::curves() const {
  std::vector<std::shared_ptr<const Curve>> all;
  all.reserve(used_.size());
  for (const Entry &entry : used_) all.push_back(entry.curve);
  return all;
}

}  // namespace gale
