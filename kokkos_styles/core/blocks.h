// Launching blocks of threads that share a scratch memory. Such a kernel has
//   static constexpr int threads, phases
//   struct Shared  // plain data, which starts with any values
//   void operator()(int phase, int block, int thread, Shared &) const
// All of a block's threads end one phase before any begins the next.
#pragma once

#include "core/launch.h"

namespace gale {

// Atomic among the threads of a block, of which the host runs one at a time.
GALE_INLINE void shared_add(std::uint32_t &sum, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  atomicAdd(&sum, value);
#else
  sum += value;
#endif
}

GALE_INLINE void shared_max(int &most, int value) {
#ifdef __CUDA_ARCH__
  atomicMax(&most, value);
#else
  most = larger(most, value);
#endif
}

#ifdef GALE_CUDA
// Kokkos has a multiprocessor keep nearly all of its fast memory as cache, so this goes past it.
template <class Kernel>
__global__ __launch_bounds__(Kernel::threads) void run_blocks(const Kernel kernel) {
  __shared__ typename Kernel::Shared shared;
  await_turn();
  GALE_UNROLL
  for (int phase = 0; phase < Kernel::phases; ++phase) {
    if (phase > 0) __syncthreads();
    kernel(phase, static_cast<int>(blockIdx.x), static_cast<int>(threadIdx.x), shared);
  }
}

template <class Kernel>
struct BlockLaunch {
  Kernel kernel;
  int blocks;

  void operator()() const {
    device::overlap_next();
    run_blocks<<<blocks, Kernel::threads, 0, current_queue().cuda_stream()>>>(kernel);
  }
};

template <class Kernel>
void launch_blocks(const char *label, int blocks, const Kernel &kernel) {
  if (blocks > 0) enqueue(label, BlockLaunch<Kernel>{kernel, blocks}, sizeof kernel);
}
#else
template <class Kernel>
void launch_blocks(const char *label, int blocks, const Kernel &kernel) {
  launch(label, blocks, [kernel](int block) {
    typename Kernel::Shared shared;
    for (int phase = 0; phase < Kernel::phases; ++phase) {
      for (int thread = 0; thread < Kernel::threads; ++thread) kernel(phase, block, thread, shared);
    }
  });
}
#endif

}  // namespace gale
