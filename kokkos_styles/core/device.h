// The calls that go past Kokkos to CUDA, and their twins for the host.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace gale::device {

using Status = std::string;  // empty for success, else the CUDA code and its meaning

inline void require(const Status &status) {
  if (!status.empty()) throw std::runtime_error(status);
}

std::string version();
std::vector<std::string> names();
// Throws if the module has no code for the device, where Kokkos would abort.
void select(int device);
// The same in all processes that see this GPU, and known without opening it. The host has none.
std::string identity(int device);
std::size_t memory_bytes();
// CUDA's current device belongs to a thread, and other libraries may move it. This puts it back on
// the selected one, as each call below does for itself.
void bind_thread();

// Whether a queued copy reads this host memory only when its turn comes.
bool is_page_locked(const void *data);
// Where the system refuses, the memory stays as it was, and only travels more slowly.
void lock_pages(void *data, std::size_t bytes);
void unlock_pages(void *data);

Status copy(void *to, const void *from, std::size_t bytes);
// Runs beside the queued work and not after it, and returns when it is done.
Status copy_beside(void *to, const void *from, std::size_t bytes);
Status zero(void *data, std::size_t bytes);
// Gives each value the sum of those before it. With a null `scratch` it only sets `bytes`.
Status exclusive_sum(const unsigned long long *values, unsigned long long *sums, int count,
                     void *scratch, std::size_t &bytes);
Status launch_status();
Status wait();
bool is_idle();  // also after a fault
Status mark();
Status await_mark();
Status beside(const std::function<void()> &work);

void write_out_of_bounds();

#ifndef GALE_CUDA
// A kernel on the host: `range(first, end)` takes some of its iterations.
void run(const char *label, int count, bool threaded, const std::function<void(int, int)> &range);
#endif

}  // namespace gale::device
