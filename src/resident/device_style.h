// What a run asks of the styles that can work on the device. Their destructors may throw, as those
// of LAMMPS may.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/instance.h"
#include "fix.h"
#include "interface/backend.h"
#include "pair.h"
#include "resident/fields.h"

namespace gale {

class DeviceStyle {
 public:
  virtual ~DeviceStyle() noexcept(false) {}

  // The setting that takes this style to the host, as in "with a union of regions", or nothing.
  // It is asked after init().
  virtual std::string host_only() const { return {}; }
  // What its device code has LAMMPS evaluate: v_name, c_ID, f_ID, or `region` and then an ID. The
  // run fetches whatever those need.
  virtual Words inputs() const { return {}; }
  // The command that made it, from its ID on.
  virtual const Words &definition() const = 0;
  // Whether its kernels read the images of atoms, as LAMMPS's code does the ghosts.
  virtual bool looks_at_neighbors() const { return false; }
  // Brings back its per-atom arrays, when something on the host is about to read them.
  virtual void follow_to_host(ResidentSystem & /*system*/) {}
};

// Whether it is a style of GALE's, with no setting that takes it to the host.
template <class Style>
bool is_device_twin(const Style &style) {
  const auto *twin = dynamic_cast<const DeviceStyle *>(&style);
  return twin != nullptr && twin->host_only().empty();
}

class DeviceFix : public DeviceStyle {
 public:
  // What its device code works with on the host, in the order that the atoms have in stock.
  virtual Fields reads_on_host() const { return {}; }
  // The host's arrays that its device code writes, and that the loop then sends up.
  virtual Columns writes_on_host() const { return 0; }
  // Whether the rebuild that is about to happen needs this fix's pre_exchange() on the host's
  // atoms.
  virtual bool needs_host_rebuild() const { return false; }
  // Whether its hooks do nothing but push operations and regulations, and ask for no result. They
  // may then be called ahead of the forces that they follow.
  virtual bool only_queues(ResidentSystem & /*system*/) { return false; }
  // Whether its end_of_step() moves atoms on the device, which stock's ghosts would not follow.
  virtual bool moves_atoms_last() const { return false; }
  // Whether a barostat on the device gets its part of the virial there.
  virtual bool leaves_virial_on_device() const { return false; }
  // Whether the host's copy of its per-atom output may be out of date. The audit then hides that.
  virtual bool keeps_output_on_device() const { return host_only().empty(); }
  // Whether the device has its per-atom virial, and it has no per-atom energy. That of this step is
  // then in the host's order, and code on the host gets it by bring_tallies().
  virtual bool tallies_on_device() const { return false; }
  virtual const Tensor6 *atom_virials(ResidentSystem & /*system*/) { return nullptr; }
  virtual void bring_tallies(ResidentSystem & /*system*/) {}
  // Brings the sums that the device still holds into the stock class's members.
  virtual void settle() {}
  // The host's ghosts are new, and the fix's pre_neighbor() has not been called for them.
  virtual void follow_ghosts() {}
  // Raises the errors that its kernels have found. It is called where the host waits anyway.
  virtual void check(ResidentSystem & /*system*/) {}
};

inline bool moves_atoms_last(const LAMMPS_NS::Fix &fix) {
  const auto *twin = dynamic_cast<const DeviceFix *>(&fix);
  return twin != nullptr && twin->moves_atoms_last();
}

class DeviceBonded {
 public:
  virtual ~DeviceBonded() noexcept(false) {}
  virtual std::vector<BondedForm> forms_of(int type) const = 0;
  // Of all its tables. Its forms count them from zero.
  virtual std::vector<BondedPiece<double>> pieces() const { return {}; }
};

class DeviceKSpace {
 public:
  virtual ~DeviceKSpace() noexcept(false) {}

  virtual bool on_engine() = 0;
  virtual bool offloads() = 0;  // whether an engine serves outside resident steps too
  // What keeps it off the engine of the pair style, as in "with so large a mesh", or nothing.
  virtual std::string host_only() = 0;
  // It is cheap while the `revision` of the host's atoms stays the same.
  virtual KSpaceSpec spec(std::optional<std::int64_t> revision) = 0;
  virtual void publish(const Totals &totals) = 0;
  // By the host's index. This clears the totals.
  virtual void take_tallies(const std::vector<BondedTally> &tallies, int eflag, int vflag) = 0;
  // Frees the memory with which it evaluates the host's atoms.
  virtual void release_engine() = 0;
};

// A run style or minimizer that can keep the atoms on the device.
class DeviceLoop {
 public:
  virtual ~DeviceLoop() noexcept(false) {}
  // A setting of its own that offloads the run, in the words of the log line.
  virtual std::string host_only() const { return {}; }
  // Whether it serves a fix that adds degrees of freedom to a minimization.
  virtual bool relaxes_with(const LAMMPS_NS::Fix & /*fix*/) const { return false; }
};

class DevicePair {
 public:
  virtual ~DevicePair() noexcept(false) {}

  virtual bool on_engine() const = 0;  // false where it runs its stock code
  virtual Backend &module() const = 0;
  // Differs between any two styles, and after each init().
  virtual std::int64_t serial() const = 0;

  virtual PairSpec spec() = 0;
  virtual ListRules list_rules() const = 0;
  virtual Request begin_evaluation(int eflag, int vflag) = 0;
  virtual void begin_tally(int eflag, int vflag) = 0;
  virtual void publish(const Totals &totals) = 0;
  virtual void report(const Alarms & /*alarms*/) {}
  // From here to its next compute(), the style's per-atom quantities are those of this system.
  virtual void evaluated_by(const std::weak_ptr<Dynamics> & /*dynamics*/) {}
  // Brings them to the host, for code that may ask for them on one rank alone.
  virtual void follow_to_host() {}

 protected:
  static std::int64_t new_serial() {
    static std::atomic<std::int64_t> last{0};
    return ++last;
  }
};

class HasDevicePair {
 public:
  virtual ~HasDevicePair() noexcept(false) {}
  virtual DevicePair &device_pair() = 0;
};

// Null unless the whole pair style is one of GALE's, and runs on an engine.
inline DevicePair *device_pair_of(LAMMPS_NS::Pair *pair) {
  auto *style = dynamic_cast<HasDevicePair *>(pair);
  return style != nullptr && style->device_pair().on_engine() ? &style->device_pair() : nullptr;
}

}  // namespace gale
