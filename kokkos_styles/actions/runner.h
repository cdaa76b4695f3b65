// How an action becomes a kernel.
#pragma once

#include <memory>
#include <vector>

#include "core/reduction.h"
#include "interface/action.h"
#include "interface/operation.h"
#include "potentials/potential.h"

namespace gale {

// Runs one caller's action again and again, and holds its sums.
class Runner {
 public:
  virtual ~Runner() = default;
  virtual Columns writes() const = 0;
  virtual bool maxima() const { return false; }
  virtual Columns of_partners(const void * /*action*/) const { return 0; }  // that it reads
  // Whether the next run() takes over this operation, the last of the queue, and does it first.
  virtual bool absorb(const Operation & /*operation*/) { return false; }
  virtual void run(const void *action, const Selection &selection, const AtomView &atoms,
                   Workspace &work) = 0;
  virtual std::vector<double> sums() = 0;  // over this engine's atoms
};

using RunnerFactory = std::unique_ptr<Runner>();
bool register_runner(const char *label, RunnerFactory *make);

template <class A>
struct ActOnAtom {
  A action;
  Selection selection;
  AtomView atoms;

  GALE_INLINE void operator()(int i) const {
    if (A::of_partners != 0 && i >= atoms.owned) i += atoms.guests;
    if (is_selected(selection, atoms, i)) action(atoms, i, nullptr);
  }
  GALE_INLINE void operator()(int i, Sums<double, A::sums> &share) const {
    if (is_selected(selection, atoms, i)) action(atoms, i, share.value);
  }
};

// One thread an atom.
template <class A>
class AtomRunner : public Runner {
 public:
  Columns writes() const override { return A::writes; }
  bool maxima() const override { return A::maxima; }
  Columns of_partners(const void * /*action*/) const override { return A::of_partners; }

  void run(const void *action, const Selection &selection, const AtomView &atoms,
           Workspace &work) override {
    const ActOnAtom<A> kernel{*static_cast<const A *>(action), selection, atoms};
    if constexpr (A::sums > 0) {
      reduction_.keep_on_device(A::feeds_regulator || A::feeds_next);
      if (A::feeds_regulator) work.sums_of_action = &reduction_;
      reduce(A::label, work.atoms.owned, reduction_, kernel);
      if constexpr (A::feeds_next) feed_next(work);
    } else {
      launch(A::label, work.atoms.owned + (A::of_partners != 0 ? work.atoms.partners : 0), kernel);
    }
  }

  std::vector<double> sums() override {
    if constexpr (A::sums > 0) {
      const auto results = reduction_.read();
      return {results.begin(), results.end()};
    } else {
      return {};
    }
  }

 private:
  void feed_next(Workspace &work) {
    if (work.peers.alone()) return reduction_.fold_into(work.fed_sums);
    std::vector<double> totals = sums();
    work.peers.join(totals, A::maxima);
    work.fed_sums.upload(totals);
  }

  Reduction<A::sums, A::maxima> reduction_{/*seldom_read=*/true};
};

// For an action that needs more than one thread an atom, such as a sum over pairs or into bins.
// NOLINTBEGIN(bugprone-macro-parentheses): types take none
#define GALE_RUNNER(A, ItsRunner)                                      \
  [[maybe_unused]] static const bool registered_##A = register_runner( \
      A::label, []() -> std::unique_ptr<Runner> { return std::make_unique<ItsRunner>(); })
// NOLINTEND(bugprone-macro-parentheses)

#define GALE_ACTION(A) GALE_RUNNER(A, AtomRunner<A>)

}  // namespace gale
