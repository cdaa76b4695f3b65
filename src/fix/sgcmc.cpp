// fix sgcmc/gale
//
// Sadigh et al., Phys. Rev. B 85, 184203 (2012). Each rank makes attempts in a window of its own,
// which the stock class places. The numbers are drawn in stock's order. With EAM, stock also passes
// the electron densities among the ghosts, and the device follows them through each window.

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
#include "pair_eam.h"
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
    // A window of another size has the ghosts told of each attempt.
    if (pairEAM != nullptr ? samplingWindowUserSize > 0
                           : !obstacle_in_energy(lmp, compute_pe).empty())
      return;
    trials_.emplace(lmp);
    offer_to_park(lmp, requests);
  }

  std::string host_only() const override {
    return metal() != nullptr ? "" : "with pair_style " + stock_name(force->pair_style);
  }
  Fields reads_on_host() const override {
    return column::x | column::v | (trials_ ? field::ghosts : field::lists);
  }
  Columns writes_on_host() const override { return column::type | column::v; }

  void post_force(int vflag) override {
    if (update->ntimestep % nevery != 0) return;
    if (PairDriver *driver = metal()) driver->follow_to_host();
    trials_ ? attempt(*trials_) : FixSemiGrandCanonicalMC::post_force(vflag);
  }

 private:
  // Null unless the pair style is EAM on an engine.
  PairDriver *metal() const {
    PairDriver *driver = pairEAM != nullptr ? PairDriver::of(force->pair) : nullptr;
    return driver != nullptr && driver->on_engine() ? driver : nullptr;
  }

  void attempt(LocalTrials &trials) {
    pairEAM != nullptr ? trials.begin_alone() : trials.load();
    fetchGhostAtomElectronDensities();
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
      if (pairEAM != nullptr) load_window(trials);
      for (int k = 0; k < most; ++k) ++outcomes[try_a_flip(trials, 1.0 * own / most) ? 1 : 0];
      if (pairEAM != nullptr) take_densities(trials);
      communicateRhoAndTypes();
    }
    if (pairEAM == nullptr && outcomes[0] + outcomes[1] > 0) set_up_as_stock();
    MPI_Allreduce(MPI_IN_PLACE, outcomes.data(), 2, MPI_INT, MPI_SUM, world);
    nRejectedSwaps = outcomes[0];
    nAcceptedSwaps = outcomes[1];
    if (kappa == 0 && !serialMode) count_species();
  }

  // The owned atoms and ghosts within reach of the window. Their IDs are their places in `loaded_`.
  void load_window(LocalTrials &trials) {
    const Vec3d *x = rows(atom->x);
    Box bounds{};
    bounds.lo = bounds.hi = samplingWindowAtoms.empty() ? Vec3d{} : x[samplingWindowAtoms[0]];
    for (const int i : samplingWindowAtoms) {
      bounds.lo = {std::min(bounds.lo.x, x[i].x), std::min(bounds.lo.y, x[i].y),
                   std::min(bounds.lo.z, x[i].z)};
      bounds.hi = {std::max(bounds.hi.x, x[i].x), std::max(bounds.hi.y, x[i].y),
                   std::max(bounds.hi.z, x[i].z)};
    }
    const Vec3d margin = Vec3d{1, 1, 1} * interactionRadius;
    bounds.lo = bounds.lo - margin;
    bounds.hi += margin;
    const Vec3d size = bounds.hi - bounds.lo;
    bounds.edges = {size.x, size.y, size.z, 0, 0, 0};

    std::vector<Point> points;
    std::vector<double> densities;
    loaded_.clear();
    for (int i = 0; i < atom->nlocal + atom->nghost; ++i) {
      const Vec3d above = x[i] - bounds.lo;
      const Vec3d below = bounds.hi - x[i];
      if (std::min({above.x, above.y, above.z, below.x, below.y, below.z}) < 0) continue;
      loaded_.push_back(i);
      points.push_back({x[i], static_cast<int>(loaded_.size()), atom->type[i]});
      densities.push_back(pairEAM->rho[i]);
    }
    trials.load_alone(points, bounds, densities);
  }

  void take_densities(LocalTrials &trials) {
    changedAtoms.assign(atom->nmax, false);
    const std::vector<double> densities = trials.new_densities();
    for (std::size_t k = 0; k < loaded_.size(); ++k) {
      if (std::isnan(densities[k])) continue;
      pairEAM->rho[loaded_[k]] = densities[k];
      changedAtoms[loaded_[k]] = true;
    }
  }

  // Without EAM, stock sets the run up anew in each attempt, ahead of its flip. The last one's
  // forces stay.
  void set_up_as_stock() {
    if (last_flip_) retype(last_flip_->first, last_flip_->second.before);
    communicateRhoAndTypes();
    update->integrate->setup_minimal(0);
    if (last_flip_) retype(last_flip_->first, last_flip_->second.after);
    communicateRhoAndTypes();
  }

  // The atom and its edit for two random numbers.
  std::pair<int, Edit> flip_for(const LocalTrials &trials, double place, double species) const {
    if (samplingWindowAtoms.empty()) return {-1, {}};
    const auto count = static_cast<double>(samplingWindowAtoms.size());
    const int index = samplingWindowAtoms[static_cast<int>(place * count)];
    const int other = static_cast<int>(species * (atom->ntypes - 1)) + 1;
    Edit edit = trials.retyping(index, other >= atom->type[index] ? other + 1 : other);
    if (pairEAM != nullptr)
      edit.id = 1 + static_cast<int>(std::lower_bound(loaded_.begin(), loaded_.end(), index) -
                                     loaded_.begin());
    return {index, edit};
  }

  // How many numbers an attempt takes depends on its cost, so each may come to pick an atom.
  void foresee(const LocalTrials &trials, int attempts, std::vector<Trial> &coming) {
    const Rehearsal rehearsal(localRandom);
    double place = localRandom->uniform();
    for (int k = 0; k < attempts * (atom->ntypes > 2 ? 4 : 3); ++k) {
      const double next = localRandom->uniform();
      coming.push_back({{flip_for(trials, std::exchange(place, next), next).second, {}}});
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
    Trial trial{{flip.second, {}}};
    const Edit &edit = trial.edits[0];
    const auto foresight = [&](int attempts, std::vector<Trial> &coming) {
      foresee(trials, attempts, coming);
    };
    const double cost = edit ? trials.cost(trial, foresight) + chemical_cost(edit.before, -1) +
                                   chemical_cost(edit.after, 1)
                             : 0;
    const bool wanted = edit && passes(-cost * beta, *localRandom);
    last_flip_.reset();
    if (!keeps_variance(wanted ? edit : Edit{}) || !wanted) return false;
    trials.keep(trial);
    retype(flip.first, edit.after);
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
  bool keeps_variance(const Edit &edit) {
    if (kappa == 0 && !serialMode) return true;
    std::vector<int> more(atom->ntypes + 1);
    --more[edit.before];
    ++more[edit.after];
    if (!serialMode)
      MPI_Allreduce(MPI_IN_PLACE, more.data(), atom->ntypes + 1, MPI_INT, MPI_SUM, world);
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
  std::vector<int> loaded_;
  std::optional<std::pair<int, Edit>> last_flip_;  // if the last attempt has succeeded
};

const Offer offer_sgcmc([](Catalog &catalog) {
  catalog.add<Fix, FixSemiGrandGale>("fix", "sgcmc/gale");
});

}  // namespace
}  // namespace gale

#endif
