#include "formulas/actions/couples.h"

#include "actions/runner.h"

namespace gale {
namespace {

template <class A>
struct ActOnCouple {
  A action;
  AtomView atoms;
  Span<const int> places;

  GALE_INLINE int place(int couple, int end) const {
    const int index = action.couples[couple].atoms[end];
    return places ? places[index] : index;
  }
  GALE_INLINE void operator()(int k) const { action(atoms, k, place(k, 0), place(k, 1), nullptr); }
  GALE_INLINE void operator()(int k, Sums<double, A::sums> &share) const {
    if (place(k, 0) < atoms.owned) action(atoms, k, place(k, 0), place(k, 1), share.value);
  }
};

template <class A>
class CoupleRunner : public Runner {
 public:
  Columns writes() const override { return A::writes; }
  Columns of_partners(const void * /*action*/) const override { return A::of_partners; }

  void run(const void *action, const Selection & /*selection*/, const AtomView &atoms,
           Workspace &work) override {
    const ActOnCouple<A> kernel{*static_cast<const A *>(action), atoms, work.atoms.places()};
    if constexpr (A::sums > 0) {
      reduce(A::label, kernel.action.count, reduction_, kernel);
    } else {
      launch(A::label, kernel.action.count, kernel);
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
  Reduction<A::sums> reduction_;
};

}  // namespace

GALE_RUNNER(InnerVelocities, CoupleRunner<InnerVelocities>);
GALE_RUNNER(OscillatorEnergies, CoupleRunner<OscillatorEnergies>);
GALE_RUNNER(DrudeBathTotal, CoupleRunner<DrudeBathTotal>);
GALE_RUNNER(DrudeBathForce, CoupleRunner<DrudeBathForce>);
GALE_RUNNER(ReduceCouples, CoupleRunner<ReduceCouples>);

}  // namespace gale
