#include "core/runtime.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "core/device.h"
#include "core/kokkos.h"
#include "core/kokkos_variables.h"
#include "core/replay.h"
#include "core/spares.h"

namespace gale::runtime {
namespace {

// A kernel that no wait() has yet seen end well, with the number of its latest launch.
struct Unproven {
  const char *kernel;
  std::int64_t launch;
};

struct Process {
  std::atomic<int> device{-1};
  std::atomic<bool> usable{false};
  std::mutex opening, launching;

  std::mutex books;  // guards what follows, and is never held while the device works
  std::vector<Unproven> unproven;
  Usage usage;
  Sabotage sabotage;
  Spares spares;
  int keepers = 0;  // of the spares
};

using Lock = std::lock_guard<std::mutex>;

// Each instance sets this before it computes, and must not set it for another.
thread_local bool debug = false;
thread_local bool busy = true;  // whether it has queued anything since its last wait()

// Never destroyed: LAMMPS may delete its styles after the exit handlers have run.
Process &process() {
  static auto *const only = new Process;
  return *only;
}

std::string suspects() {
  const Lock lock(process().books);
  const std::vector<Unproven> &kernels = process().unproven;
  if (kernels.empty()) return "a transfer";
  std::string names;
  for (const Unproven &suspect : kernels)
    names += std::string(names.empty() ? "'" : ", '") + suspect.kernel + "'";
  if (kernels.size() == 1) return "kernel " + names;
  return "one of the kernels " + names + " ('gale debug on' tells which)";
}

struct Zero {
  void *data;
  std::size_t bytes;
  void operator()() const { device::require(device::zero(data, bytes)); }
};

std::string megabytes(std::size_t bytes) {
  return std::to_string((bytes + 999999) / 1000000) + " MB";
}

[[noreturn]] void out_of_memory(Memory where, const char *label, std::size_t bytes) {
  throw std::runtime_error(std::string("out of ") +
                           (where == Memory::device && on_gpu ? "GPU" : "host") +
                           " memory: " + megabytes(bytes) + " more are needed for '" + label +
                           "', with " + megabytes(usage().device_bytes) +
                           " in use. Use more GPUs, fewer ranks on each, a shorter cutoff or skin, "
                           "or 'gale device stock'");
}

template <class Act>
auto in_space(Memory where, const Act &act) {
  const auto turn = turn_to_launch();
  if (where == Memory::device) return act(DeviceSpace());
  return act(PinnedSpace());
}

void free_block(const Spares::Block &block) {
  if (!process().usable) return;
  in_space(block.where,
           [&](auto space) { space.deallocate(block.label, block.data, block.bytes); });
}

void *new_block(Memory where, const char *label, std::size_t bytes) {
  try {
    return in_space(where, [&](auto space) { return space.allocate(label, bytes); });
  } catch (const std::exception &) {
    device::launch_status();  // clears the error, which does not harm the device
    return nullptr;
  }
}

// Other processes may share the GPU, and cannot ask for this memory back.
void shed_spares(bool all) {
#ifdef __SANITIZE_ADDRESS__
  all = true;  // where accesses are checked, no block is to be used twice
#endif
  Process &p = process();
  const std::size_t room = all || !p.usable ? 0 : device::memory_bytes() / 50;
  std::unique_lock<std::mutex> lock(p.books);
  const std::vector<Spares::Block> excess = p.spares.shed(p.keepers > 0 ? room : 0);
  lock.unlock();
  for (const Spares::Block &block : excess) free_block(block);
}

void finalize() {
  if (!process().usable.exchange(false)) return;
  device::bind_thread();
  Kokkos::finalize();
}

}  // namespace

std::string versions() {
  return "Kokkos " + std::to_string(KOKKOS_VERSION / 10000) + "." +
         std::to_string(KOKKOS_VERSION / 100 % 100) + "." + std::to_string(KOKKOS_VERSION % 100) +
         ", " + device::version();
}

std::vector<std::string> devices() { return device::names(); }

void open(int device) {
  Process &p = process();
  const Lock lock(p.opening);
  if (p.device == device) {
    if (!p.usable)
      throw std::runtime_error("the GPU failed earlier; only a new process can use it");
    return;
  }
  if (p.device >= 0) {
    throw std::runtime_error("this process already works on GPU " + std::to_string(p.device) +
                             " and cannot move to GPU " + std::to_string(device) +
                             ". Put 'gale gpus' before the first run");
  }
  device::select(device);
  {
    const HiddenKokkosVariables hidden;
    start_kokkos(device);
  }
  p.device = device;
  p.usable = true;
  if (std::atexit(finalize) != 0) throw std::runtime_error("cannot register an exit handler");
}

int opened_device() { return process().device; }
bool is_usable() { return process().usable; }

void *allocate(Memory where, const char *label, std::size_t bytes) {
  const std::size_t limit = sabotage().memory_limit;
  if (where == Memory::device && limit > 0 && usage().device_bytes + bytes > limit) {
    out_of_memory(where, label, bytes);
  }
  wait();  // an earlier kernel's fault must not pass for a lack of memory
  const std::size_t whole = Spares::rounded(bytes);
  void *data = [&] {
    const Lock lock(process().books);
    return process().spares.take(where, whole);
  }();
  if (data == nullptr) data = new_block(where, label, whole);
  if (data == nullptr) {
    shed_spares(/*all=*/true);
    data = new_block(where, label, whole);
  }
  if (data == nullptr) out_of_memory(where, label, bytes);
  const Lock lock(process().books);
  Usage &usage = process().usage;
  (where == Memory::device ? usage.device_bytes : usage.pinned_bytes) += bytes;
  usage.peak_device_bytes = std::max(usage.peak_device_bytes, usage.device_bytes);
  ++usage.allocations;
  return data;
}

void release(Memory where, const char *label, void *data, std::size_t bytes, bool spare) noexcept {
  {
    const Lock lock(process().books);
    Usage &usage = process().usage;
    (where == Memory::device ? usage.device_bytes : usage.pinned_bytes) -= bytes;
  }
  if (!drain()) return;
  const Spares::Block block{where, label, data, Spares::rounded(bytes)};
  if (!spare) return free_block(block);
  {
    const Lock lock(process().books);
    process().spares.put(block);
  }
  shed_spares(/*all=*/false);
}

std::shared_ptr<void> keep_spares() {
  const auto change = [](int by) {
    const Lock lock(process().books);
    process().keepers += by;
  };
  change(1);
  return {&process(), [change](void * /*process*/) {
            change(-1);
            shed_spares(/*all=*/false);
          }};
}

void check(const device::Status &status) {
  if (status.empty()) return;
  process().usable = false;
  throw std::runtime_error(suspects() + " failed with " + status);
}

void copy(void *to, const void *from, std::size_t bytes) {
  if (bytes == 0) return;
  replay::submit();
  busy = true;
  check(device::copy(to, from, bytes));
}

// CUDA has read ordinary memory by the time that it returns, and freeing device memory waits.
void upload(void *device, const void *from, std::size_t bytes) {
  copy(device, from, bytes);
  if (bytes > 0 && device::is_page_locked(from)) wait();
}

void zero(void *device, std::size_t bytes) {
  if (bytes > 0) enqueue(nullptr, Zero{device, bytes});
}

void wait() {
  if (!busy) return;
  replay::submit();
  const std::int64_t proven = usage().launches;  // another thread may launch more meanwhile
  check(device::wait());
  busy = false;
  count(&Usage::waits);
  const Lock lock(process().books);
  std::vector<Unproven> &kernels = process().unproven;
  kernels.erase(std::remove_if(kernels.begin(), kernels.end(),
                               [&](const Unproven &kernel) { return kernel.launch <= proven; }),
                kernels.end());
}

bool drain() noexcept {
  busy = true;
  try {
    if (!process().usable) return false;
    replay::submit();
    return device::wait().empty();
  } catch (const std::exception &) {
    return false;
  }
}

int await(const int &word, int wanted) {
  constexpr int looks_for_a_query = 100000;
  const auto answer = [&] {
    const int told = __atomic_load_n(&word, __ATOMIC_ACQUIRE);
    return wanted == 0 || told == wanted ? told : 0;
  };
  if (answer() == 0) replay::submit();
  for (bool last_look = false;; last_look = device::is_idle()) {
    for (int look = 0; look < looks_for_a_query; ++look) {
      if (const int told = answer()) return told;
    }
    if (!last_look) continue;
    busy = true;
    wait();
    throw std::logic_error("no kernel has answered");
  }
}

void mark() {
  replay::submit();
  check(device::mark());
}

void beside(const std::function<void()> &work) {
  replay::submit();
  check(device::beside([&] {
    work();
    replay::submit();
  }));
}

void as_of_mark(const std::function<void()> &read) {
  check(device::await_mark());
  const bool was_busy = std::exchange(busy, false);
  read();
  busy = busy || was_busy;
}

// On the host a launch lasts as long as its kernel, and instances are to compute side by side.
std::unique_lock<std::mutex> turn_to_launch() {
  if (!on_gpu) return {};
  device::bind_thread();
  return std::unique_lock<std::mutex>(process().launching);
}

bool note_launch(const char *kernel) {
  busy = true;
  if (kernel == nullptr) return false;
  Process &p = process();
  const Lock lock(p.books);
  const std::int64_t launch = ++p.usage.launches;
  const auto known = std::find_if(p.unproven.begin(), p.unproven.end(),
                                  [&](const Unproven &other) { return other.kernel == kernel; });
  if (known == p.unproven.end()) {
    p.unproven.push_back({kernel, launch});
  } else {
    known->launch = launch;
  }
  return debug || p.sabotage.fault_after == kernel;
}

void watch_launch(const char *kernel) {
  if (sabotage().fault_after == kernel) device::write_out_of_bounds();
  if (debug) wait();
}

void launch_failed(const char *kernel, const char *what) {
  check(device::wait());  // if an earlier kernel is the cause, this names it
  if (kernel == nullptr)
    throw std::runtime_error(std::string("a transfer could not start: ") + what);
  throw std::runtime_error(std::string("kernel '") + kernel + "' could not start: " + what);
}

void set_debug(bool on) { debug = on; }

Usage usage() {
  const Lock lock(process().books);
  process().usage.spare_bytes = process().spares.bytes();
  return process().usage;
}

void count(std::int64_t Usage::*counter, std::int64_t amount) {
  const Lock lock(process().books);
  process().usage.*counter += amount;
}

Sabotage sabotage() {
  const Lock lock(process().books);
  return process().sabotage;
}

void set_sabotage(const Sabotage &what) {
  const Lock lock(process().books);
  process().sabotage = what;
}

}  // namespace gale::runtime
