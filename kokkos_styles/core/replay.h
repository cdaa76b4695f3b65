// Hands kernels to the device, and replays those that recur as one graph.
//
// To launch a kernel takes the host longer than a small system's kernel runs. So a kernel that has
// run before, on as many threads, is held back until submit(), and a sequence that keeps coming
// back is launched as a whole, with whatever arguments have changed. Anything new starts at once.
// Either way the same work runs in the same order.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "core/padding.h"
#include "core/runtime.h"

namespace gale {
namespace replay {

struct Job {
  const char *label;
  void (*start)(const void *work);
  std::size_t bytes;         // of the work; 0 if it cannot be kept
  std::size_t kernel_bytes;  // the first of those
};

constexpr std::size_t alignment = 32;
constexpr std::size_t most_bytes =
    3584;  // beyond that, Kokkos passes a kernel through its own memory

void add(const Job &job, const void *work);
// Starts all that this thread has held back. The calls of core/runtime.h do so where they must.
void submit();
// When this thread first handed the device a job since the last call. Until a first call, no time
// is taken.
std::optional<std::chrono::steady_clock::time_point> take_first_launch();

}  // namespace replay

// `work()` queues something on the device, and does nothing else. Its bytes must say all that it
// does. If that is to launch the kernel with which it begins, `kernel_bytes` is the size of that.
template <class Work>
void enqueue(const char *label, const Work &work, std::size_t kernel_bytes = 0) {
  static_assert(alignof(Work) <= replay::alignment);
  const auto start = [](const void *bytes) { (*static_cast<const Work *>(bytes))(); };
  if constexpr (std::is_trivially_copyable_v<Work> && sizeof(Work) <= replay::most_bytes) {
    const Unpadded<Work> plain(work);
    replay::add({label, start, sizeof work, kernel_bytes}, &plain.value);
  } else {
    replay::add({label, start, 0, 0}, &work);
  }
}

}  // namespace gale
