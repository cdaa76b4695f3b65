// Writes to a place that other iterations write too, safe on a GPU and on the host's threads.
#pragma once

#include "core/kokkos.h"
#include "interface/vec3.h"

namespace gale {

GALE_INLINE void raise_flag(int &word) {
#ifdef GALE_CUDA
  word = 1;
#else
  __atomic_store_n(&word, 1, __ATOMIC_RELAXED);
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
