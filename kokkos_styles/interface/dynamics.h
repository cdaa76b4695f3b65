// A system that lives on the device: how its atoms travel, move, feel forces and are acted on.
//
// Work is queued, and the host waits only where it asks for a result. Where a run has several
// engines, all get the same calls, and sums, totals and tests are those of all their atoms.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "interface/action.h"
#include "interface/bonded.h"
#include "interface/engine.h"
#include "interface/kspace.h"
#include "interface/operation.h"
#include "interface/peers.h"
#include "interface/regulator.h"
#include "interface/system.h"

namespace gale {

// The caller's arrays hold the owned atoms, in an order that lasts until the next load(). Columns
// that the system lacks are passed over.
class Transfer {
 public:
  virtual ~Transfer() = default;

  // For atoms that come with no masses of their own.
  virtual void set_type_masses(const std::vector<double> &masses) = 0;
  // Takes over a new set of atoms, with the columns that are not null. Rebuild the list next.
  // Those that are `blank` do not travel, and start at zero.
  virtual void load(const Atoms &atoms, Columns blank) = 0;
  // The atoms of other engines that terms, clusters and bodies may name, by the indices that follow
  // the owned ones. Until the next load() the list may only grow.
  virtual void set_partners(const std::vector<Home> &homes) = 0;

  // Until the next load(), the two calls that fetch all atoms give them in this order of the
  // caller's indices. They are then for arrays of their own.
  virtual void set_fetch_order(const std::vector<int> &order) = 0;
  // `meanwhile` must keep away from the arrays that are being filled.
  virtual void fetch(Columns columns, const Atoms &atoms,
                     const std::function<void()> &meanwhile) = 0;
  virtual Columns send(Columns columns, const Atoms &atoms) = 0;  // returns those that differed
  virtual void add_forces(const Atoms &atoms) = 0;                // and torques
  virtual void fetch_listed_positions(Vec3d *x) = 0;              // as at the last rebuild

  // A subset, given by the caller's indices, travels through compact arrays that are the engine's.
  virtual void choose(Key subset, const std::vector<int> &members) = 0;
  virtual Atoms fetch_chosen(Key subset, Columns columns) = 0;
  virtual void send_chosen(Key subset, Columns columns) = 0;
  virtual void add_chosen_forces(Key subset, const std::vector<Vec3d> &forces) = 0;

  // Page-locks the caller's arrays, which then travel several times as fast, and frees those that
  // were locked before. After any has been reallocated, this must come ahead of all other calls.
  virtual void lock_pages(const Atoms &atoms, int capacity) = 0;
};

struct Survey {
  bool regular;  // false if an atom is lost or has no finite position
  Vec3d lo, hi;  // the bounds of the atoms
};

// What the fixes are going to do with the forces, told ahead so that a pair sweep can do it too.
struct Sequel {
  std::vector<std::variant<Operation, Regulation>> items;
  bool opens_next_step = false;
  std::optional<double> distance;  // of that step's test for a rebuild
};

// Operations run as one kernel when a result is needed. Where the queue is cut changes no bit.
class Integrator {
 public:
  virtual ~Integrator() = default;

  virtual void push(const Operation &operation) = 0;
  virtual std::array<double, 6> kinetic(const KineticSum &sum) = 0;  // xx, yy, zz, xy, xz, yz
  // These three are for an engine that is alone. A regulator starts from the state that it was
  // given.
  virtual void set_regulator(const void *owner, const RegulatorState &state) = 0;
  // Once it has moved the box, the boxes and distances of other calls may be the old ones until
  // regulator() has been asked. That is only for push(), test_displacements() and Forces::start().
  virtual void regulate(const Regulation &regulation) = 0;
  virtual Regulator regulator(const void *owner) = 0;
  // The calls below take the forces to be spent, and drop the changes to them that are still
  // queued.
  virtual void keep_forces() = 0;

  // Whether an atom is farther than this from where it was at the last rebuild. Forces::start() may
  // come between the two calls. If the answer is yes its work is void, and on an engine that is
  // alone its sweeps return at once.
  virtual void test_displacements(const Box &box, double distance) = 0;
  virtual bool test_has_failed() = 0;
  virtual Survey survey() = 0;
  // A survey that also brings atoms back through periodic faces.
  virtual Survey wrap(const Box &box, const Streaming &streaming) = 0;
};

struct PairSpec {
  int types;
  PotentialSpec potential;
};
// By the index of a hybrid's sub-style, or 0. Rules, weights and totals come in the same order.
using PairSpecs = std::map<int, PairSpec>;
using TermSpec = std::variant<PairSpecs, BondedSpec, KSpaceSpec>;

// A list of force terms, over one neighbor list. The first is the pair style.
class Forces {
 public:
  virtual ~Forces() = default;

  // Replaces a term, or adds one at the end.
  virtual void set_term(int term, const TermSpec &spec) = 0;
  virtual void keep_terms(int count) = 0;  // and drop any further ones
  virtual void set_specials(const Atoms &atoms, const Specials &specials,
                            const ListRules &rules) = 0;
  virtual void rebuild(const Box &box, const ListRules &rules) = 0;  // after a survey
  // A wrap and a rebuild by the last rules, with no wait. It counts as a test, which fails if an
  // atom is lost or the last room does not do; the two must then be repeated in the usual way. It
  // does nothing, and returns false, where that is likely.
  virtual bool try_quick_rebuild(const Box &box, const Streaming &streaming,
                                 const ListRules &rules) = 0;
  // How many copies of each other's atoms the engines have had for their pairs since then.
  virtual std::int64_t guests() = 0;

  // Queues the pair style's part of the compute() that comes next, unless a rebuild does.
  virtual void start(const Box &box, const Request &request, const Sequel &sequel) = 0;
  // The sequel follows the forces, as if it had been pushed.
  virtual void compute(const Box &box, const Request &request, const Sequel &sequel) = 0;
  // Of the last compute(), if they were requested. BondedSpec says which a bonded term has.
  virtual std::vector<Totals> totals(int term) = 0;
  // For an engine that is alone. It takes these sums now, and keeps them and the totals until the
  // next compute(). They may then be read after start(), and the host waits for nothing that has
  // been queued since.
  virtual void keep_results(const std::vector<KineticSum> &sums) = 0;
  virtual std::array<double, 6> kept_kinetic(int which) = 0;
  // By the caller's index, if the last compute() had per-atom tallies and the class has terms.
  virtual std::vector<BondedTally> bonded_tallies(BondedClass kind) = 0;
  // The same for a term that keeps its own.
  virtual std::vector<BondedTally> own_tallies(int term) = 0;
  // Waits for the device, and reports on the time since the last call.
  virtual Alarms alarms() = 0;

  // As those of Engine. `style` is the index of a hybrid's sub-style.
  virtual std::vector<double> quantity(PairQuantity which, int style = 0) = 0;
  virtual std::vector<std::vector<ListEntry>> list() = 0;
};

class Actions {
 public:
  virtual ~Actions() = default;

  // `action` points at the struct that has this label.
  virtual void apply(Key key, const char *label, const void *action, const Selection &selection,
                     const Box &box) = 0;
  // Of the last action with this key; empty if there has been none. Waits for the device.
  virtual std::vector<double> sums(Key key) = 0;

  // Memory on the device for an action's tables and per-atom data. It starts at zero, and keeps its
  // place and contents while the size stays the same.
  virtual void *memory(const void *owner, const char *name, std::size_t bytes) = 0;
  virtual void upload(void *device, const void *host, std::size_t bytes) = 0;
  virtual void download(const void *device, void *host, std::size_t bytes) = 0;
};

class Dynamics {
 public:
  virtual ~Dynamics() = default;

  virtual Transfer &transfer() = 0;
  virtual Integrator &integrator() = 0;
  virtual Forces &forces() = 0;
  virtual Actions &actions() = 0;
};

}  // namespace gale
