#include "formulas/actions/fields.h"

#include "actions/runner.h"

namespace gale {
namespace {

// Stock counts an atom's neighbors in a full list from the last rebuild, and the device has just
// such a list, with a row for each atom in the atoms' order.
struct StoppingInBulk : Action {
  static constexpr const char *label = ElectronicStopping::label;
  static constexpr Columns writes = ElectronicStopping::writes;
  static constexpr int sums = ElectronicStopping::sums;

  ElectronicStopping stopping;
  ListedNeighbors neighbors;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    if (stopping.least_neighbors > 0 && neighbors.length(i) < stopping.least_neighbors) return;
    stopping(atoms, i, share);
  }
};

class StoppingRunner : public AtomRunner<StoppingInBulk> {
 public:
  void run(const void *action, const Selection &selection, const AtomView &atoms,
           Workspace &work) override {
    const StoppingInBulk stopping{
        {}, *static_cast<const ElectronicStopping *>(action), work.list.store().view()};
    AtomRunner::run(&stopping, selection, atoms, work);
  }
};

}  // namespace

GALE_ACTION(TotalForce);
GALE_ACTION(AverageForce);
GALE_ACTION(SpringEnds);
GALE_ACTION(PullEnds);
GALE_ACTION(PullTogether);
GALE_ACTION(Tether);
GALE_ACTION(ViscousDrag);
GALE_ACTION(Weight);
GALE_ACTION(ElectricField);
GALE_ACTION(LocalField);
GALE_RUNNER(ElectronicStopping, StoppingRunner);
GALE_ACTION(TakeLosses);

}  // namespace gale
