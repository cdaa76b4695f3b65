#include "pair/local_trials.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "atom.h"
#include "base/backends.h"
#include "comm.h"
#include "force.h"
#include "neighbor.h"
#include "pair/driver.h"
#include "pair/single_pairs.h"
#include "resident/pair_parts.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"
#include "stock/names.h"
#include "stock/pair_lists.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

bool is_metal(const PairSpec &spec) { return std::holds_alternative<EamSpec>(spec.potential); }

bool has_local_terms(LAMMPS *lmp) {
  const PairParts parts(lmp);
  return is_plain_sum_on_device(lmp) &&
         std::all_of(parts.on_device.begin(), parts.on_device.end(), [&](const auto &part) {
           return is_metal(part.device->spec()) || agrees_on_single_pairs(lmp, part);
         });
}

// A hybrid's single() refuses special factors of a sub-style's own.
bool goes_by_types_alone(Pair *whole) {
  const auto *hybrid = dynamic_cast<PairHybrid *>(whole);
  int index = 0;
  for (const PairDriver *driver : PairDriver::all_of(whole)) {
    if (driver->style().traits().charged) return false;
    if (hybrid != nullptr && HybridView::has_own_factors(*hybrid, index++)) return false;
  }
  return true;
}

std::vector<Point> points_on_first_rank(LAMMPS *lmp) {
  const Atom &atom = *lmp->atom;
  std::vector<Point> own(atom.nlocal);
  for (int i = 0; i < atom.nlocal; ++i) own[i] = {rows(atom.x)[i], atom.tag[i], atom.type[i]};
  if (lmp->comm->nprocs == 1) return own;

  std::vector<int> counts(lmp->comm->nprocs);
  std::vector<int> starts(counts.size());
  MPI_Gather(&lmp->atom->nlocal, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, lmp->world);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::vector<Point> all(starts.back() + counts.back());
  MPI_Datatype point{};
  MPI_Type_contiguous(sizeof(Point), MPI_BYTE, &point);
  MPI_Type_commit(&point);
  MPI_Gatherv(own.data(), atom.nlocal, point, all.data(), counts.data(), starts.data(), point, 0,
              lmp->world);
  MPI_Type_free(&point);
  return all;
}

}  // namespace

std::string LocalTrials::obstacle(LAMMPS *lmp) {
  if (lmp->atom->nbonds > 0 || lmp->force->bond != nullptr) return "with bonds";
  if (lmp->atom->tag_enable == 0) return "without atom IDs";
  if (excludes_pairs(lmp) || lmp->neighbor->includegroup != 0) return "with neigh_modify exclude";
  if (has_local_terms(lmp) && goes_by_types_alone(lmp->force->pair))
    return lmp->force->kspace == nullptr ? "" : "with kspace";
  return "with pair_style " + stock_name(lmp->force->pair_style);
}

// `module` is null on a rank that needs no engine.
void LocalTrials::begin(MPI_Comm ranks, Backend *module) {
  const PairParts styles(lmp);
  std::vector<TrialPart> parts;
  range_ = force->pair->cutforce;
  for (const PairParts::Part &style : styles.on_device) {
    const TypePairs pairs = HybridView::pairs_of(force->pair, style.pair, atom->ntypes);
    parts.push_back(
        {style.device->spec(), pairs.table([&](int i, int j) { return style.pair->cutsq[i][j]; })});
    if (is_metal(parts.back().spec)) range_ = 2 * force->pair->cutforce;
  }
  ranks_ = ranks;
  // The host back end gains nothing by it, but does as a GPU would if it has been asked for.
  const bool on_gpu = PairDriver::of(styles.on_device[0].pair)->device() == Device::cuda &&
                      (module == nullptr || module == &styles.module());
  looks_ahead_ = on_gpu || settings_of(lmp).device == Device::host;
  if (module == nullptr) return;
  guarded(lmp, [&] {
    if (!engine_) engine_ = module->make_trial_engine();
    engine_->set_parts(parts);
  });
}

void LocalTrials::forget_prices(const Box &box) {
  influence_ = {box, range_};
  priced_.clear();
  kept_.clear();
}

void LocalTrials::load() {
  begin(world, comm->me == 0 ? &PairParts(lmp).module() : nullptr);
  forget_prices(box_of(lmp));
  const std::vector<Point> points = points_on_first_rank(lmp);
  if (engine_) guarded(lmp, [&] { engine_->load(points, box_of(lmp), {}); });
}

void LocalTrials::begin_alone() {
  begin(MPI_COMM_SELF, &backend_for_own_atoms(lmp, PairParts(lmp).module(), /*for_steps=*/false));
}

void LocalTrials::load_alone(const std::vector<Point> &atoms, const Box &bounds,
                             const std::vector<double> &densities) {
  forget_prices(bounds);
  guarded(lmp, [&] { engine_->load(atoms, bounds, densities); });
}

std::vector<double> LocalTrials::new_densities() {
  return guarded(lmp, [&] {
    engine_->commit(std::exchange(kept_, {}));
    priced_.clear();
    return engine_->new_densities();
  });
}

Edit LocalTrials::retyping(int index, int type) const {
  if (index < 0) return {};
  return {rows(atom->x)[index], atom->tag[index], atom->type[index], type, 0};
}

void LocalTrials::complete(Trial *trials, std::size_t count) const {
  MPI_Allreduce(MPI_IN_PLACE, trials, static_cast<int>(count * sizeof(Trial)), MPI_BYTE, MPI_BOR,
                ranks_);
}

const TrialCost *LocalTrials::known_cost(const Trial &trial) const {
  for (const Trial &kept : kept_) {
    for (const Edit &a : trial.edits) {
      for (const Edit &b : kept.edits) {
        if (a && b && influence_.any(a.x - b.x)) return nullptr;
      }
    }
  }
  const auto same = [](const Edit &a, const Edit &b) {
    return a.id == b.id && a.before == b.before && a.after == b.after && !(a.x != b.x);
  };
  const auto found = std::find_if(priced_.begin(), priced_.end(), [&](const Trial &other) {
    return same(trial.edits[0], other.edits[0]) && same(trial.edits[1], other.edits[1]);
  });
  return found != priced_.end() ? &prices_[found - priced_.begin()] : nullptr;
}

void LocalTrials::price() {
  prices_.resize(priced_.size());
  if (engine_) {
    guarded(lmp, [&] {
      engine_->commit(kept_);
      prices_ = engine_->costs(priced_);
    });
  }
  kept_.clear();
  MPI_Bcast(prices_.data(), static_cast<int>(prices_.size() * sizeof(TrialCost)), MPI_BYTE, 0,
            ranks_);
}

double LocalTrials::energy_of(const TrialCost &cost) const {
  if (cost.inside_table != 0)
    error->all(FLERR, "Pair distance < table inner cutoff in a Monte Carlo attempt");
  return cost.energy;
}

// It looks twice as far ahead as the last launch has served.
double LocalTrials::cost(Trial &trial, const Foresee &foresee) {
  complete(&trial, 1);
  ++answered_;
  if (const TrialCost *known = known_cost(trial)) return energy_of(*known);
  priced_.assign(1, trial);
  if (looks_ahead_) foresee(std::clamp(2 * answered_, 4, 256), priced_);
  answered_ = 0;
  complete(priced_.data(), priced_.size());
  price();
  return energy_of(prices_[0]);
}

std::vector<double> LocalTrials::costs(const std::vector<Trial> &trials) {
  priced_ = trials;
  price();
  std::vector<double> energies;
  energies.reserve(prices_.size());
  for (const TrialCost &cost : prices_) energies.push_back(energy_of(cost));
  return energies;
}

}  // namespace gale
