// Launching kernels: one thread an item, or a team of lanes an item.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/atomics.h"
#include "core/buffer.h"
#include "core/graph.h"
#include "core/kokkos.h"
#include "core/replay.h"
#include "core/runtime.h"
#include "core/shuffle.h"
#include "core/sums.h"
#include "core/threads.h"
#include "core/turns.h"
#include "interface/math.h"

namespace gale {

namespace detail {

constexpr int block_size = 128;

// Left to itself Kokkos 3.4 takes the smallest blocks that fill a GPU, often of one warp. Those
// spread a small kernel well. But a GPU starts under one block a nanosecond, and deals them out in
// turn, so that neighbors share no cache. To claim all memory for smaller blocks rules them out.
template <class Kernel>
struct InBlocks : InTurn<Kernel> {
  bool whole;

  std::size_t team_shmem_size(int threads) const {
    return whole && threads < block_size ? 1 << 20 : 0;
  }
};

template <int blocks, class Kernel>
struct RangeLaunch {
  Kernel kernel;
  const char *label;
  int count;
  bool threaded;

  void operator()() const {
#ifdef GALE_CUDA
    // Without the hint, Kokkos passes a large kernel through constant memory, and waits to do so.
    const auto policy = Kokkos::Experimental::require(
        Kokkos::RangePolicy<Execution, Kokkos::IndexType<int>,
                            Kokkos::LaunchBounds<block_size, blocks>>(current_queue(), 0, count),
        Kokkos::Experimental::WorkItemProperty::HintLightWeight);
    device::overlap_next();
    constexpr int fewest_for_whole_blocks = 50000;
    Kokkos::parallel_for(label, policy,
                         InBlocks<Kernel>{{kernel}, count >= fewest_for_whole_blocks});
#else
    const bool shuffle = runtime::sabotage().shuffle;
    const std::vector<int> order = shuffle ? shuffled_order(count) : std::vector<int>();
    device::run(label, count, threaded, InOrder<Kernel>{kernel, shuffle ? order.data() : nullptr});
#endif
  }
};

}  // namespace detail

// `blocks` is how many have to fit a multiprocessor, which caps the registers; 0 leaves that open.
template <int blocks = 0, class Kernel>
void launch(const char *label, int count, const Kernel &kernel) {
  if (count > 0)
    enqueue(label, detail::RangeLaunch<blocks, Kernel>{kernel, label, count, threads::wanted},
            sizeof kernel);
}

// Where the warps of a kernel leave their shares of N global results, which are sums or maxima.
template <int N, bool maxima = false>
struct Shares {
  Span<double> of_warps;  // empty if they are not wanted
  int warps;

  static GALE_INLINE double neutral() { return maxima ? -HUGE_VAL : 0.0; }
  template <class T>
  static GALE_INLINE T join(T a, T b) {
    return maxima ? larger(a, b) : a + b;
  }
};

// Some of a kernel's items, in groups of 32. As it stands, all of them.
struct Part {
  Span<const int> groups{};
  int count = -1;
};

namespace detail {

template <class Kernel, class = void>
struct MayBeNeedless : std::false_type {};
template <class Kernel>
struct MayBeNeedless<Kernel, std::void_t<decltype(&Kernel::is_needless)>> : std::true_type {};

// A kernel whose terms are floats may name float as its `ShareNumber`, so that a warp adds them up
// as they are. Most GPUs are slow at double.
template <class Kernel, class = void>
struct ShareNumberOf {
  using Type = double;
};
template <class Kernel>
struct ShareNumberOf<Kernel, std::void_t<typename Kernel::ShareNumber>> {
  using Type = typename Kernel::ShareNumber;
};

// A kernel for teams has
//   Partial gather(int item, int lane) const
//   void finish(int item, Partial &whole, Sums<ShareNumber, N> &share) const
// and perhaps `bool is_needless(bool first_thread) const`. If it `works_ahead`, that is in
// gather(). On a GPU the lanes are threads of a warp. The host's twin takes a whole warp in one
// thread.
template <class Kernel, int N, bool maxima>
struct Teams {
  using Place = Shares<N, maxima>;
  using Partial = typename Kernel::Partial;
  using Number = typename ShareNumberOf<Kernel>::Type;
  static constexpr bool works_ahead = gale::works_ahead<Kernel>;

  Kernel kernel;
  int items, lane_bits;
  Place shares;
  Span<const int> groups;  // of a Part

  // For the `nth` warp that is launched.
  GALE_INLINE int warp_of(int nth) const {
    if (!groups) return nth;
    return (groups[nth >> lane_bits] << lane_bits) + (nth & ((1 << lane_bits) - 1));
  }

  GALE_INLINE bool sits_out(int warp, bool first) const {
    if constexpr (MayBeNeedless<Kernel>::value) {
      if (kernel.is_needless(first)) return true;
    }
    return groups && warp * (warp_size >> lane_bits) >= items;
  }

  template <int count = N>
  static GALE_INLINE Sums<Number, count> neutral() {
    Sums<Number, count> share;
    GALE_UNROLL
    for (int k = 0; k < count; ++k) share[k] = static_cast<Number>(Place::neutral());
    return share;
  }

  GALE_INLINE void commit(int warp, int k, Number total) const {
    shares.of_warps[std::int64_t{k} * shares.warps + warp] = total;
  }

#ifdef GALE_CUDA
  struct FromLane {
    int distance;
    template <class T>
    __device__ T operator()(T value) const {
      return __shfl_down_sync(~0U, value, distance);
    }
  };

  __device__ void operator()(int nth) const {
    const int thread = warp_of(nth / warp_size) * warp_size + nth % warp_size;
    if (sits_out(thread / warp_size, nth == 0)) return works_ahead ? await_turn() : void();
    const int item = thread >> lane_bits;
    const int lane = thread - (item << lane_bits);
    Partial partial = item < items ? kernel.gather(item, lane) : Partial{};
    for (int distance = (1 << lane_bits) / 2; distance > 0; distance /= 2) {
      partial.add(partial, FromLane{distance});
    }
    if constexpr (works_ahead) await_turn();
    Sums<Number, N> share = neutral();
    if (item < items && lane == 0) kernel.finish(item, partial, share);
    if constexpr (N > 0) {
      if (shares.of_warps) join_and_commit(thread / warp_size, thread % warp_size, share);
    }
  }

  __device__ void join_and_commit(int warp, int lane, const Sums<Number, N> &share) const {
    constexpr int padded = N > 16 ? 32 : N > 8 ? 16 : N > 4 ? 8 : N > 2 ? 4 : N;
    constexpr int sharing = warp_size / padded;  // lanes that end with the same total
    static_assert(N <= padded);
    Sums<Number, padded> own = neutral<padded>();
    GALE_UNROLL
    for (int k = 0; k < N; ++k) own[k] = share[k];
    const Number total =
        join_over_lanes(own, lane, [](Number a, Number b) { return Place::join(a, b); });
    if (lane % sharing == 0 && lane / sharing < N) commit(warp, lane / sharing, total);
  }
#else
  void operator()(int nth) const {
    const int warp = warp_of(nth);
    if (sits_out(warp, nth == 0)) return;
    const int first = warp * (warp_size >> lane_bits);
    Sums<Number, N> total = neutral();
    for (int item = first; item < smaller(items, first + (warp_size >> lane_bits)); ++item) {
      Partial partial{};
      for (int lane = 0; lane < 1 << lane_bits; ++lane) {
        partial.add(kernel.gather(item, lane), [](auto value) { return value; });
      }
      Sums<Number, N> share = neutral();
      kernel.finish(item, partial, share);
      for (int k = 0; k < N; ++k) total[k] = Place::join(total[k], share[k]);
    }
    for (int k = 0; shares.of_warps && k < N; ++k) commit(warp, k, total[k]);
  }
#endif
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
    launch_part(Part{});
  }
};

template <int blocks = 0, class Kernel, int N = 0, bool maxima = false, class Plan = AtOnce>
void launch_teams(const char *label, int items, int lane_bits, const Kernel &kernel,
                  const Shares<N, maxima> &shares = {}, Plan plan = {}) {
  plan([&](const Part &part) {
    const int warps = part.count < 0 ? warps_for(items, lane_bits) : part.count << lane_bits;
    launch<blocks>(label, warps * (on_gpu ? warp_size : 1),
                   detail::Teams<Kernel, N, maxima>{kernel, items, lane_bits, shares, part.groups});
  });
}

}  // namespace gale
