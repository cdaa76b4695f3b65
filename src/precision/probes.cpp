#include "precision/probes.h"

#include "angle.h"
#include "atom.h"
#include "base/scoped.h"
#include "bond.h"
#include "comm.h"
#include "dihedral.h"
#include "force.h"
#include "improper.h"
#include "kspace.h"
#include "pair/driver.h"
#include "resident/arrays.h"
#include "resident/on_host.h"
#include "resident/topology.h"
#include "stock/hybrid_view.h"
#include "stock/reneighbor.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Their memory outlasts a probe.
constexpr DeviceArray<Vec3d> reference_forces("forces in double"), bends("forces at the cutoff");

int vectors_of_an_atom(const Atom &atom) { return atom.torque_flag != 0 ? 2 : 1; }

}  // namespace

// Other styles are left out: they may have a memory, or draw random numbers.
void HostProbe::evaluate(Arithmetic arithmetic) {
  arithmetic.trial = true;
  const Scoped<Arithmetic> trial(instance_of(lmp_).arithmetic, arithmetic);
  const Force &force = *lmp_->force;
  clear_host_forces(lmp_, 0);

  const PairParts parts(lmp_);
  std::vector<int> styles;
  for (const PairParts::Part &part : parts.on_device) {
    if (PairDriver::of(part.pair)->offloads()) styles.push_back(part.index);
  }
  if (!styles.empty() && force.pair->compute_flag != 0) {
    parts.hybrid != nullptr ? HybridView::compute_only(*parts.hybrid, styles, 0, 0)
                            : force.pair->compute(0, 0);
  }
  std::vector<bool> bonded;
  for (const std::string &why : why_bonded_on_host(lmp_)) bonded.push_back(why.empty());
  compute_bonded_on_host(lmp_, bonded, 0, 0);
  DeviceKSpace *kspace = device_kspace_of(force);
  if (kspace != nullptr && kspace->offloads()) force.kspace->compute(0, 0);
  if (force.newton != 0) lmp_->comm->reverse_comm();
}

void HostProbe::compare(CompareForces::Stage stage, bool with_edges) {
  const int vectors = vectors_of_an_atom(*lmp_->atom);
  reference_.resize(std::size_t{1} * vectors * lmp_->atom->nlocal);
  bend_.resize(with_edges ? reference_.size() : 0);
  act_on_host(
      host_view(lmp_), all_atoms,
      CompareForces{{}, stage, vectors, reference_.data(), with_edges ? bend_.data() : nullptr});
}

void ResidentProbe::evaluate(Arithmetic arithmetic) { residence_.forces().try_out(arithmetic); }

void ResidentProbe::compare(CompareForces::Stage stage, bool with_edges) {
  const int vectors = vectors_of_an_atom(*lmp_->atom);
  ResidentSystem &system = residence_.system();
  const std::size_t size = std::size_t{1} * vectors * system.engine_atoms();
  system.apply({&residence_, 2}, all_atoms,
               CompareForces{{},
                             stage,
                             vectors,
                             reference_forces.on(system, size),
                             with_edges ? bends.on(system, size) : nullptr});
}

void with_atoms_shifted(LAMMPS *lmp, Probe &probe, const std::function<Vec3d(int)> &shift,
                        const std::function<void()> &code) {
  const Atom &atom = *lmp->atom;
  const std::vector<Vec3d> kept(rows(atom.x), rows(atom.x) + atom.nlocal + atom.nghost);
  for (int i = 0; i < atom.nlocal; ++i) rows(atom.x)[i] += shift(i);
  lmp->comm->forward_comm();
  probe.follow_host_positions();
  const auto put_back = [&] {
    std::copy(kept.begin(), kept.end(), rows(atom.x));
    probe.follow_host_positions();
  };
  try {
    code();
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
}

}  // namespace gale
