// Sums and maxima over a kernel's items, in an order that depends only on their number.
#pragma once

#include <array>

#include "core/launch.h"

namespace gale {

// Some results on the device, each in `count` parts that have yet to be joined.
struct Partials {
  Span<double> values;
  int count = 0;

  GALE_INLINE double operator()(int result, int part) const {
    return values[std::int64_t{result} * count + part];
  }
};

// The warps' shares of a kernel's results, and their way to whoever reads them.
class ShareStore {
 public:
  // Until further notice the results are for a kernel, and the host gets them only if it asks.
  void keep_on_device(bool keep) { on_device_ = keep; }
  // Of some results, which must have been kept. More than `most_parts` parts are folded first.
  Partials partials(int first, int results, int most_parts) const;
  // Of all results, which must have been kept.
  void fold_into(Buffer<double> &totals) const;
  // Starts them on their way to the host, unless that has been done.
  void send() const;

 protected:
  ShareStore(int results, bool maxima) : results_(results), maxima_(maxima) {}

  Span<double> make_room(int warps);
  void read_into(double *results) const;
  bool on_device() const { return on_device_; }

 private:
  void fold(const Partials &from, int results, Span<double> to, int groups) const;

  int results_;
  bool maxima_;
  bool on_device_ = false;
  int warps_ = 0, groups_ = 0;
  mutable bool sent_ = true;
  Buffer<double> shares_{"shares of sums"}, halfway_{"shares of sums"};
  Pinned<double> folded_{"sums"};
};

template <int N, bool maxima = false>
class Reduction : public ShareStore {
 public:
  // Sums that are seldom read save a launch by waiting with the fold until they are.
  explicit Reduction(bool seldom_read = false) : ShareStore(N, maxima), seldom_read_(seldom_read) {}

  Shares<N, maxima> prepare(int warps) { return {make_room(warps), warps}; }
  void finish() const {
    if (!seldom_read_ && !on_device()) send();
  }

  // Waits for the device.
  std::array<double, N> read() const {
    std::array<double, N> results{};
    read_into(results.data());
    return results;
  }

 private:
  bool seldom_read_;
};

template <int blocks = 0, class Kernel, int N, bool maxima, class Plan = AtOnce>
void launch_teams(const char *label, int items, int lane_bits, const Kernel &kernel,
                  Reduction<N, maxima> &reduction, Plan plan = {}) {
  launch_teams<blocks>(label, items, lane_bits, kernel,
                       reduction.prepare(warps_for(items, lane_bits)), plan);
  reduction.finish();
}

namespace detail {

template <class Body, int N>
struct FirstLane {
  using Partial = Sums<double, 0>;
  using ShareNumber = typename ShareNumberOf<Body>::Type;
  Body body;
  GALE_INLINE Partial gather(int /*item*/, int /*lane*/) const { return {}; }
  GALE_INLINE void finish(int item, Partial & /*whole*/, Sums<ShareNumber, N> &share) const {
    body(item, share);
  }
};

}  // namespace detail

// `body(item, share)` sets the item's share of each result. With `lane_bits` the sums have the
// order, and so the bits, of a kernel with such teams.
template <class Body, int N, bool maxima>
void reduce(const char *label, int items, Reduction<N, maxima> &reduction, const Body &body,
            int lane_bits = 0) {
  launch_teams(label, items, lane_bits, detail::FirstLane<Body, N>{body}, reduction);
}

// Joins every `stride`th part of a result, from `first` on.
template <bool maxima>
GALE_INLINE double join_parts(const Partials &parts, int result, int first, int stride) {
  using Rule = Shares<1, maxima>;
  constexpr int batch = 16;  // loads in flight
  double joined = Rule::neutral();
  for (; first < parts.count; first += batch * stride) {
    double loaded[batch];
    GALE_UNROLL
    for (int k = 0; k < batch; ++k) {
      const int at = first + k * stride;
      loaded[k] = at < parts.count ? parts(result, at) : Rule::neutral();
    }
    GALE_UNROLL
    for (int k = 0; k < batch; ++k) joined = Rule::join(joined, loaded[k]);
  }
  return joined;
}

}  // namespace gale
