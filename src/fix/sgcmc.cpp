// fix sgcmc/gale
//
// Sadigh et al., Phys. Rev. B 85, 184203 (2012). Each rank makes attempts in a window of its own,
// which the stock class places. The numbers are drawn in stock's order.

#include "base/catalog.h"

#if defined(GALE_HAS_MC) && defined(GALE_HAS_MANYBODY)

#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "atom.h"
#include "base/scoped.h"
#include "comm.h"
#include "fix/trial_twin.h"
#include "fix_sgcmc.h"
#include "integrate.h"
#include "neigh_list.h"
#include "neighbor.h"
#include "pair/driver.h"
#include "stock/pair_lists.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixSemiGrandGale : public FixTwin<FixSemiGrandCanonicalMC> {
 public:
  FixSemiGrandGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    nevery = nevery_mdsteps;  // for the plan
  }

  void init() override {
    const int requests = neighbor->nrequest;
    FixSemiGrandCanonicalMC::init();
    trials_.reset();
    const bool by_atoms = std::count(definition().begin(), definition().end(), "atomic/energy") > 0;
    if (by_atoms || !LocalTrials::obstacle(lmp).empty()) return;
    if (pairEAM == nullptr && !obstacle_in_energy(lmp, compute_pe).empty()) return;
    trials_.emplace(lmp);
    offer_to_park(lmp, requests);
  }

  std::string host_only() const override {
    return metal() != nullptr ? "" : "with pair_style " + stock_name(force->pair_style);
  }
  Fields reads_on_host() const override {
    return column::x | column::v | (trials_ ? field::ranks : field::lists);
  }
  Columns writes_on_host() const override { return column::type | column::v; }

  void post_force(int vflag) override {
    if (update->ntimestep % nevery != 0) return;
    if (trials_) return attempt(*trials_);
    if (PairDriver *driver = metal()) driver->follow_to_host();
    FixSemiGrandCanonicalMC::post_force(vflag);
  }

 private:
  // Null unless the pair style is EAM on an engine.
  PairDriver *metal() const {
    PairDriver *driver = pairEAM != nullptr ? PairDriver::of(force->pair) : nullptr;
    return driver != nullptr && driver->on_engine() ? driver : nullptr;
  }

  void attempt(LocalTrials &trials) {
    trials.load();
    std::vector<int> all(atom->nlocal);
    std::iota(all.begin(), all.end(), 0);
    NeighList list(lmp);
    list.inum = atom->nlocal;
    const Scoped<int *> atoms(list.ilist, all.data());
    const Scoped<NeighList *> shown(neighborList, &list);

    std::array<int, 2> outcomes{};  // failures and successes
    last_flip_.reset();
    for (int window = 0; window < numSamplingWindowMoves; ++window) {
      placeSamplingWindow();
      const auto own = static_cast<int>(swap_fraction * numFixAtomsLocal / numSamplingWindowMoves);
      int most = own;
      MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, world);
      for (int k = 0; k < most; ++k) ++outcomes[try_a_flip(trials, 1.0 * own / most) ? 1 : 0];
    }
    if (pairEAM == nullptr && outcomes[0] + outcomes[1] > 0) set_up_as_stock();
    if (device() == nullptr) tell_ghosts();
    MPI_Allreduce(MPI_IN_PLACE, outcomes.data(), 2, MPI_INT, MPI_SUM, world);
    nRejectedSwaps = outcomes[0];
    nAcceptedSwaps = outcomes[1];
    if (kappa == 0 && !serialMode) count_species();
  }

  // Without EAM, stock sets the run up anew in each attempt, ahead of its flip. The last one's
  // forces stay.
  void set_up_as_stock() {
    if (last_flip_) retype(last_flip_->first, last_flip_->second.before);
    tell_ghosts();
    update->integrate->setup_minimal(0);
    if (last_flip_) retype(last_flip_->first, last_flip_->second.after);
  }

  void tell_ghosts() {
    const Scoped<PairEAM *> no_densities(pairEAM, nullptr);
    communicateRhoAndTypes();
  }

  // The atom and its edit for two random numbers.
  std::pair<int, Edit> flip_for(const LocalTrials &trials, double place, double species) const {
    if (samplingWindowAtoms.empty()) return {-1, {}};
    const auto count = static_cast<double>(samplingWindowAtoms.size());
    const int index = samplingWindowAtoms[static_cast<int>(place * count)];
    const int other = static_cast<int>(species * (atom->ntypes - 1)) + 1;
    return {index, trials.retyping(index, other >= atom->type[index] ? other + 1 : other)};
  }

  // How many numbers an attempt takes depends on its cost, so each may come to pick an atom.
  void foresee(const LocalTrials &trials, int attempts, std::vector<Trial> &coming) {
    const Rehearsal rehearsal(localRandom);
    double place = localRandom->uniform();
    for (int k = 0; k < attempts * (atom->ntypes > 2 ? 4 : 3); ++k) {
      const double next = localRandom->uniform();
      coming.resize(coming.size() + comm->nprocs);
      coming[coming.size() - comm->nprocs + comm->me].edits[0] =
          flip_for(trials, place, next).second;
      place = next;
    }
  }

  static bool passes(double log_odds, RanPark &generator) {
    return !(log_odds < 0 && log_odds < std::log(generator.uniform()));
  }

  bool try_a_flip(LocalTrials &trials, double share) {
    std::pair<int, Edit> flip{-1, {}};
    if (localRandom->uniform() <= share) {
      const double place = localRandom->uniform();
      flip = flip_for(trials, place, atom->ntypes > 2 ? localRandom->uniform() : 0);
    }
    const auto &[index, edit] = flip;
    std::vector<Trial> of_ranks(comm->nprocs);
    of_ranks[comm->me].edits[0] = edit;
    const double cost = trials.costs(of_ranks, [&](int attempts, std::vector<Trial> &coming) {
      foresee(trials, attempts, coming);
    })[comm->me];

    std::vector<int> accepted(comm->nprocs);
    accepted[comm->me] =
        edit && passes(
                    -(cost + chemical_cost(edit.before, -1) + chemical_cost(edit.after, 1)) * beta,
                    *localRandom)
            ? 1
            : 0;
    if (comm->nprocs > 1)
      MPI_Allreduce(MPI_IN_PLACE, accepted.data(), comm->nprocs, MPI_INT, MPI_SUM, world);
    last_flip_.reset();
    if (!keeps_variance(of_ranks, accepted)) return false;
    for (int rank = 0; rank < comm->nprocs; ++rank) {
      if (accepted[rank] != 0) trials.keep(of_ranks[rank]);
    }
    if (accepted[comm->me] == 0) return false;
    retype(index, edit.after);
    last_flip_ = flip;
    return true;
  }

  // Of one atom more or less, against the first type.
  double chemical_cost(int type, int more) const {
    if (type == 1) return 0;
    const double constraint =
        serialMode ? kappa / static_cast<double>(atom->natoms) * (2.0 * speciesCounts[type] + more)
                   : 0;
    return (deltamu[type] + constraint) * more;
  }

  // The flips of all ranks pass the constraint together. Those that do are counted.
  bool keeps_variance(const std::vector<Trial> &of_ranks, const std::vector<int> &accepted) {
    if (kappa == 0 && !serialMode) return true;
    std::vector<int> more(atom->ntypes + 1);
    for (std::size_t rank = 0; rank < of_ranks.size(); ++rank) {
      more[of_ranks[rank].edits[0].before] -= accepted[rank];
      more[of_ranks[rank].edits[0].after] += accepted[rank];
    }
    const auto atoms = static_cast<double>(atom->natoms);
    double growth = 0;  // of the squared distance from the wanted counts
    for (int type = 1; !serialMode && type <= atom->ntypes; ++type) {
      const int excess = speciesCounts[type] - static_cast<int>(targetConcentration[type] * atoms);
      growth += more[type] * (more[type] + 2.0 * excess);
    }
    if (!passes(-(kappa / atoms) * growth, *random)) return false;
    for (int type = 1; type <= atom->ntypes; ++type) speciesCounts[type] += more[type];
    return true;
  }

  // The atom keeps its kinetic energy.
  void retype(int index, int type) {
    Vec3d &v = rows(atom->v)[index];
    v = v * std::sqrt(atom->mass[atom->type[index]] / atom->mass[type]);
    atom->type[index] = type;
  }

  void count_species() {
    std::fill(speciesCounts.begin(), speciesCounts.end(), 0);
    for (int i = 0; i < atom->nlocal; ++i) {
      if ((atom->mask[i] & groupbit) != 0) ++speciesCounts[atom->type[i]];
    }
    MPI_Allreduce(MPI_IN_PLACE, speciesCounts.data(), atom->ntypes + 1, MPI_INT, MPI_SUM, world);
  }

  std::optional<LocalTrials> trials_;
  std::optional<std::pair<int, Edit>> last_flip_;  // if the last attempt has succeeded
};

const Offer offer_sgcmc([](Catalog &catalog) {
  catalog.add<Fix, FixSemiGrandGale>("fix", "sgcmc/gale");
});

}  // namespace
}  // namespace gale

#endif
