// What the kernels of the regulators share. One block keeps a regulator in its shared memory.
#pragma once

#include "core/blocks.h"
#include "core/reduction.h"
#include "interface/regulator.h"

namespace gale {

struct RegulatorKernel {
  static constexpr int threads = 512, most_sources = 16;
  static constexpr int words = sizeof(Regulator) / sizeof(std::uint64_t);
  static_assert(words <= threads);

  Span<Regulator> own, for_host;
  Span<int> signal;
  Span<const int> halt;

  // Each of these three is a phase.
  GALE_INLINE void load(Regulator &shared, int thread) const {
    if (halt && thread == 0) prefetch_near(&halt[0]);
    copy_word(shared, own[0], thread);
  }
  GALE_INLINE void store(const Regulator &shared, int thread) const {
    if (!is_raised(halt)) copy_word(own[0], shared, thread);
    if (!for_host || thread >= words) return;
    copy_word(for_host[0], shared, thread);
    Signal::publish();
  }
  GALE_INLINE void tell(int thread) const {
    if (thread == 0 && for_host) Signal::tell(signal, 1);
  }

  // In four chains, whose additions overlap.
  static GALE_INLINE double sum_of(const double *values, int many, int stride) {
    double sums[4] = {};
    GALE_UNROLL
    for (int k = 0; k < many; ++k) sums[k % 4] += values[k * stride];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

 private:
  static GALE_INLINE void copy_word(Regulator &to, const Regulator &from, int word) {
    using Word [[gnu::may_alias]] = std::uint64_t;
    if (word < words)
      reinterpret_cast<Word *>(&to)[word] = reinterpret_cast<const Word *>(&from)[word];
  }
};

}  // namespace gale
