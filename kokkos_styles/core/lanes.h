// What the lanes of a warp do together. All 32 must make the call, or all of a team.
#pragma once

#include "core/launch.h"

namespace gale {

// Bit l tells whether `test(l)` holds. On a GPU each lane makes its own test.
template <class Test>
GALE_INLINE std::uint32_t lanes_where([[maybe_unused]] int lane, const Test &test) {
#ifdef __CUDA_ARCH__
  return __ballot_sync(~0U, test(lane));
#else
  std::uint32_t bits = 0;
  for (int l = 0; l < warp_size; ++l) bits |= static_cast<std::uint32_t>(test(l)) << l;
  return bits;
#endif
}

// Among whichever lanes happen to make this call together.
GALE_INLINE bool holds_for_all_here(bool holds) {
#ifdef __CUDA_ARCH__
  return __all_sync(__activemask(), holds) != 0;
#else
  return holds;
#endif
}

GALE_INLINE int lowest_lane(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

GALE_INLINE int highest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

GALE_INLINE int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

// For a kernel whose lanes share out the steps of one loop. The host's warp is a single lane.
struct Warp {
  static constexpr int width = on_gpu ? warp_size : 1;
  int item, lane;

  GALE_INLINE explicit Warp(unsigned thread)
      : item(static_cast<int>(thread / width)), lane(static_cast<int>(thread % width)) {}

  // Bit l tells whether this holds for lane l.
  static GALE_INLINE std::uint32_t where(bool holds) {
#ifdef __CUDA_ARCH__
    return __ballot_sync(~0U, holds);
#else
    return holds ? 1 : 0;
#endif
  }
  GALE_INLINE int before(std::uint32_t lanes) const {
    return count_bits(lanes & ((1U << lane) - 1));
  }
  // What that lane has.
  static GALE_INLINE int from([[maybe_unused]] int lane, int own) {
#ifdef __CUDA_ARCH__
    return __shfl_sync(~0U, own, lane);
#else
    return own;
#endif
  }
  // Each lane has then done its reading and writing.
  static GALE_INLINE void meet() {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
  }
};

// The lanes of one item in launch_teams(), where they need each other's results on the way. On the
// host the first does it all.
struct Team {
  int lane, size;
  std::uint32_t members;

  GALE_INLINE Team(int item, int lane, int lane_bits)
      : lane(lane),
        size(on_gpu ? 1 << lane_bits : 1),
        members(((1U << size) - 1) << (item << lane_bits) % warp_size) {}
  static GALE_INLINE bool has(int lane) { return on_gpu || lane == 0; }

  // Each lane gets the same bits.
  template <class T, class Join>
  GALE_INLINE T joined(T own, [[maybe_unused]] const Join &join) const {
#ifdef __CUDA_ARCH__
    for (int distance = 1; distance < size; distance *= 2)
      own = join(own, __shfl_xor_sync(members, own, distance));
#endif
    return own;
  }
  template <class T>
  GALE_INLINE T largest(T own) const {
    return joined(own, [](T a, T b) { return larger(a, b); });
  }
  template <class T, int N>
  GALE_INLINE void join(Sums<T, N> &sums) const {
    if (size == 1) return;
    GALE_UNROLL
    for (int k = 0; k < N; ++k) sums[k] = joined(sums[k], [](T a, T b) { return a + b; });
  }
  // The sum over the lanes before this one.
  GALE_INLINE int before(int own) const {
    int sum = own;
#ifdef __CUDA_ARCH__
    for (int distance = 1; distance < size; distance *= 2) {
      const int earlier = __shfl_up_sync(members, sum, distance, size);
      sum += lane >= distance ? earlier : 0;
    }
#endif
    return sum - own;
  }
  // Each lane has then done its reading and writing.
  GALE_INLINE void meet() const {
#ifdef __CUDA_ARCH__
    if (size > 1) __syncwarp(members);
#endif
  }
};

// Stores a vector for each item of a warp, whose lanes have the items from a multiple of 32 on.
// Those of a warp that reaches past the `count` need not all call. The lanes trade components, so
// that each store fills whole lines of the cache.
GALE_INLINE void store_together(Span<Vec3d> to, int item, [[maybe_unused]] int count,
                                const Vec3d &value) {
#ifdef __CUDA_ARCH__
  const int lane = item % warp_size;
  if (item - lane + warp_size <= count) {
    // Word 3 s + c goes to lane (3 s + c) % 32, and 11 is the inverse of 3.
    const auto from = [&](int c) { return 11 * (lane + warp_size - c) % warp_size; };
    const Vec3d got{__shfl_sync(~0U, value.x, from(0)), __shfl_sync(~0U, value.y, from(1)),
                    __shfl_sync(~0U, value.z, from(2))};
    auto *words = reinterpret_cast<double *>(to.range(item - lane, warp_size));
    GALE_UNROLL
    for (int word = lane; word < lane + 3 * warp_size; word += warp_size) {
      words[word] = word % 3 == 0 ? got.x : word % 3 == 1 ? got.y : got.z;
    }
    return;
  }
#endif
  to[item] = value;
}

}  // namespace gale
