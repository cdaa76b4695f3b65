#include "stock/exchange.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "atom.h"
#include "base/messages.h"
#include "comm.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

struct Burden {
  tagint id;  // 0 if atoms have none, so the place counts too
  Vec3d x, force, torque;

  bool operator<(const Burden &other) const {
    return std::tie(id, x.x, x.y, x.z) < std::tie(other.id, other.x.x, other.x.y, other.x.z);
  }
};

Burden burden_of(const Atom &atom, int i) {
  return {atom.tag[i], rows(atom.x)[i], rows(atom.f)[i],
          atom.torque != nullptr ? rows(atom.torque)[i] : Vec3d{}};
}

std::vector<Burden> sorted_burdens(const Atom &atom) {
  std::vector<Burden> all;
  all.reserve(atom.nlocal);
  for (int i = 0; i < atom.nlocal; ++i) all.push_back(burden_of(atom, i));
  std::sort(all.begin(), all.end());
  return all;
}

}  // namespace

// Few atoms leave, and this is rare, so every rank hears of them all.
void exchange_with_forces(LAMMPS *lmp) {
  if (lmp->comm->nprocs == 1) return lmp->comm->exchange();
  const Atom &atom = *lmp->atom;
  std::vector<Burden> known = sorted_burdens(atom);
  lmp->comm->exchange();
  const std::vector<Burden> now = sorted_burdens(atom);
  std::vector<Burden> gone;
  std::set_difference(known.begin(), known.end(), now.begin(), now.end(), std::back_inserter(gone));
  std::vector<Burden> moved;
  gather_on_all(lmp->world, gone.data(), counts_of_ranks(lmp->world, static_cast<int>(gone.size())),
                moved);
  known.insert(known.end(), moved.begin(), moved.end());
  std::sort(known.begin(), known.end());
  for (int i = 0; i < atom.nlocal; ++i) {
    const Burden &its = *std::lower_bound(known.begin(), known.end(), burden_of(atom, i));
    rows(atom.f)[i] = its.force;
    if (atom.torque != nullptr) rows(atom.torque)[i] = its.torque;
  }
}

}  // namespace gale
