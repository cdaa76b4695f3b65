// fix balance/gale. It needs the atoms only on its own steps.

#include "comm.h"
#include "fix/twin.h"
#include "fix_balance.h"
#include "neighbor.h"
#include "stock/reneighbor.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixBalanceGale : public FixTwin<FixBalance> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override {
    if (wtflag != 0) return "with weights";
    return thresh < 1 ? "with a threshold below 1" : "";
  }
  Words inputs() const override { return {}; }

  bool needs_host_rebuild() const override {
    return comm->nprocs > 1 && (nevery == 0 || update->ntimestep >= next_reneighbor);
  }

  // Stock weighs by the last run's list, which GALE has not built.
  void setup_pre_exchange() override {
    const bool counts_pairs = std::count(definition().begin(), definition().end(), "neigh") > 0;
    if (counts_pairs && neighbor->ago < 0 && neighbor->lastcall >= 0) reneighbor_host(lmp);
    FixBalance::setup_pre_exchange();
  }

  void pre_exchange() override {
    if (device() == nullptr) return FixBalance::pre_exchange();
    const bigint now = update->ntimestep;
    if (nevery != 0 && now >= next_reneighbor) next_reneighbor = (now / nevery + 1) * nevery;
  }
};

const Offer offer_balance([](Catalog &catalog) {
  catalog.add<Fix, FixBalanceGale>("fix", "balance/gale");
});

}  // namespace
}  // namespace gale
