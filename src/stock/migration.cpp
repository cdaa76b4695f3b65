#include "stock/migration.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "atom.h"
#include "domain.h"
#include "irregular.h"
#include "stock/atom_sort.h"
#include "stock/data.h"
#include "stock/reneighbor.h"

using namespace LAMMPS_NS;

namespace gale {

// Every atom style sends the velocity along, so the home travels in its place.
std::vector<Home> migrate_atoms(LAMMPS *lmp, const std::vector<Home> &homes) {
  Atom &atom = *lmp->atom;
  for (int i = 0; i < atom.nlocal; ++i)
    rows(atom.v)[i] = {1.0 * homes[i].engine, 1.0 * homes[i].index, 0};
  drop_ghosts(lmp);
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(atom.nlocal);
  Irregular(lmp).migrate_atoms();
  if (lmp->domain->triclinic != 0) lmp->domain->lamda2x(atom.nlocal);

  // Those that have kept their places are in order already.
  std::vector<std::pair<Home, int>> arrived;
  std::vector<std::pair<Home, int>> moved;
  arrived.reserve(atom.nlocal);
  for (int i = 0; i < atom.nlocal; ++i) {
    const Home home{static_cast<int>(atom.v[i][0]), static_cast<int>(atom.v[i][1])};
    const bool stayed =
        i < static_cast<int>(homes.size()) && !(home < homes[i]) && !(homes[i] < home);
    (stayed ? arrived : moved).emplace_back(home, i);
  }
  std::sort(moved.begin(), moved.end());
  const auto first_moved = arrived.insert(arrived.end(), moved.begin(), moved.end());
  std::inplace_merge(arrived.begin(), first_moved, arrived.end());
  std::vector<Home> sorted(atom.nlocal);
  std::vector<int> order(atom.nlocal);
  for (int i = 0; i < atom.nlocal; ++i) std::tie(sorted[i], order[i]) = arrived[i];
  drop_ghosts(lmp);  // and the map with them
  permute_atoms(lmp, order.data());
  return sorted;
}

}  // namespace gale
