#include "pair/offload.h"

#include <numeric>

#include "atom.h"
#include "base/scoped.h"
#include "comm.h"
#include "neighbor.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {

void GhostMessenger::send(double *rows, int row_width) {
  const Scoped<double *> underway(travelling, rows);
  width = row_width;
  lmp->comm->forward_comm(pair);
}

void GhostMessenger::collect(double *rows, int row_width) {
  const Scoped<double *> underway(travelling, rows);
  width = row_width;
  lmp->comm->reverse_comm(pair);
}

Offload::Offload(LAMMPS *lmp, Backend &module, GhostMessenger &messenger)
    : lmp_(lmp),
      module_(module),
      messenger_(messenger),
      engine_(module.make_engine()),
      gathered_(lmp->world) {}

Atoms Offload::host_atoms(const PairTraits &traits) {
  Atoms atoms = atoms_of(lmp_, /*with_ghosts=*/!traits.all_pairs);
  if (traits.all_pairs && lmp_->comm->nprocs > 1) return gathered_.gather(atoms);
  if (!traits.charged) atoms.charge = nullptr;
  if ((traits.reads & column::v) != 0) atoms.v = rows(lmp_->atom->v);
  if ((traits.reads & column::dipole) != 0) atoms.dipole = dipoles_of(*lmp_->atom);
  if (traits.oriented) {
    collect_orientations(lmp_, atoms.total, orientations_);
    atoms.orientation = orientations_.data();
  }
  return atoms;
}

void Offload::build_list(const PairTraits &traits, Atoms atoms, const ListRules &rules) {
  GhostSource ghosts;
  if (traits.many_body && lmp_->comm->nprocs > 1) {
    ghosts.exchange = [this, all = traits.all_pairs](double *rows, int width) {
      all ? gathered_.complete(rows) : messenger_.send(rows, width);
    };
    ghosts.collect = [this](double *rows, int width) { messenger_.collect(rows, width); };
  } else if (traits.many_body && !traits.all_pairs) {
    std::vector<double> index(atoms.total);
    std::iota(index.begin(), index.end(), 0.0);
    messenger_.send(index.data());
    ghosts.owners.assign(index.begin() + atoms.owned, index.end());
  }

  const Specials specials = specials_of(lmp_);
  if (specials.partners.empty() && !traits.reads_ids) atoms.tag = nullptr;
  if (rules.exclusions.empty() && rules.include_bit == 0) atoms.mask = atoms.molecule = nullptr;
  engine_->build_list(atoms, specials, box_of(lmp_), rules, std::move(ghosts));
}

void Offload::start(const PairTraits &traits, const std::function<ListRules()> &rules,
                    const Request &request) {
  const Neighbor &neighbor = *lmp_->neighbor;
  const Atoms atoms = host_atoms(traits);
  // The counters alone miss a rebuild at set-up, where LAMMPS resets them.
  const std::tuple now{neighbor.ncalls, neighbor.lastcall, atoms.owned, atoms.total};
  const bool lists = neighbor.ago == 0 || listed_ != now;
  if (lists) {
    listed_.reset();
    build_list(traits, atoms, rules());
    listed_ = now;
  }
  results_.reset();
  engine_->set_box(box_of(lmp_));
  engine_->start(atoms, request, lists);
}

const Results &Offload::finish() {
  if (!results_) results_ = engine_->finish();
  return *results_;
}

}  // namespace gale
