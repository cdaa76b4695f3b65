// fix nve/limit/gale

#include "fix/twin.h"
#include "fix_nve_limit.h"
#include "formulas/actions/motion.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixNveLimitGale : public FixTwin<FixNVELimit> {
 public:
  using FixTwin::FixTwin;

  void initial_integrate(int vflag) override {
    device() != nullptr ? step(*device(), dtv) : FixNVELimit::initial_integrate(vflag);
  }
  void final_integrate() override {
    device() != nullptr ? step(*device(), 0) : FixNVELimit::final_integrate();
  }

  void settle() override {
    ResidentSystem *system = instance_.resident;
    if (!std::exchange(has_counts_, false) || system == nullptr) return;
    const CountSlowed count{{}, slowed_.on(*system)};
    ncount += static_cast<int>(system->share(system->measure(this, all_atoms, count))[0]);
  }

 private:
  void step(ResidentSystem &system, double drift) {
    act(system, groupbit, LimitedStep{{}, dtf, drift, vlimitsq, slowed_.on(system)});
    has_counts_ = true;
  }

  AtomArray<double> slowed_{"counts of limited steps"};
  bool has_counts_ = false;  // on the device, that ncount lacks
};

const Offer offer_nve_limit([](Catalog &catalog) {
  catalog.add<Fix, FixNveLimitGale>("fix", "nve/limit/gale");
});

}  // namespace
}  // namespace gale
