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
