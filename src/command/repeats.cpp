// These runs leave the user's fixes out, since their state, streams and files could not be put
// back. Without its constraints a system may blow up, so all the steps together span no more than
// one of the user's.

#include "command/repeats.h"

#include <cstring>

#include "atom.h"
#include "base/backends.h"
#include "base/scoped.h"
#include "comm.h"
#include "force.h"
#include "modify.h"
#include "plan/obstacles.h"
#include "precision/probes.h"
#include "resident/operations.h"
#include "resident/residence.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

double mass_at(const Atom &atom, int i) {
  return atom.rmass != nullptr ? atom.rmass[i] : atom.mass[atom.type[i]];
}

// In it no atom is pushed by more than a thousandth of the cutoff, and none in a clash is lost.
double safe_span(LAMMPS *lmp) {
  const Atom &atom = *lmp->atom;
  HostProbe(lmp).evaluate({});
  double most = 0;
  for (int i = 0; i < atom.nlocal; ++i) {
    const Vec3d f = rows(atom.f)[i];
    most = std::max(most, smaller(std::sqrt(dot(f, f)) / mass_at(atom, i), HUGE_VAL));
  }
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_DOUBLE, MPI_MAX, lmp->world);
  const double reach = 1e-3 * lmp->force->pair->cutforce;
  return smaller(std::sqrt(2 * reach / (most * lmp->force->ftm2v)), lmp->update->dt);
}

void run_resident(LAMMPS *lmp, int steps, double dt) {
  const Scoped<int> no_fixes(lmp->modify->nfix, 0);
  const Scoped<int> no_computes(lmp->modify->ncompute, 0);
  Residence residence(lmp);
  for (int step = 1; step <= steps; ++step) {
    residence.forces().compute(0, 0);
    residence.system().push(advance(Operation::kick, all_atoms, true, dt * lmp->force->ftm2v));
    residence.system().push(advance(Operation::drift, all_atoms, true, dt));
    if (step % 5 == 0 && !residence.rebuilds().rebuild_on_device()) break;
  }
  residence.coherence().come_home(/*with_ghosts=*/false);
}

// No atom changes its rank. The list is rebuilt at each step, since `ago` stays zero.
void run_offloaded(LAMMPS *lmp, int steps, double dt) {
  const Atom &atom = *lmp->atom;
  HostProbe probe(lmp);
  for (int step = 0; step < steps; ++step) {
    probe.evaluate(instance_of(lmp).arithmetic);
    for (int i = 0; i < atom.nlocal; ++i) {
      rows(atom.v)[i] += rows(atom.f)[i] * (dt * lmp->force->ftm2v / mass_at(atom, i));
      rows(atom.x)[i] += rows(atom.v)[i] * dt;
    }
    lmp->comm->forward_comm();
  }
}

std::vector<Vec3d> motion_of(const Atom &atom) {
  std::vector<Vec3d> all;
  for (double **array : {atom.x, atom.v, atom.f, atom.torque}) {
    if (array != nullptr) all.insert(all.end(), rows(array), rows(array) + atom.nlocal);
  }
  return all;
}

}  // namespace

int count_differing_runs(LAMMPS *lmp, int steps, int repeats, const std::function<void()> &start) {
  start();
  const double dt = safe_span(lmp) / steps;
  std::vector<Vec3d> first;
  int differing = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    start();
    // No step has given the variables of hybrid/scaled their values.
    if (obstacles_in_system(lmp).empty() && HybridView::scale_variables(lmp->force->pair).empty()) {
      guarded(lmp, [&] { run_resident(lmp, steps, dt); });
    } else {
      run_offloaded(lmp, steps, dt);
    }
    const std::vector<Vec3d> end = motion_of(*lmp->atom);
    if (repeat == 0) first = end;
    const bool differs =
        end.size() != first.size() ||
        (!end.empty() && std::memcmp(first.data(), end.data(), end.size() * sizeof(Vec3d)) != 0);
    if (on_any_rank(lmp->world, differs)) ++differing;
  }
  return differing;
}

}  // namespace gale
