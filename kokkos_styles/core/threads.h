// The host back end's threads. On a GPU none of this has an effect.
//
// Any iteration gives the same bits on any thread, and sums are kept by warp, so the number of
// threads changes no result.
#pragma once

#include <functional>
#include <utility>

namespace gale {
namespace threads {

// Both are kept for each calling thread, since each LAMMPS instance may live in its own.
inline thread_local int offered = 1;
inline thread_local bool wanted = false;

// Calls `run(first, end)` on ranges that cover the given one, and returns how many threads took
// part.
int share(int first, int end, int threads, const std::function<void(int, int)> &run);

}  // namespace threads

// While it lives, launches use the threads on offer. That is for heavy kernels, whose iterations
// may write to a common place only through core/atomics.h: a serial Kokkos's atomics may be plain.
class OnAllThreads {
 public:
  OnAllThreads() : before_(std::exchange(threads::wanted, true)) {}
  OnAllThreads(const OnAllThreads &) = delete;
  OnAllThreads &operator=(const OnAllThreads &) = delete;
  ~OnAllThreads() { threads::wanted = before_; }

 private:
  bool before_;
};

}  // namespace gale
