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

void LocalTrials::load() {
  const PairParts styles(lmp);
  std::vector<TrialPart> parts;
  bool embeds = false;
  for (const PairParts::Part &style : styles.on_device) {
    const TypePairs pairs = HybridView::pairs_of(force->pair, style.pair, atom->ntypes);
    parts.push_back(
        {style.device->spec(), pairs.table([&](int i, int j) { return style.pair->cutsq[i][j]; })});
    embeds = embeds || is_metal(parts.back().spec);
  }
  const Box box = box_of(lmp);
  influence_ = {box, (embeds ? 2 : 1) * force->pair->cutforce};
  // The host back end gains nothing by it, but does as a GPU would if it has been asked for.
  looks_ahead_ = PairDriver::of(styles.on_device[0].pair)->device() == Device::cuda ||
                 settings_of(lmp).device == Device::host;
  priced_.clear();
  kept_.clear();
  uncommitted_.clear();

  const std::vector<Point> points = points_on_first_rank(lmp);
  if (comm->me != 0) return;
  guarded(lmp, [&] {
    if (!engine_) engine_ = styles.module().make_trial_engine();
    engine_->load(parts, points, box);
  });
}

Edit LocalTrials::retyping(int index, int type) const {
  if (index < 0) return {};
  return {rows(atom->x)[index], atom->tag[index], atom->type[index], type, 0};
}

void LocalTrials::complete(std::vector<Trial> &trials) const {
  if (comm->nprocs == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, trials.data(), static_cast<int>(trials.size() * sizeof(Trial)),
                MPI_BYTE, MPI_BOR, world);
}

bool LocalTrials::is_touched(const Trial &trial, const std::vector<Trial> &by) const {
  for (const Trial &other : by) {
    for (const Edit &a : trial.edits) {
      for (const Edit &b : other.edits) {
        if (a && b && influence_.any(a.x - b.x)) return true;
      }
    }
  }
  return false;
}

const TrialCost *LocalTrials::known_cost(const Trial &trial) const {
  static constexpr TrialCost nothing{};
  if (!trial.edits[0]) return &nothing;
  const auto same = [](const Edit &a, const Edit &b) {
    return !(a.x != b.x) && a.id == b.id && a.before == b.before && a.after == b.after;
  };
  const auto found = std::find_if(priced_.begin(), priced_.end(), [&](const Trial &other) {
    return same(trial.edits[0], other.edits[0]) && same(trial.edits[1], other.edits[1]);
  });
  if (found == priced_.end() || is_touched(trial, kept_)) return nullptr;
  return &prices_[found - priced_.begin()];
}

// It looks twice as far ahead as the last launch has served.
void LocalTrials::price(const std::vector<Trial> &trials, const Foresee &foresee) {
  const int attempts = std::clamp(2 * std::exchange(answered_, 0), 4, 256);
  priced_ = trials;
  if (foresee && looks_ahead_) {
    foresee(attempts, priced_);
    complete(priced_);
  }
  commit();
  kept_.clear();
  prices_.resize(priced_.size());
  if (engine_) prices_ = guarded(lmp, [&] { return engine_->costs(priced_); });
  MPI_Bcast(prices_.data(), static_cast<int>(prices_.size() * sizeof(TrialCost)), MPI_BYTE, 0,
            world);
}

std::vector<double> LocalTrials::costs(std::vector<Trial> &trials, const Foresee &foresee) {
  complete(trials);
  std::vector<TrialCost> found;
  for (const Trial &trial : trials) {
    const TrialCost *cost = known_cost(trial);
    if (cost == nullptr) break;
    found.push_back(*cost);
  }
  if (found.size() < trials.size()) {
    price(trials, foresee);
    found.assign(prices_.begin(), prices_.begin() + static_cast<std::ptrdiff_t>(trials.size()));
  }
  ++answered_;
  std::vector<double> energies;
  energies.reserve(found.size());
  for (const TrialCost &cost : found) {
    if (cost.inside_table != 0)
      error->all(FLERR, "Pair distance < table inner cutoff in a Monte Carlo attempt");
    energies.push_back(cost.energy);
  }
  return energies;
}

double LocalTrials::cost(Trial &trial, const Foresee &foresee) {
  std::vector<Trial> one{trial};
  const double energy = costs(one, foresee)[0];
  trial = one[0];
  return energy;
}

// Only trials that several ranks have made at once can touch each other.
void LocalTrials::keep(const Trial &trial) {
  if (comm->nprocs > 1 && is_touched(trial, uncommitted_)) commit();
  kept_.push_back(trial);
  uncommitted_.push_back(trial);
}

void LocalTrials::commit() {
  if (engine_) guarded(lmp, [&] { engine_->commit(uncommitted_); });
  uncommitted_.clear();
}

}  // namespace gale
