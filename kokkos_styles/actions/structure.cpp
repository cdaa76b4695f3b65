#include "formulas/actions/structure.h"

#include "actions/neighborhood.h"
#include "formulas/actions/bond_order.h"

namespace gale {
namespace {

class ImageHolder : public Runner {
 public:
  Columns writes() const override { return 0; }
  std::vector<double> sums() override { return {}; }

  void run(const void * /*action*/, const Selection & /*selection*/, const AtomView & /*atoms*/,
           Workspace &work) override {
    work.guests.renew_positions();
    work.held.copy_first(work.atoms.x, work.atoms.total);
  }
};

class AlikeRunner : public NeighborRunner<AlikeNeighbors> {
 public:
  void run(const void *action, const Selection &selection, const AtomView &atoms,
           Workspace &work) override {
    AlikeNeighbors whole = *static_cast<const AlikeNeighbors *>(action);
    whole.rows = work.atoms.total;
    const std::size_t owned = atoms.owned;
    const std::size_t rows = whole.rows;
    if (!work.peers.alone()) {
      vectors_.resize(whole.components * rows);
      for (int k = 0; k < whole.components; ++k) {
        component_.resize(owned);
        runtime::copy(component_.data(), whole.vectors + k * owned, owned * sizeof(double));
        work.guests.complete_guests(component_);
        runtime::copy(vectors_.data() + k * rows, component_.data(), rows * sizeof(double));
      }
      whole.vectors = vectors_.data();
    }
    NeighborRunner::run(&whole, selection, atoms, work);
  }

 private:
  Buffer<double> vectors_{"bond order with guests"}, component_{"bond order with guests"};
};

}  // namespace

GALE_RUNNER(HoldImages, ImageHolder);
GALE_NEIGHBOR_ACTION(Centrosymmetry);
GALE_NEIGHBOR_ACTION(CommonNeighbors);
GALE_NEIGHBOR_ACTION(Coordination);
GALE_NEIGHBOR_ACTION(HexaticOrder);
GALE_NEIGHBOR_ACTION(SteinhardtOrder);
GALE_RUNNER(AlikeNeighbors, AlikeRunner);

}  // namespace gale
