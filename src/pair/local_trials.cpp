#include "pair/local_trials.h"

#include <algorithm>
#include <cmath>

#include "atom.h"
#include "comm.h"
#include "force.h"
#include "group.h"
#include "neighbor.h"
#include "pair/driver.h"
#include "pair/eam_splines.h"
#include "pair/single_pairs.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"
#include "stock/names.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

std::optional<EamSpec> metal_of(LAMMPS *lmp) {
  PairDriver *driver = PairDriver::of(lmp->force->pair);
  if (driver == nullptr || !driver->on_engine() || !driver->style().traits().many_body) return {};
  const PotentialSpec spec = driver->spec().potential;
  const auto *metal = std::get_if<EamSpec>(&spec);
  return metal != nullptr ? std::optional(*metal) : std::nullopt;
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

// Widom and gcmc each exclude a group of their own, which is empty between their attempts.
bool excludes_groups(LAMMPS *lmp) {
  const Neighbor &neighbor = *lmp->neighbor;
  return std::any_of(neighbor.ex1_group, neighbor.ex1_group + neighbor.nex_group, [&](int group) {
    const char *name = lmp->group->names[group];
    return name == nullptr || !utils::strmatch(name, "^Fix[A-Za-z]*:.*_exclusion_group:");
  });
}

}  // namespace

std::string LocalTrials::obstacle(LAMMPS *lmp) {
  const Neighbor &neighbor = *lmp->neighbor;
  if (lmp->atom->nbonds > 0 || lmp->force->bond != nullptr) return "with bonds";
  if (neighbor.nex_type + neighbor.nex_mol > 0 || excludes_groups(lmp))
    return "with neigh_modify exclude";
  if (metal_of(lmp) || (is_sum_of_single_pairs(lmp) && goes_by_types_alone(lmp->force->pair)))
    return lmp->force->kspace == nullptr ? "" : "with kspace";
  return "with pair_style " + stock_name(lmp->force->pair_style);
}

bool LocalTrials::starts_from_evaluation(LAMMPS *lmp) { return metal_of(lmp).has_value(); }

LocalTrials::LocalTrials(LAMMPS *lmp)
    : Pointers(lmp),
      grid_(rows(atom->x), atom->nlocal, box_of(lmp), force->pair->cutforce),
      metal_(metal_of(lmp)),
      types_(atom->type, atom->type + atom->nlocal) {
  if (!metal_) return;
  densities_ = PairDriver::of(force->pair)->quantity(PairQuantity::density);
  densities_.resize(types_.size());
}

// An atom meets each of its own images twice, once from either side.
LocalTrials::Effect LocalTrials::on_pairs(const Change &change, const GrowingGrid &grid,
                                          int index) const {
  Pair &pair = *force->pair;
  const auto before = static_cast<int>(change.before);
  const auto after = static_cast<int>(change.after);
  double sum = 0;
  grid.around(change.x, index, [&](int j, double rsq) {
    const auto energy = [&](int own, int other) {
      double unused = 0;
      return own != 0 && other != 0 && rsq < pair.cutsq[own][other]
                 ? pair.single(0, 0, own, other, rsq, 1, 1, unused)
                 : 0;
    };
    sum += j == index ? (energy(after, after) - energy(before, before)) / 2
                      : energy(after, types_[j]) - energy(before, types_[j]);
  });
  return {sum, 0};
}

LocalTrials::Effect LocalTrials::on_metal(const Change &change, const GrowingGrid &grid,
                                          int index) {
  const EamSpec &metal = *metal_;
  const EamSpec::Tables &tables = *metal.tables;
  const auto before = static_cast<int>(change.before);
  const auto after = static_cast<int>(change.after);
  Effect effect{};
  grid.around(change.x, index, [&](int j, double rsq) {
    if (rsq >= tables.cutoff_sq) return;
    const double r = std::sqrt(rsq);
    const auto density = [&](int at, int from) {
      if (at == 0 || from == 0) return 0.0;
      const int spline = metal.pairs[pair_index(atom->ntypes, at, from)].density;
      return value_and_slope(tables.density[spline], tables.inverse_dr, r).first;
    };
    const auto energy = [&](int own, int other) {
      if (own == 0) return 0.0;
      const EamSpec::Pair &pair = metal.pairs[pair_index(atom->ntypes, own, other)];
      return pair.scale * value_and_slope(tables.pair[pair.pair], tables.inverse_dr, r).first / r;
    };
    if (j == index) {
      effect.energy += (energy(after, after) - energy(before, before)) / 2;
      effect.own_density += density(after, after) - density(before, before);
      return;
    }
    const int other = types_[j];
    if (other == 0) return;
    const double changed = densities_[j] + (density(other, after) - density(other, before));
    effect.energy += (energy(after, other) - energy(before, other)) +
                     (embedding(other, changed) - embedding(other, densities_[j]));
    effect.own_density += density(after, other) - density(before, other);
    set_density(j, changed);
  });
  return effect;
}

double LocalTrials::embedding(int type, double density) const {
  if (!metal_ || type == 0) return 0;
  const EamSpec &metal = *metal_;
  const EamSpec::Tables &tables = *metal.tables;
  const auto [value, slope] =
      value_and_slope(tables.embedding[metal.embedding[type]], tables.inverse_drho, density);
  return metal.pairs[pair_index(atom->ntypes, type, type)].scale *
         (value + slope * std::max(density - tables.rho_max, 0.0));
}

void LocalTrials::set_density(int index, double density) {
  old_densities_.emplace_back(index, std::exchange(densities_[index], density));
}

LocalTrials::Effect LocalTrials::effect_of(const Change &change, const GrowingGrid &grid,
                                           int index) {
  return metal_ ? on_metal(change, grid, index) : on_pairs(change, grid, index);
}

void LocalTrials::sum_over_ranks(void *numbers, std::size_t bytes) const {
  MPI_Allreduce(MPI_IN_PLACE, numbers, static_cast<int>(bytes / sizeof(double)), MPI_DOUBLE,
                MPI_SUM, world);
}

std::vector<double> LocalTrials::insertions(const std::vector<Vec3d> &places, int type,
                                            bool meets_own_images) {
  std::vector<Effect> effects;
  for (const Vec3d &place : places) {
    effects.push_back(effect_of({place, 0, 1.0 * type, 0}, grid_, -1));
    undo();
  }
  sum_over_ranks(effects.data(), effects.size() * sizeof(Effect));

  const Effect own = meets_own_images ? of_own_images(type) : Effect{};
  std::vector<double> energies;
  energies.reserve(effects.size());
  for (const Effect &effect : effects) {
    energies.push_back(effect.energy + own.energy +
                       embedding(type, effect.own_density + own.own_density));
  }
  return energies;
}

LocalTrials::Effect LocalTrials::of_own_images(int type) {
  const Box box = box_of(lmp);
  const Vec3d heights = box.heights();
  if (std::min({heights.x, heights.y, heights.z}) >= force->pair->cutforce) return {};
  return effect_of({box.lo, 0, 1.0 * type, 0}, {&box.lo, 1, box, force->pair->cutforce}, 0);
}

double LocalTrials::add(const Vec3d &place, int type) {
  Effect effect = effect_of({place, 0, 1.0 * type, 0}, grid_, -1);
  sum_over_ranks(&effect, sizeof effect);
  const Effect own = of_own_images(type);
  added_ = {place, 0, 1.0 * type, effect.own_density + own.own_density};
  return effect.energy + own.energy + embedding(type, added_->density);
}

// LAMMPS may have wrapped the atom since, or handed it to another rank.
double LocalTrials::remove(const Vec3d &place, int type) {
  const double same_place_sq = 1e-14 * force->pair->cutforce * force->pair->cutforce;
  int index = -1;
  grid_.around(place, -1, [&](int j, double rsq) {
    if (rsq <= same_place_sq && types_[j] == type) index = j;
  });
  return change(index, 0);
}

double LocalTrials::change(int index, int type) {
  Change change{};
  if (index >= 0) {
    change = {grid_[index], 1.0 * types_[index], 1.0 * type, metal_ ? densities_[index] : 0};
    old_types_.emplace_back(index, std::exchange(types_[index], type));
  }
  sum_over_ranks(&change, sizeof change);
  Effect effect = effect_of(change, grid_, index);
  sum_over_ranks(&effect, sizeof effect);
  const double density = change.density + effect.own_density;
  if (metal_ && index >= 0) set_density(index, density);
  return effect.energy + (embedding(static_cast<int>(change.after), density) -
                          embedding(static_cast<int>(change.before), change.density));
}

void LocalTrials::keep() {
  old_densities_.clear();
  old_types_.clear();
  const std::optional<Change> added = std::exchange(added_, std::nullopt);
  if (!added || additions_++ % comm->nprocs != comm->me) return;
  grid_.add(added->x);
  types_.push_back(static_cast<int>(added->after));
  if (metal_) densities_.push_back(added->density);
}

void LocalTrials::undo() {
  std::for_each(old_densities_.rbegin(), old_densities_.rend(),
                [&](const auto &old) { densities_[old.first] = old.second; });
  std::for_each(old_types_.rbegin(), old_types_.rend(),
                [&](const auto &old) { types_[old.first] = old.second; });
  added_.reset();
  keep();
}

}  // namespace gale
