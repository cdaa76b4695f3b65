// A thread's sums, and their totals over the lanes of a warp.
#pragma once

#include "interface/vec3.h"

#ifdef __CUDA_ARCH__
#define GALE_UNROLL _Pragma("unroll")
#define GALE_NO_UNROLL _Pragma("unroll 1")
#else
#define GALE_UNROLL
#define GALE_NO_UNROLL
#endif

namespace gale {

constexpr int warp_size = 32;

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

  GALE_INLINE void scale(T factor) {
    GALE_UNROLL
    for (int k = 0; k < N; ++k) value[k] *= factor;
  }

  // Adds what `pick` makes of each of another's numbers.
  template <class Pick>
  GALE_INLINE void add(const Sums &other, const Pick &pick) {
    GALE_UNROLL
    for (int k = 0; k < N; ++k) value[k] += pick(other.value[k]);
  }
};

#ifdef GALE_CUDA
// Joins each of N numbers over the warp, and gives a lane the total of number lane * N / 32. Lanes
// trade halves, which takes about N steps and not 5 N. The order is the same for every N.
template <int distance = warp_size / 2, class T, int N, class Join>
__device__ __forceinline__ T join_over_lanes(const Sums<T, N> &own, int lane, const Join &join) {
  static_assert(N <= warp_size && (N & (N - 1)) == 0);
  if constexpr (distance == 0) {
    return own[0];
  } else {
    constexpr int half = N / 2;
    const bool upper = (lane & distance) != 0;
    Sums<T, N - half> kept;
    GALE_UNROLL
    for (int k = 0; k < N - half; ++k) {
      kept[k] = join(upper ? own[half + k] : own[k],
                     __shfl_xor_sync(~0U, upper ? own[k] : own[half + k], distance));
    }
    return join_over_lanes<distance / 2>(kept, lane, join);
  }
}
#endif

}  // namespace gale
