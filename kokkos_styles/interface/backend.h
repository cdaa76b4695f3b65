// What a back-end module (libgale_cuda.so, libgale_host.so) offers to the program that opens it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "interface/dynamics.h"
#include "interface/engine.h"
#include "interface/trials.h"

namespace gale {

struct Usage {
  std::size_t device_bytes = 0, peak_device_bytes = 0, pinned_bytes = 0;
  std::size_t spare_bytes = 0;   // besides those, kept for the next engine
  std::int64_t allocations = 0;  // made since the start, freed or not
  std::int64_t launches = 0;
  std::int64_t replayed_launches = 0;   // as parts of graphs, and with fillings by zeros
  std::int64_t amended_launches = 0;    // of those, with arguments that the graph did not have
  std::int64_t waits = 0;               // of the host, until the device had nothing left to do
  std::int64_t lists = 0;               // of neighbors, that have been built
  std::int64_t shared_launches = 0;     // on the host, by several threads
  std::int64_t mixed_evaluations = 0;   // besides those that only measure the precision
  std::int64_t pruned_evaluations = 0;  // of a pair style, on a pruned list
  std::int64_t trials = 0, trial_batches = 0;  // of Monte Carlo, that have been priced
  // Of resident systems alone.
  std::int64_t leaps = 0;                 // steps that a pair sweep has also integrated
  std::int64_t packed_ahead = 0;          // halos, by the kernel that moved the atoms
  std::int64_t trio_lists = 0;            // in which bonded atoms share their rows
  std::int64_t trio_sweeps = 0;           // that have met each neighbor with three atoms at once
  std::int64_t fused_sums = 0;            // of the kinetic energy, that a pair sweep has taken
  std::int64_t quick_rebuilds = 0;        // that were tried without a wait
  std::int64_t late_samples = 0;          // steps whose results were read while the next one ran
  std::int64_t decisions = 0;             // of a minimizer, that the device has taken
  std::int64_t resident_evaluations = 0;  // of the forces
  std::int64_t downloads = 0;
  std::int64_t bytes_to_host = 0, bytes_to_device = 0;  // of per-atom data
};

// Real failures, on demand, for testing how they are reported.
struct Sabotage {
  std::size_t memory_limit = 0;  // in bytes; 0 for none
  std::string fault_after;       // a kernel that writes out of bounds runs after this one
  double force_error = 0;        // added to one component of the first offloaded atom
  bool shuffle = false;          // the host takes the iterations of each kernel in a new order
  bool never_prunes = false, never_shares_rows = false;
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string versions() const = 0;
  // The names of the usable devices. Throws, with the cause and the remedy, if there are none.
  virtual std::vector<std::string> devices() = 0;
  // A process can open only one device. Opening that one again does nothing.
  virtual void open(int device) = 0;
  virtual int opened_device() const = 0;  // -1 before open()
  // Tells a GPU from any other, without opening it. Empty for the host.
  virtual std::string device_identity(int device) const = 0;

  virtual std::unique_ptr<Engine> make_engine() = 0;
  virtual std::unique_ptr<Dynamics> make_dynamics(Peers &peers) = 0;
  virtual std::unique_ptr<KSpaceEngine> make_kspace_engine() = 0;
  virtual std::unique_ptr<TrialEngine> make_trial_engine() = 0;
  // Why a mesh cannot be transformed on this machine, or nothing.
  virtual std::string fft_obstacle() = 0;

  // Wait after each kernel, so that a fault is pinned to it.
  virtual void set_debug(bool on) = 0;
  // For the heavy kernels that this thread launches on the host.
  virtual void set_threads(int count) = 0;
  // While this is held, engines leave their memory for the next ones.
  virtual std::shared_ptr<void> keep_spare_memory() = 0;
  virtual Usage usage() const = 0;
  virtual void sabotage(const Sabotage &what) = 0;
};

// The module's only exported function.
using BackendEntry = Backend *();
constexpr const char *backend_entry = "gale_backend";

}  // namespace gale
