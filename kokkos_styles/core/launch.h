// Launching kernels: one thread an item, or a team of lanes an item with sums in a fixed order.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/atomics.h"
#include "core/buffer.h"
#include "core/device.h"
#include "core/kokkos.h"
#include "core/runtime.h"
#include "core/shuffle.h"
#include "core/threads.h"
#include "interface/math.h"

#ifdef __CUDA_ARCH__
#define GALE_UNROLL _Pragma("unroll")
#define GALE_NO_UNROLL _Pragma("unroll 1")
#else
#define GALE_UNROLL
#define GALE_NO_UNROLL
#endif

namespace gale {

constexpr int warp_size = 32;

// `blocks` is how many have to fit a multiprocessor, which caps the registers; 0 leaves that open.
template <int blocks = 0, class Kernel>
void launch(const char *label, int count, const Kernel &kernel) {
  if (count == 0) return;
  try {
    const auto turn = runtime::turn_to_launch();
#ifdef GALE_CUDA
    // Without the hint, Kokkos passes a large kernel through constant memory, and waits to do so.
    const auto policy = Kokkos::Experimental::require(
        Kokkos::RangePolicy<Execution, Kokkos::IndexType<int>, Kokkos::LaunchBounds<128, blocks>>(
            current_queue(), 0, count),
        Kokkos::Experimental::WorkItemProperty::HintLightWeight);
    Kokkos::parallel_for(label, policy, kernel);
#else
    const bool shuffle = runtime::sabotage().shuffle;
    const std::vector<int> order = shuffle ? shuffled_order(count) : std::vector<int>();
    device::run(label, count, InOrder<Kernel>{kernel, shuffle ? order.data() : nullptr});
#endif
  } catch (const std::exception &error) {
    runtime::launch_failed(label, error.what());
  }
  runtime::launched(label);
}

// N numbers that start at zero and add up.
template <class T, int N>
struct Sums {
  T value[N + (N == 0)] = {};

  GALE_INLINE T &operator[](int k) { return value[k]; }
  GALE_INLINE const T &operator[](int k) const { return value[k]; }
  GALE_INLINE Vec3<T> vector(int k) const { return {value[k], value[k + 1], value[k + 2]}; }
  GALE_INLINE void set(int k, const Vec3<T> &v) {
    value[k] = v.x;
    value[k + 1] = v.y;
    value[k + 2] = v.z;
  }

  // Adds what `pick` makes of each of another's numbers.
  template <class Pick>
  GALE_INLINE void add(const Sums &other, const Pick &pick) {
    GALE_UNROLL
    for (int k = 0; k < N; ++k) value[k] += pick(other.value[k]);
  }
};

// Where the warps of a kernel leave their shares of N global results, which are sums or maxima.
template <int N, bool maxima = false>
struct Shares {
  Span<double> of_warps;
  int warps;

  static GALE_INLINE double neutral() { return maxima ? -HUGE_VAL : 0.0; }
  static GALE_INLINE double join(double a, double b) { return maxima ? larger(a, b) : a + b; }
};

namespace detail {

template <class Kernel, class = void>
struct MayBeNeedless : std::false_type {};
template <class Kernel>
struct MayBeNeedless<Kernel, std::void_t<decltype(&Kernel::is_needless)>> : std::true_type {};

// A kernel for teams has
//   Partial gather(int item, int lane) const
//   void finish(int item, Partial &whole, Sums<double, N> &share) const
// and perhaps `bool is_needless() const`.
// On a GPU the lanes are threads of a warp. The host's twin takes a whole warp in one thread.
template <class Kernel, int N, bool maxima>
struct Teams {
  using Place = Shares<N, maxima>;
  using Partial = typename Kernel::Partial;

  Kernel kernel;
  int items, lane_bits;
  Place shares;
  Span<const char> part_of{};  // of each 32 items, if only those of one part are to be done
  char part = 0;

  GALE_INLINE bool sits_out(int warp) const {
    if constexpr (MayBeNeedless<Kernel>::value) {
      if (kernel.is_needless()) return true;
    }
    return part_of && part_of[warp >> lane_bits] != part;
  }

  static GALE_INLINE Sums<double, N> neutral() {
    Sums<double, N> share;
    GALE_UNROLL
    for (int k = 0; k < N; ++k) share[k] = Place::neutral();
    return share;
  }

  GALE_INLINE void commit(int warp, const Sums<double, N> &share) const {
    GALE_UNROLL
    for (int k = 0; k < N; ++k) shares.of_warps[std::int64_t{k} * shares.warps + warp] = share[k];
  }

#ifdef GALE_CUDA
  struct FromLane {
    int distance;
    template <class T>
    __device__ T operator()(T value) const {
      return __shfl_down_sync(~0U, value, distance);
    }
  };

  __device__ void operator()(int thread) const {
    if (sits_out(thread / warp_size)) return;
    const int item = thread >> lane_bits;
    const int lane = thread - (item << lane_bits);
    Partial partial = item < items ? kernel.gather(item, lane) : Partial{};
    for (int distance = (1 << lane_bits) / 2; distance > 0; distance /= 2) {
      partial.add(partial, FromLane{distance});
    }
    Sums<double, N> share = neutral();
    if (item < items && lane == 0) kernel.finish(item, partial, share);
    if constexpr (N > 0) {
      for (int distance = warp_size / 2; distance >= 1 << lane_bits; distance /= 2) {
        GALE_UNROLL
        for (int k = 0; k < N; ++k) share[k] = Place::join(share[k], FromLane{distance}(share[k]));
      }
      if (thread % warp_size == 0) commit(thread / warp_size, share);
    }
  }
#else
  void operator()(int warp) const {
    if (sits_out(warp)) return;
    const int first = warp * (warp_size >> lane_bits);
    Sums<double, N> total = neutral();
    for (int item = first; item < smaller(items, first + (warp_size >> lane_bits)); ++item) {
      Partial partial{};
      for (int lane = 0; lane < 1 << lane_bits; ++lane) {
        partial.add(kernel.gather(item, lane), [](auto value) { return value; });
      }
      Sums<double, N> share = neutral();
      kernel.finish(item, partial, share);
      for (int k = 0; k < N; ++k) total[k] = Place::join(total[k], share[k]);
    }
    commit(warp, total);
  }
#endif
};

template <class Body, int N>
struct SingleLane {
  using Partial = Sums<double, 0>;
  Body body;
  GALE_INLINE Partial gather(int /*item*/, int /*lane*/) const { return {}; }
  GALE_INLINE void finish(int item, Partial & /*whole*/, Sums<double, N> &share) const {
    body(item, share);
  }
};

}  // namespace detail

inline int warps_for(int items, int lane_bits) {
  return static_cast<int>(((std::int64_t{items} << lane_bits) + warp_size - 1) / warp_size);
}

// Small systems get several lanes an item, to fill a GPU. The host does the same for the smallest,
// where it costs little, so that it runs the same layouts.
inline int lane_bits_for(int items, int at_most) {
  const std::int64_t enough = on_gpu ? 100000 : 500;
  int bits = 0;
  while (bits < at_most && (std::int64_t{items} << bits) < enough) ++bits;
  return bits;
}

// For a kernel that is launched whole. Another plan may call `launch_part` for each part, with
// other work in between, and gets the same bits.
struct AtOnce {
  template <class Launch>
  void operator()(const Launch &launch_part) const {
    launch_part(Span<const char>{}, 0);
  }
};

template <class Kernel, class Plan = AtOnce>
void launch_teams(const char *label, int items, int lane_bits, const Kernel &kernel,
                  Plan plan = {}) {
  plan([&](Span<const char> part_of, char part) {
    launch(label, warps_for(items, lane_bits) * (on_gpu ? warp_size : 1),
           detail::Teams<Kernel, 0, false>{kernel, items, lane_bits, {}, part_of, part});
  });
}

namespace detail {

// A warp for each group of each result.
template <bool maxima>
struct Fold {
  using Place = Shares<1, maxima>;
  struct Partial {
    double value = Place::neutral();

    template <class Pick>
    GALE_INLINE void add(const Partial &other, const Pick &pick) {
      value = Place::join(value, pick(other.value));
    }
  };

  Span<const double> shares;
  Span<double> folded;
  int count, groups;  // of each result

  GALE_INLINE Partial gather(int item, int lane) const {
    const std::int64_t row = std::int64_t{item / groups} * count;
    const int stride = groups * warp_size;
    constexpr int batch = 16;  // loads in flight
    Partial result;
    for (int first = item % groups * warp_size + lane; first < count; first += batch * stride) {
      double loaded[batch];
      GALE_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int at = first + k * stride;
        loaded[k] = at < count ? shares[row + at] : Place::neutral();
      }
      GALE_UNROLL
      for (int k = 0; k < batch; ++k) result.value = Place::join(result.value, loaded[k]);
    }
    return result;
  }

  GALE_INLINE void finish(int item, Partial &whole, Sums<double, 0> & /*share*/) const {
    folded[item] = whole.value;
  }
};

}  // namespace detail

// Folds the shares in an order that depends only on their number.
template <int N, bool maxima = false>
class Reduction {
 public:
  using Place = Shares<N, maxima>;

  Reduction() = default;
  // Sums that are seldom read save a launch by waiting with the fold until they are.
  explicit Reduction(bool seldom_read) : seldom_read_(seldom_read) {}

  Place prepare(int warps) {
    warps_ = warps;
    folded_.resize(std::size_t{N} * groups());
    if (warps <= most_unfolded) return {folded_.span(), warps};
    shares_.resize(std::size_t{N} * warps);
    halfway_.resize(warps > most_in_one_stage ? N * halfway_groups : 0);
    return {shares_.span(), warps};
  }

  void finish() const {
    if (!seldom_read_) fold();
  }

  std::array<double, N> read() const {
    if (seldom_read_) fold();
    runtime::wait();
    std::array<double, N> results{};
    results.fill(Place::neutral());
    for (int g = 0; g < groups(); ++g) {
      for (int k = 0; k < N; ++k) {
        results[k] = Place::join(results[k], folded_.data()[k * groups() + g]);
      }
    }
    return results;
  }

 private:
  // Each line of the cache that goes to the host adds to its wait, and so does a fold's launch.
  static constexpr int most_unfolded = 256, last_groups = 8;
  static constexpr int most_in_one_stage = 8192, halfway_groups = 256;

  int groups() const { return warps_ <= most_unfolded ? warps_ : int{last_groups}; }
  void fold() const {
    if (warps_ <= most_unfolded) return;
    const auto stage = [](const detail::Fold<maxima> &kernel) {
      launch_teams("gale::fold_sums", N * kernel.groups, /*lane_bits=*/5, kernel);
    };
    if (halfway_.size() == 0) return stage({shares_.view(), folded_.span(), warps_, last_groups});
    stage({shares_.view(), halfway_.span(), warps_, halfway_groups});
    stage({halfway_.view(), folded_.span(), halfway_groups, last_groups});
  }

  bool seldom_read_ = false;
  int warps_ = 0;
  Buffer<double> shares_{"shares of sums"}, halfway_{"shares of sums"};
  Pinned<double> folded_{"sums"};
};

template <int blocks = 0, class Kernel, int N, bool maxima, class Plan = AtOnce>
void launch_teams(const char *label, int items, int lane_bits, const Kernel &kernel,
                  Reduction<N, maxima> &reduction, Plan plan = {}) {
  const int warps = warps_for(items, lane_bits);
  const Shares<N, maxima> shares = reduction.prepare(warps);
  plan([&](Span<const char> part_of, char part) {
    launch<blocks>(
        label, warps * (on_gpu ? warp_size : 1),
        detail::Teams<Kernel, N, maxima>{kernel, items, lane_bits, shares, part_of, part});
  });
  reduction.finish();
}

// `body(item, share)` sets the item's share of each result.
template <class Body, int N, bool maxima>
void reduce(const char *label, int items, Reduction<N, maxima> &reduction, const Body &body) {
  launch_teams(label, items, 0, detail::SingleLane<Body, N>{body}, reduction);
}

}  // namespace gale
