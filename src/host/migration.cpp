#include "host/migration.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "atom.h"
#include "atom_vec.h"
#include "domain.h"
#include "host/data.h"
#include "host/reneighbor.h"
#include "irregular.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Atom i becomes the one that was at `source[i]`, with all that fixes keep for it.
void permute_atoms(Atom &atom, std::vector<int> source) {
  if (atom.nlocal == atom.nmax) atom.avec->grow(0);
  const int spare = atom.nlocal;
  for (int first = 0; first < atom.nlocal; ++first) {
    if (source[first] == first) continue;
    atom.avec->copy(first, spare, 0);
    for (int hole = first, from = -1; from != first; hole = from) {
      from = std::exchange(source[hole], hole);
      atom.avec->copy(from == first ? spare : from, hole, 0);
    }
  }
}

}  // namespace

// Every atom style sends the velocity along, so the home travels in its place.
std::vector<Home> migrate_atoms(LAMMPS *lmp, const std::vector<Home> &homes) {
  Atom &atom = *lmp->atom;
  for (int i = 0; i < atom.nlocal; ++i)
    rows(atom.v)[i] = {1.0 * homes[i].engine, 1.0 * homes[i].index, 0};
  drop_ghosts(lmp);
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(atom.nlocal);
  Irregular(lmp).migrate_atoms();
  if (lmp->domain->triclinic != 0) lmp->domain->lamda2x(atom.nlocal);

  std::vector<std::pair<Home, int>> arrived(atom.nlocal);
  for (int i = 0; i < atom.nlocal; ++i) {
    arrived[i] = {{static_cast<int>(atom.v[i][0]), static_cast<int>(atom.v[i][1])}, i};
  }
  // Most are in order already, which suits a merge sort.
  std::stable_sort(arrived.begin(), arrived.end(),
                   [](const auto &a, const auto &b) { return a.first < b.first; });
  std::vector<Home> sorted(atom.nlocal);
  std::vector<int> order(atom.nlocal);
  for (int i = 0; i < atom.nlocal; ++i) std::tie(sorted[i], order[i]) = arrived[i];
  drop_ghosts(lmp);  // and the map with them
  permute_atoms(atom, std::move(order));
  return sorted;
}

}  // namespace gale
