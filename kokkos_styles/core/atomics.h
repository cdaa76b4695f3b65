// Writes to a place that other iterations write too, safe on a GPU and on the host's threads.
#pragma once

#include "core/kokkos.h"
#include "interface/vec3.h"

namespace gale {

// All that write must give the same value.
template <class Word>
GALE_INLINE void raise_flag(Word &word, Word value = 1) {
#ifdef GALE_CUDA
  word = value;
#else
  __atomic_store_n(&word, value, __ATOMIC_RELAXED);
#endif
}

GALE_INLINE bool is_raised(const int &word) {
#ifdef GALE_CUDA
  return word != 0;
#else
  return __atomic_load_n(&word, __ATOMIC_RELAXED) != 0;
#endif
}

// Adds to a count, and returns what it was. The lanes of a warp that come here together add as one.
GALE_INLINE int take_places(int &count, int places) {
#ifdef __CUDA_ARCH__
  const unsigned lanes = __activemask();
  unsigned own = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(own));
  unsigned before = 0;
  unsigned all = 0;
  for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
    const unsigned lane = __ffs(rest) - 1;
    if (lane == own) before = all;
    all += __shfl_sync(lanes, places, lane);
  }
  const int leader = __ffs(lanes) - 1;
  const int first = own == leader ? atomicAdd(&count, static_cast<int>(all)) : 0;
  return static_cast<int>(__shfl_sync(lanes, first, leader) + before);
#else
  return __atomic_fetch_add(&count, places, __ATOMIC_RELAXED);
#endif
}

GALE_INLINE void add_atomically(double &sum, double term) {
#ifdef GALE_CUDA
  Kokkos::atomic_add(&sum, term);
#else
  double seen = 0;
  double next = 0;
  __atomic_load(&sum, &seen, __ATOMIC_RELAXED);
  do {
    next = seen + term;
  } while (
      !__atomic_compare_exchange(&sum, &seen, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
#endif
}

}  // namespace gale
