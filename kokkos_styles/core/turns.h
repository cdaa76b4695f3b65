// Within a graph, a GPU from Hopper on starts a kernel while the last one still runs, which hides
// most of the start. Each kernel therefore begins by waiting for its turn.
#pragma once

#include <type_traits>

#include "interface/vec3.h"

namespace gale {

// Returns once all earlier kernels have ended. Only then may the next one start, so that no more
// than two overlap.
GALE_INLINE void await_turn() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// In place of that: from here on a thread may read what all but the last kernel have written.
GALE_INLINE void look_ahead() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  __threadfence();  // empties the multiprocessor's cache
#endif
}

// A kernel with `static constexpr bool works_ahead = true` makes these calls itself. Each of its
// threads awaits its turn before it writes or ends.
template <class Kernel, class = void>
inline constexpr bool works_ahead = false;
template <class Kernel>
inline constexpr bool works_ahead<Kernel, std::enable_if_t<Kernel::works_ahead>> = true;

template <class Kernel>
struct InTurn {
  Kernel kernel;

  GALE_INLINE void operator()(int item) const {
    if constexpr (!works_ahead<Kernel>) await_turn();
    kernel(item);
  }
};

}  // namespace gale
