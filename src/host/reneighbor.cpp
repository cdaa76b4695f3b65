#include "host/reneighbor.h"

#include <algorithm>
#include <array>

#include "atom.h"
#include "atom_vec.h"
#include "base/scoped.h"
#include "comm.h"
#include "domain.h"
#include "host/data.h"
#include "host/exchange.h"
#include "neighbor.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The atoms must be in box fractions if the box is triclinic.
void make_ghosts(LAMMPS *lmp) {
  lmp->comm->borders();
  if (lmp->domain->triclinic != 0) lmp->domain->lamda2x(lmp->atom->nlocal + lmp->atom->nghost);
}

void set_up_bins(LAMMPS *lmp) {
  if (lmp->neighbor->style != Neighbor::NSQ) lmp->neighbor->setup_bins();
}

// Leaves the atoms in box fractions if the box is triclinic.
void wrap_atoms(LAMMPS *lmp) {
  Domain &domain = *lmp->domain;
  if (domain.triclinic != 0) domain.x2lamda(lmp->atom->nlocal);
  domain.pbc();
  domain.reset_box();
  lmp->comm->setup();
}

}  // namespace

void exchange_atoms(LAMMPS *lmp) {
  wrap_atoms(lmp);
  lmp->comm->exchange();
  make_ghosts(lmp);
}

void reneighbor_host(LAMMPS *lmp, bool sort, const std::function<void()> &before_lists) {
  wrap_atoms(lmp);
  set_up_bins(lmp);
  lmp->comm->exchange();
  if (sort) lmp->atom->sort();
  make_ghosts(lmp);
  if (before_lists) before_lists();
  lmp->neighbor->build(1);
}

void reneighbor_with_forces(LAMMPS *lmp) {
  wrap_atoms(lmp);
  set_up_bins(lmp);
  exchange_with_forces(lmp);
  make_ghosts(lmp);
  lmp->neighbor->build(1);
}

bool sort_is_due(LAMMPS *lmp) {
  return lmp->atom->sortfreq > 0 && lmp->update->ntimestep >= lmp->atom->nextsort;
}

void drop_ghosts(LAMMPS *lmp) {
  Atom &atom = *lmp->atom;
  if (atom.map_style != Atom::MAP_NONE) atom.map_clear();
  atom.nghost = 0;
  atom.avec->clear_bonus();
}

void rebuild_host_ghosts(LAMMPS *lmp, bool with_pair_lists) {
  drop_ghosts(lmp);
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(lmp->atom->nlocal);
  lmp->comm->setup();
  set_up_bins(lmp);
  make_ghosts(lmp);
  if (with_pair_lists) {
    lmp->neighbor->build(1);
  } else if (lmp->atom->molecular != Atom::ATOMIC) {
    lmp->neighbor->build_topology();
  }
}

void set_box(LAMMPS *lmp, const Box &box) {
  Domain &domain = *lmp->domain;
  for (int axis = 0; axis < 3; ++axis) {
    domain.boxlo[axis] = box.lo[axis];
    domain.boxhi[axis] = box.hi[axis];
  }
  if (box.triclinic) {
    domain.xy = box.edges.xy;
    domain.xz = box.edges.xz;
    domain.yz = box.edges.yz;
  }
  domain.set_global_box();
  domain.set_local_box();
}

void fit_box_to(LAMMPS *lmp, Vec3d lo, Vec3d hi) {
  std::array<double *, 2> corners{&lo.x, &hi.x};
  const Scoped<double **> positions(lmp->atom->x, corners.data());
  const Scoped<int> count(lmp->atom->nlocal, 2);
  lmp->domain->reset_box();
}

void clear_host_forces(LAMMPS *lmp, int first) {
  const Atom &atom = *lmp->atom;
  for (Vec3d *forces : {rows(atom.f), rows(atom.torque)}) {
    if (forces != nullptr) std::fill(forces + first, forces + atom.nlocal + atom.nghost, Vec3d{});
  }
}

}  // namespace gale
