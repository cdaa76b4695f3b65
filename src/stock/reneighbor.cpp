#include "stock/reneighbor.h"

#include <algorithm>
#include <array>
#include <vector>

#include "atom.h"
#include "atom_vec.h"
#include "base/cores.h"
#include "base/scoped.h"
#include "comm.h"
#include "domain.h"
#include "error.h"
#include "neighbor.h"
#include "stock/atom_sort.h"
#include "stock/borders.h"
#include "stock/data.h"
#include "stock/exchange.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The atoms must be in box fractions if the box is triclinic.
void make_ghosts(LAMMPS *lmp, bool wanted = true) {
  wanted ? find_borders(lmp) : leave_borders_empty(lmp);
  if (lmp->domain->triclinic != 0) lmp->domain->lamda2x(lmp->atom->nlocal + lmp->atom->nghost);
}

// The run's set-up has given its warnings, as of a cutoff of zero, and stock would not repeat them.
void set_up_comm_again(LAMMPS *lmp) {
  const Scoped<int> silence(lmp->error->maxwarn, -1);
  const Scoped<int> uncounted(lmp->error->numwarn, 0);
  lmp->comm->setup();
}

void set_up_bins(LAMMPS *lmp) {
  if (lmp->neighbor->style != Neighbor::NSQ) lmp->neighbor->setup_bins();
}

// Domain::pbc, for the few atoms that are outside the box. Returns whether none is left there.
bool wrap_strays(LAMMPS *lmp) {
  Atom &atom = *lmp->atom;
  Domain &domain = *lmp->domain;
  const double *lo = domain.triclinic != 0 ? domain.boxlo_lamda : domain.boxlo;
  const double *hi = domain.triclinic != 0 ? domain.boxhi_lamda : domain.boxhi;
  const auto inside = [=, x = rows(atom.x)](int i) {
    return x[i].x >= lo[0] && x[i].x < hi[0] && x[i].y >= lo[1] && x[i].y < hi[1] &&
           x[i].z >= lo[2] && x[i].z < hi[2];
  };
  const int threads = threads_for_atoms(lmp);
  std::vector<std::vector<int>> strays(threads);
  in_pieces(threads, atom.nlocal, [&](int piece, int first, int end) {
    for (int i = first; i < end; ++i) {
      if (!inside(i)) strays[piece].push_back(i);
    }
  });

  bool all_inside = true;
  const Scoped<int> alone(atom.nlocal, 1);
  for (const std::vector<int> &some : strays) {
    for (const int i : some) {
      const Scoped<double **> x(atom.x, atom.x + i);
      const Scoped<double **> v(atom.v, atom.v + i);
      const Scoped<int *> mask(atom.mask, atom.mask + i);
      const Scoped<imageint *> image(atom.image, atom.image + i);
      domain.pbc();
      all_inside = all_inside && inside(i);
    }
  }
  return all_inside;
}

// Leaves the atoms in box fractions if the box is triclinic. Returns whether Comm::exchange may
// have any to send, drop or reorder.
bool wrap_atoms(LAMMPS *lmp) {
  Domain &domain = *lmp->domain;
  if (domain.triclinic != 0) domain.x2lamda(lmp->atom->nlocal);
  const bool shrinks = domain.nonperiodic == 2;
  bool settled = false;
  if (lmp->comm->nprocs == 1 && !shrinks && lmp->atom->firstgroupname == nullptr) {
    settled = wrap_strays(lmp);
  } else {
    domain.pbc();
  }
  domain.reset_box();
  lmp->update->setupflag != 0 ? lmp->comm->setup() : set_up_comm_again(lmp);
  return !settled;
}

void exchange(LAMMPS *lmp) { lmp->comm->exchange(); }

void settle_by(void (*hand_over)(LAMMPS *), LAMMPS *lmp, bool sort, bool with_ghosts) {
  const bool unsettled = wrap_atoms(lmp);
  set_up_bins(lmp);
  unsettled ? hand_over(lmp) : drop_ghosts(lmp);
  if (sort) sort_atoms(lmp);
  make_ghosts(lmp, with_ghosts);
}

}  // namespace

void exchange_atoms(LAMMPS *lmp) {
  wrap_atoms(lmp);
  exchange(lmp);
  make_ghosts(lmp);
}

void prepare_for_lists(LAMMPS *lmp, bool sort, bool with_ghosts) {
  settle_by(exchange, lmp, sort, with_ghosts);
}

void reneighbor_host(LAMMPS *lmp, bool sort) {
  prepare_for_lists(lmp, sort);
  lmp->neighbor->build(1);
}

void reneighbor_with_forces(LAMMPS *lmp) {
  settle_by(exchange_with_forces, lmp, /*sort=*/false, /*with_ghosts=*/true);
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
  set_up_comm_again(lmp);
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
