#include "core/reduction.h"

#include <algorithm>

namespace gale {
namespace {

// Each line of the cache that goes to the host adds to its wait, and so does a fold's launch.
constexpr int most_unfolded = 256, last_groups = 8;
constexpr int most_in_one_stage = 8192, halfway_groups = 256;

// A warp for each group of each result.
template <bool maxima>
struct Fold {
  using Rule = Shares<1, maxima>;
  struct Partial {
    double value = Rule::neutral();

    template <class Pick>
    GALE_INLINE void add(const Partial &other, const Pick &pick) {
      value = Rule::join(value, pick(other.value));
    }
  };

  Partials parts;
  Span<double> folded;
  int groups;  // of each result

  GALE_INLINE Partial gather(int item, int lane) const {
    return {join_parts<maxima>(parts, item / groups, item % groups * warp_size + lane,
                               groups * warp_size)};
  }

  GALE_INLINE void finish(int item, Partial &whole, Sums<double, 0> & /*share*/) const {
    folded[item] = whole.value;
  }
};

}  // namespace

Span<double> ShareStore::make_room(int warps) {
  warps_ = warps;
  sent_ = warps <= most_unfolded && !on_device_;
  groups_ = sent_ ? warps : last_groups;
  folded_.resize(std::size_t{1} * results_ * groups_);
  if (sent_) return folded_.span();
  shares_.resize(std::size_t{1} * results_ * warps);
  halfway_.resize(warps > halfway_groups ? results_ * halfway_groups : 0);
  return shares_.span();
}

void ShareStore::fold(const Partials &from, int results, Span<double> to, int groups) const {
  const auto run = [&](const auto &kernel) {
    launch_teams("gale::fold_sums", results * groups, /*lane_bits=*/5, kernel);
  };
  maxima_ ? run(Fold<true>{from, to, groups}) : run(Fold<false>{from, to, groups});
}

Partials ShareStore::partials(int first, int results, int most_parts) const {
  const auto rows_of = [&](const Buffer<double> &all, int parts) {
    return Span<double>(all.data() + std::size_t{1} * first * parts,
                        std::size_t{1} * results * parts);
  };
  const Partials shares{rows_of(shares_, warps_), warps_};
  if (warps_ <= std::max(most_parts, halfway_groups)) return shares;
  const int groups = warps_ > most_in_one_stage ? halfway_groups : warp_size;
  fold(shares, results, rows_of(halfway_, groups), groups);
  return {rows_of(halfway_, groups), groups};
}

void ShareStore::fold_into(Buffer<double> &totals) const {
  totals.resize(results_);
  fold(partials(0, results_, most_in_one_stage), results_, totals.span(), 1);
}

void ShareStore::send() const {
  if (std::exchange(sent_, true)) return;
  fold(partials(0, results_, most_in_one_stage), results_, folded_.span(), last_groups);
}

void ShareStore::read_into(double *results) const {
  send();
  runtime::wait();
  const auto join = [&](double a, double b) { return maxima_ ? larger(a, b) : a + b; };
  for (int k = 0; k < results_; ++k) {
    results[k] = maxima_ ? -HUGE_VAL : 0;
    for (int g = 0; g < groups_; ++g)
      results[k] = join(results[k], folded_.data()[k * groups_ + g]);
  }
}

}  // namespace gale
