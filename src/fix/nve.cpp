// fix nve/gale and nve/asphere/gale

#include <utility>

#include "fix/host_motion.h"
#include "fix/twin.h"
#include "fix_nve.h"
#ifdef GALE_HAS_ASPHERE
#include "fix_nve_asphere.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock, bool spin>
class FixNveGale : public FixTwin<Stock>, public JoinsKicks {
 public:
  FixNveGale(LAMMPS *lmp, int narg, char **arg) : FixTwin<Stock>(lmp, narg, arg) {
    this->keeps_suffix_ = true;
  }

  bool only_queues(ResidentSystem & /*system*/) override { return true; }

  void initial_integrate(int vflag) override {
    if (!move(this->dtv)) Stock::initial_integrate(vflag);
  }

  void final_integrate() override {
    if (!move(0)) Stock::final_integrate();
  }

 private:
  // A kick and a drift. Returns false if the stock code has to do it.
  bool move(double drift) {
    if (ResidentSystem *system = this->device()) {
      system->push(advance(Operation::kick, this->groupbit, spin, this->dtf));
      if (drift != 0) system->push(advance(Operation::drift, this->groupbit, spin, drift));
      return true;
    }
    if (this->instance_.resident != nullptr || !suits_host_motion(this->lmp)) return false;
    move_on_host(this->lmp, this->groupbit, spin,
                 {this->dtf, std::exchange(owes_kick, false), drift});
    return true;
  }
};

const Offer offer_nve([](Catalog &catalog) {
  catalog.add<Fix, FixNveGale<FixNVE, false>>("fix", "nve/gale");
#ifdef GALE_HAS_ASPHERE
  catalog.add<Fix, FixNveGale<FixNVEAsphere, true>>("fix", "nve/asphere/gale");
#endif
});

}  // namespace
}  // namespace gale
