#include "core/runtime.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "core/device.h"
#include "core/kokkos.h"

namespace gale::runtime {
namespace {

struct Process {
  int device = -1;
  bool debug = false;
  bool usable = false;                 // false before open(), after a fault and at exit
  std::vector<const char *> unproven;  // the kernels launched since the last good wait()
  Usage usage;
  Sabotage sabotage;
};

// Never destroyed: LAMMPS may delete its styles after the exit handlers have run.
Process &process() {
  static auto *const only = new Process;
  return *only;
}

std::string suspects() {
  const std::vector<const char *> &kernels = process().unproven;
  if (kernels.empty()) return "a transfer";
  std::string names;
  for (const char *kernel : kernels)
    names += std::string(names.empty() ? "'" : ", '") + kernel + "'";
  if (kernels.size() == 1) return "kernel " + names;
  return "one of the kernels " + names + " ('gale debug on' tells which)";
}

std::string megabytes(std::size_t bytes) {
  return std::to_string((bytes + 999999) / 1000000) + " MB";
}

[[noreturn]] void out_of_memory(Memory where, const char *label, std::size_t bytes) {
  throw std::runtime_error(std::string("out of ") +
                           (where == Memory::device && on_gpu ? "GPU" : "host") +
                           " memory: " + megabytes(bytes) + " more are needed for '" + label +
                           "', with " + megabytes(process().usage.device_bytes) +
                           " in use. Use more GPUs, fewer ranks on each, a shorter cutoff or skin, "
                           "or 'gale device stock'");
}

template <class Act>
auto in_space(Memory where, const Act &act) {
  if (where == Memory::device) return act(DeviceSpace());
  return act(PinnedSpace());
}

void finalize() {
  if (!process().usable) return;
  process().usable = false;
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
  start_kokkos(device);
  p.device = device;
  p.usable = true;
  if (std::atexit(finalize) != 0) throw std::runtime_error("cannot register an exit handler");
}

int opened_device() { return process().device; }

void *allocate(Memory where, const char *label, std::size_t bytes) {
  Usage &usage = process().usage;
  const std::size_t limit = process().sabotage.memory_limit;
  if (where == Memory::device && limit > 0 && usage.device_bytes + bytes > limit) {
    out_of_memory(where, label, bytes);
  }
  wait();  // an earlier kernel's fault must not pass for a lack of memory
  void *data = nullptr;
  try {
    data = in_space(where, [&](auto space) { return space.allocate(label, bytes); });
  } catch (const std::exception &) {
    device::launch_status();  // clears the error, which does not harm the device
    out_of_memory(where, label, bytes);
  }
  (where == Memory::device ? usage.device_bytes : usage.pinned_bytes) += bytes;
  usage.peak_device_bytes = std::max(usage.peak_device_bytes, usage.device_bytes);
  ++usage.allocations;
  return data;
}

void release(Memory where, const char *label, void *data, std::size_t bytes) noexcept {
  Usage &usage = process().usage;
  (where == Memory::device ? usage.device_bytes : usage.pinned_bytes) -= bytes;
  // A fault found here stays with the device, and the next wait() reports it.
  if (!process().usable || !device::wait().empty()) return;
  in_space(where, [&](auto space) { space.deallocate(label, data, bytes); });
}

void check(const device::Status &status) {
  if (status.empty()) return;
  process().usable = false;
  throw std::runtime_error(suspects() + " failed with " + status);
}

void copy(void *to, const void *from, std::size_t bytes) {
  if (bytes > 0) check(device::copy(to, from, bytes));
}

void zero(void *device, std::size_t bytes) {
  if (bytes > 0) check(device::zero(device, bytes));
}

void wait() {
  check(device::wait());
  process().unproven.clear();
}

void launched(const char *kernel) {
  Process &p = process();
  ++p.usage.launches;
  if (std::find(p.unproven.begin(), p.unproven.end(), kernel) == p.unproven.end()) {
    p.unproven.push_back(kernel);
  }
  check(device::launch_status());
  if (p.sabotage.fault_after == kernel) device::write_out_of_bounds();
  if (p.debug) wait();
}

void launch_failed(const char *kernel, const char *what) {
  wait();  // if an earlier kernel is the cause, this names it
  throw std::runtime_error(std::string("kernel '") + kernel + "' could not start: " + what);
}

void set_debug(bool on) { process().debug = on; }
Usage &usage() { return process().usage; }
Sabotage &sabotage() { return process().sabotage; }

}  // namespace gale::runtime
