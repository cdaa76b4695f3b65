#include "formulas/actions/group_pairs.h"

#include <numeric>

#include "actions/runner.h"
#include "actions/second_list.h"
#include "dynamics/pair_forces.h"

namespace gale {
namespace {

struct SumOfForces {
  Span<const Vec3d> f;
  GALE_INLINE void operator()(int i, Sums<double, 3> &share) const { share.set(0, f[i]); }
};

class GroupPairsRunner : public Runner {
 public:
  Columns writes() const override { return 0; }
  std::vector<double> sums() override { return sums_; }

  void run(const void *action, const Selection & /*selection*/, const AtomView & /*atoms*/,
           Workspace &run) override {
    const auto &asked = *static_cast<const GroupPairs *>(action);
    if (!list_) list_.emplace(run.peers);
    Workspace &work = list_->build(run, asked.box, *asked.rules);
    pair_.set(*asked.specs, work);
    if (!asked.rules->parts.empty()) pair_.share_list(work, *asked.rules);
    work.sites.use(asked.request->arithmetic);
    work.sites.refresh(work.atoms, asked.box);
    work.begin(*asked.request);
    work.with_own_energies = false;
    pair_.add_forces(work, asked.box);
    reduce("gale::sum_of_forces", work.atoms.owned, force_, SumOfForces{work.atoms.f.view()});

    // A sweep gives a row half of each pair's energy. The totals are already those of all engines.
    double energy = 0;
    for (const Totals &part : pair_.totals(work))
      energy += 2 * std::accumulate(part.energy.begin(), part.energy.end(), 0.0);
    const auto force = force_.read();
    sums_ = {run.peers.self() == 0 ? energy : 0, force[0], force[1], force[2]};
  }

 private:
  std::optional<SecondList> list_;
  PairForces pair_;
  Reduction<3> force_;
  std::vector<double> sums_;
};

}  // namespace

GALE_RUNNER(GroupPairs, GroupPairsRunner);

}  // namespace gale
