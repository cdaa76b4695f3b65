// The atoms of a resident run, as a /gale fix or compute works with them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/instance.h"
#include "interface/dynamics.h"
#include "region.h"
#include "resident/fields.h"
#include "team/routes.h"

namespace gale {

class DeviceFix;
class Regulators;
class Residence;

// The code of LAMMPS on whose behalf the /gale styles are being called.
struct Caller {
  bool acts = false;          // a fix that changes the atoms, and not output or its like
  bool plain_inputs = false;  // its variables involve no atoms and no computes
  bool needs_stock = false;   // it may call any style in any way, so all run their stock code
  bool late = false;          // the device has begun the next step, and has only kept some results

  Sequel *sequel = nullptr;       // takes what is pushed, which is then queued with the forces
  bool has_sequels = false;       // the run, on some steps
  const void *visitor = nullptr;  // a fix that has been given the host's atoms

  static constexpr Caller stock() { return {false, false, true}; }
};

// Each call first sends up what the host has changed. All ranks make the same calls.
class ResidentSystem {
 public:
  ResidentSystem(LAMMPS_NS::LAMMPS *lmp, Residence &residence, const Caller &caller)
      : lmp_(lmp), residence_(residence), caller_(caller) {}

  // Null where styles have to run their stock code: offloaded, between runs, or in a host visit.
  static ResidentSystem *of(const Instance &instance) {
    ResidentSystem *system = instance.resident;
    return system != nullptr && !system->caller_.needs_stock ? system : nullptr;
  }
  const Caller &caller() const { return caller_; }

  void push(const Operation &operation);
  // For a fix that is Regulated (resident/regulators.h).
  void regulate(const Regulation &regulation);
  Regulators &regulators();
  const Box &listed_box();  // of the last rebuild
  // The fix's settle() is to be called before anything reads the step's virial.
  void owe_virial(DeviceFix &fix);
  template <class A>
  void apply(Key key, const Selection &selection, const A &action) {
    apply(key, selection, A::label, &action, A::writes);
  }
  // Of the last action with this key, over all atoms; empty if there has been none. Waits for the
  // device.
  std::vector<double> sums(Key key);
  template <class A>
  std::vector<double> measure(Key key, const Selection &selection, const A &action) {
    apply(key, selection, action);
    return sums(key);
  }
  // This rank's part of such sums, for stock code that is going to add those of all ranks.
  std::vector<double> share(std::vector<double> sums) const;
  // For the atoms as they are now; null is all of space. `update` evaluates a moving or changing
  // region's variables first, which stock code that has just called Region::prematch has done.
  RegionShape shape_of(LAMMPS_NS::Region *region, bool update = true);
  // Twice the kinetic energy, in units of mass and velocity: xx, yy, zz, xy, xz, yz.
  std::array<double, 6> kinetic(int group_bit, bool translation, bool rotation);

  // For pre_exchange(): wraps the atoms and lists them where they are. It returns false if that
  // takes the host, which then calls the hook again.
  bool relist();

  // For resident/arrays.h.
  void *memory(const void *owner, const char *name, std::size_t bytes);
  void upload(void *device, const void *host, std::size_t bytes);
  void download(const void *device, void *host, std::size_t bytes);
  int engine_atoms();  // 0 on a rank that drives none

  // For tables that name atoms. After they have been dealt, apply() introduces any new partners.
  Routes &routes();
  // The labels of the atoms of the engine that this rank drives, in the order of an AtomArray.
  Atoms engine_labels();
  // Changes with that order, with the atoms' groups, types, masses and so on, and between runs. No
  // two systems share a value.
  std::int64_t revision();
  // Counts the changes to any column and to the device's order.
  std::int64_t changes();
  // The per-atom energy and virial of the pair style are on the device, on a step that tallies
  // them.
  bool has_tallies();

  // Brings fields to the host, and counts that as a visit for `cause`.
  void fetch(Fields fields, const std::string &cause);
  // After this the atoms keep their ranks, and so their places in the host's arrays, for the step.
  void settle_ranks() { fetch(field::ranks, {}); }
  // Raises the errors that the kernels of fixes have found. It comes before anything is written.
  void check_fixes();

 private:
  void apply(Key key, const Selection &selection, const char *label, const void *action,
             Columns writes);
  template <class Values>
  Values with_totals(Values values);

  LAMMPS_NS::LAMMPS *lmp_;
  Residence &residence_;
  const Caller &caller_;
};

}  // namespace gale
