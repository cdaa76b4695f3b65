// fix widom/gale
//
// A test atom meets only the atoms around it. Molecules are left to the stock code.

#include "base/catalog.h"

#ifdef GALE_HAS_MC

#include <array>
#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

#include "atom.h"
#include "comm.h"
#include "fix/trial_twin.h"
#include "fix_widom.h"
#include "pair.h"
#include "random_park.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixWidomGale : public TrialTwin<FixWidom> {
 public:
  using TrialTwin::TrialTwin;

  void init() override {
    TrialTwin::init();
    joins_ranks_ = comm->nprocs > 1 && !full_flag && !inserts_molecules() &&
                   correct_stock(lmp, title_of(*this) + " averages the insertions of all ranks");
  }

  std::string host_only() const override {
    if (inserts_molecules()) return "with molecules";
    const std::string obstacle = TrialTwin::host_only();
    return obstacle.empty() && full_flag ? obstacle_in_energy() : obstacle;
  }

  Fields reads_on_host() const override { return column::x; }

  // Stock stores the seed and the step of the next insertions, but reads that step from beyond
  // both.
  void restart(char *buffer) override {
    if (!corrects_stock(lmp)) return TrialTwin::restart(buffer);
    std::array<double, 2> stored{};
    std::memcpy(stored.data(), buffer, sizeof stored);
    random_equal->reset(static_cast<int>(stored[0]));
    const auto next = static_cast<bigint>(stored[1]);
    if (next > update->ntimestep && next <= update->ntimestep + nevery) next_reneighbor = next;
  }

 private:
  bool inserts_molecules() const { return exchmode != 0; }

  void attempt() override {
    volume = region != nullptr ? region_volume : box_volume();
    std::vector<Trial> places;
    while (static_cast<int>(places.size()) < ninsertions) {
      const std::optional<Vec3d> place = draw_place();
      if (!place) break;
      places.push_back({{{*place, 0, 0, nwidom_type, full_flag ? 0 : 1}, {}}});
    }
    const double tail = force->pair->tail_flag != 0 ? added_tail() : 0;
    double sum = 0;
    for (const double energy : load_trials().costs(places))
      sum += std::exp(-beta * (energy + tail));
    ave_widom_chemical_potential = places.empty() ? 0 : sum / static_cast<double>(places.size());
  }

  // Stock leaves each insertion with the rank in which it falls, and prints the first rank's. Here
  // it makes them one at a time. A rank that makes none keeps the sign of its zero.
  void attempt_as_stock() override {
    if (!joins_ranks_) return TrialTwin::attempt_as_stock();
    const int count = ninsertions;
    const Scoped<int> at_a_time(ninsertions, 0);
    TrialTwin::attempt_as_stock();
    ninsertions = 1;
    std::array<double, 2> sum_and_count{};
    for (int k = 0; k < count; ++k) {
      ave_widom_chemical_potential = -0.0;
      attempt_atomic_insertion();
      sum_and_count[0] += ave_widom_chemical_potential;
      sum_and_count[1] += std::signbit(ave_widom_chemical_potential) ? 0 : 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, sum_and_count.data(), 2, MPI_DOUBLE, MPI_SUM, world);
    ave_widom_chemical_potential = sum_and_count[0] / std::max(sum_and_count[1], 1.0);
  }

  double box_volume() const { return volume_of(box_of(lmp).edges); }

  // The pair style finds its tail correction from the count of each type.
  double added_tail() {
    std::vector<int> types(atom->type, atom->type + atom->nlocal);
    if (comm->me == 0) types.push_back(nwidom_type);
    {
      const Scoped<int *> shown(atom->type, types.data());
      const Scoped<int> count(atom->nlocal, static_cast<int>(types.size()));
      force->pair->reinit();
    }
    const double with_one_more = force->pair->etail;
    force->pair->reinit();
    return (with_one_more - force->pair->etail) / box_volume();
  }

  bool joins_ranks_ = false;
};

const Offer offer_widom([](Catalog &catalog) {
  catalog.add<Fix, FixWidomGale>("fix", "widom/gale");
});

}  // namespace
}  // namespace gale

#endif
