// A load of what is read once a step, as a neighbor list is, and must not push the rest out of the
// caches.
#pragma once

#include <cstdint>

#include "interface/math.h"

namespace gale {

// For 4, 8 or 16 bytes, aligned to their size, that no running kernel writes.
template <class T>
GALE_INLINE T read_once(const T *from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  struct {
    std::uint32_t at[sizeof(T) / 4];
  } words;
  std::uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  if constexpr (sizeof(T) == 16) {
    asm volatile("ld.global.nc.L1::no_allocate.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                 : "=r"(words.at[0]), "=r"(words.at[1]), "=r"(words.at[2]), "=r"(words.at[3])
                 : "l"(from), "l"(policy));
  } else if constexpr (sizeof(T) == 8) {
    asm volatile("ld.global.nc.L1::no_allocate.L2::cache_hint.v2.u32 {%0, %1}, [%2], %3;"
                 : "=r"(words.at[0]), "=r"(words.at[1])
                 : "l"(from), "l"(policy));
  } else {
    asm volatile("ld.global.nc.L1::no_allocate.L2::cache_hint.u32 %0, [%1], %2;"
                 : "=r"(words.at[0])
                 : "l"(from), "l"(policy));
  }
  return same_bits<T>(words);
#else
  return *from;
#endif
}

}  // namespace gale
