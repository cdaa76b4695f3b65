#include <atomic>
#include <cstring>
#include <numeric>
#include <utility>

#include "core/graph.h"
#include "core/kokkos.h"
#include "core/runtime.h"
#include "core/threads.h"

namespace gale::device {
namespace {

// A stray write would end the process here, so the host only pretends.
std::atomic<bool> fault_pending{false};

class HostGraph : public Graph {
 public:
  HostGraph(int jobs, std::function<void(int)> start) : jobs_(jobs), start_(std::move(start)) {}

  Status launch() override {
    for (int job = 0; job < jobs_; ++job) start_(job);
    return {};
  }
  bool amend(int /*job*/, const void * /*before*/, const void * /*after*/,
             std::size_t /*bytes*/) override {
    return true;
  }

 private:
  int jobs_;
  std::function<void(int)> start_;
};

}  // namespace

std::string version() { return Execution::name(); }
std::vector<std::string> names() { return {"CPU"}; }
void select(int /*device*/) {}
std::string identity(int /*device*/) { return {}; }
void bind_thread() {}
void lock_pages(void * /*data*/, std::size_t /*bytes*/) {}
void unlock_pages(void * /*data*/) {}
std::size_t memory_bytes() { return std::size_t{1} << 30; }  // as that of a small GPU

bool is_page_locked(const void * /*data*/) { return false; }

Status copy(void *to, const void *from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
  return {};
}

Status copy_beside(void *to, const void *from, std::size_t bytes) { return copy(to, from, bytes); }

Status zero(void *data, std::size_t bytes) {
  std::memset(data, 0, bytes);
  return {};
}

Status exclusive_sum(const unsigned long long *values, unsigned long long *sums, int count,
                     void *scratch, std::size_t &bytes) {
  bytes = 1;
  if (scratch != nullptr) std::exclusive_scan(values, values + count, sums, 0ULL);
  return {};
}

Status launch_status() { return {}; }
Status wait() { return fault_pending ? "a simulated illegal memory access" : ""; }
bool is_idle() { return true; }
Status mark() { return {}; }
Status await_mark() { return wait(); }
Status beside(const std::function<void()> &work) {
  work();
  return {};
}
std::unique_ptr<Graph> record(int jobs, const std::function<void(int)> &start) {
  return std::make_unique<HostGraph>(jobs, start);
}
void write_out_of_bounds() { fault_pending = true; }

// Kokkos Tools hear of it, but no execution space runs it: from Kokkos 4 on, one holds a lock
// through each kernel, and its threads would race in the kernels that are written for one.
void run(const char *label, int count, bool threaded, const std::function<void(int, int)> &range) {
  const bool watched = Kokkos::Profiling::profileLibraryLoaded();
  std::uint64_t kernel = 0;
  if (watched) Kokkos::Profiling::beginParallelFor(label, 0, &kernel);
  if (threads::share(0, count, threaded ? threads::offered : 1, range) > 1) {
    runtime::count(&Usage::shared_launches);
  }
  if (watched) Kokkos::Profiling::endParallelFor(kernel);
}

}  // namespace gale::device
