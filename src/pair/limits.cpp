#include "pair/limits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "atom.h"
#include "base/instance.h"
#include "comm.h"
#include "domain.h"
#include "error.h"
#include "group.h"
#include "neighbor.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// With several counters for each type, an atom need not wait for the one before it.
std::vector<double> count_types(const Atom &atom) {
  constexpr unsigned ways = 4;
  std::vector<std::array<int, ways>> counters(atom.ntypes + 1);
  const unsigned owned = atom.nlocal;
  for (unsigned k = 0; k < owned; ++k) ++counters[atom.type[k]][k % ways];
  std::vector<double> counts;
  counts.reserve(counters.size());
  for (const auto &some : counters) counts.push_back(std::accumulate(some.begin(), some.end(), 0));
  return counts;
}

}  // namespace

void SizeLimits::begin(Device device) {
  armed_ = settings_of(lmp).device != Device::stock || device != Device::stock;
  if (!armed_) return;
  on_engine_ = device != Device::stock;
  counts_neighbors_ =
      neighbor->nex_type + neighbor->nex_group + neighbor->nex_mol + neighbor->includegroup == 0;
  box_ = box_of(lmp);
  std::array<double, 6> ends{};
  if (box_.periodic != Vec3<bool>{true, true, true}) group->bounds(0, ends.data());
  extent_ = {ends[1] - ends[0], ends[3] - ends[2], ends[5] - ends[4]};

  std::vector<double> mine = count_types(*atom);
  atoms_.resize(mine.size());
  MPI_Allreduce(mine.data(), atoms_.data(), atom->ntypes + 1, MPI_DOUBLE, MPI_SUM, world);
  neighbors_.assign(atom->ntypes + 1, 0);
  last_pair_ = {0, 0};
  longest_ = last_reach_ = 0;
}

double SizeLimits::admit(int i, int j, double cutoff) {
  // fix adapt goes over the pairs again, and must not count them twice.
  const std::pair pair{i, j};
  armed_ = armed_ && pair > std::exchange(last_pair_, pair) && atom->natoms > 0;
  if (!armed_ || !(cutoff > 0)) return cutoff;

  const double reach = cutoff + neighbor->skin;
  if (reach > longest_) check_ghosts(longest_ = reach);
  if (counts_neighbors_) {
    if (reach != last_reach_) last_share_ = share_within(last_reach_ = reach);
    neighbors_[i] += atoms_[j] * last_share_;
    if (j != i) neighbors_[j] += atoms_[i] * last_share_;
    check_neighbors(i, reach);
    check_neighbors(j, reach);
  }
  return cutoff;
}

void SizeLimits::check_ghosts(double reach) const {
  const Vec3d heights = box_.heights();
  const double ghost_reach = std::max(reach, comm->cutghostuser);
  auto with_ghosts = static_cast<double>(atom->natoms);
  for (int axis = 0; axis < 3; ++axis) {
    const double own = 1.0 / comm->procgrid[axis];
    const double boxes = box_.periodic[axis] ? own + 2 * ghost_reach / heights[axis] : 0;
    with_ghosts *= std::max(own, std::floor(boxes));
    if (on_engine_ && box_.periodic[axis] && reach > max_images * heights[axis]) {
      error->all(FLERR,
                 "The cutoff and skin, {:g}, span {:.0f} periodic images of the box along {}, and "
                 "GALE's limit is {}. Check the units of the box and the cutoff",
                 reach, std::ceil(reach / heights[axis]), "xyz"[axis], max_images);
    }
  }
  // LAMMPS's own lists hold no more, so this spares the stock code a hopeless start as well.
  if (with_ghosts > max_atoms_with_ghosts) {
    error->all(FLERR,
               "With ghosts out to {:g}, one rank would hold {:.2g} atoms, and GALE's limit is {}. "
               "Check the units of the box and the cutoff, or use more ranks",
               ghost_reach, with_ghosts, max_atoms_with_ghosts);
  }
}

void SizeLimits::check_neighbors(int type, double reach) const {
  // Where the stock code runs, it too must be sure to fail: its lists hold half of the neighbors.
  const double limit = std::max(1.0 * max_neighbors, on_engine_ ? 0 : 2.0 * neighbor->oneatom);
  constexpr double margin = 1.02;  // a lattice has a few less in a sphere than its density gives
  if (atoms_[type] == 0 || neighbors_[type] <= margin * limit) return;
  error->all(FLERR,
             "With a cutoff and skin of {:g}, an atom of type {} would have {:.0f} neighbors or "
             "more, and GALE's limit is {}. Check the cutoff, its units and the density",
             reach, type, neighbors_[type], max_neighbors);
}

// The images of an average atom that lie within reach of the most crowded one. Along each open axis
// the atoms are either all within reach, or spread evenly, with a margin for those at the surface.
double SizeLimits::share_within(double reach) const {
  constexpr std::array<double, 4> unit_ball{1, 2, M_PI, 4 * M_PI / 3};
  const Vec3d lengths = box_.hi - box_.lo;
  double most = 0;
  for (unsigned spanned = 0; spanned < 8; ++spanned) {
    double rest_sq = reach * reach;
    double volume = 1;
    int dimensions = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!box_.periodic[axis] && (spanned >> axis & 1U) != 0) {
        rest_sq -= extent_[axis] * extent_[axis];
      } else {
        volume *= box_.periodic[axis] ? lengths[axis] : extent_[axis] + 2 * reach;
        ++dimensions;
      }
    }
    if (rest_sq <= 0) continue;
    most = std::max(most, unit_ball[dimensions] * std::pow(rest_sq, dimensions / 2.0) / volume);
  }
  return most;
}

}  // namespace gale
