#include "pair/tables/pair_probe.h"

#include <array>

#include "atom.h"
#include "base/scoped.h"
#include "force.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {

PairProbe::PairProbe(LAMMPS *lmp, Pair &pair, const StockCompute &compute)
    : Pointers(lmp), pair_(pair), compute_(compute), row_(lmp) {
  const auto keep = [this](auto &value) {
    undo_.emplace_back([&value, before = value] { value = before; });
  };
  for (int *flag :
       {&pair.evflag, &pair.eflag_either, &pair.eflag_global, &pair.eflag_atom, &pair.vflag_either,
        &pair.vflag_global, &pair.vflag_atom, &pair.cvflag_atom, &pair.ncoultablebits}) {
    keep(*flag);
  }
  keep(pair.list);
  keep(pair.eng_vdwl);
  keep(pair.eng_coul);
  for (double &component : pair.virial) keep(component);
  for (int k = 0; k < pair.nextra; ++k) keep(pair.pvector[k]);
  row_.copymode = 1;  // it owns no arrays
  pair.list = &row_;
  pair.ncoultablebits = 0;
}

PairProbe::~PairProbe() {
  for (const auto &undo : undo_) undo();
}

PairProbe::Result PairProbe::evaluate(int center, int *partners, int count) {
  if (static_cast<int>(counts_.size()) <= center) {
    counts_.resize(center + 1);
    firsts_.resize(center + 1);
  }
  counts_[center] = count;
  firsts_[center] = partners;
  row_.inum = 1;
  const Scoped<int *> rows_of(row_.ilist, &center);
  row_.numneigh = counts_.data();
  row_.firstneigh = firsts_.data();
  compute_(ENERGY_GLOBAL, 0);
  return {rows(atom->f)[center], pair_.eng_vdwl, pair_.eng_coul};
}

PairProbe::Result PairProbe::apart(const Couple &couple, double r) {
  std::array<double, 6> x{r};
  std::array<double, 6> f{};
  std::array x_rows{x.data(), x.data() + 3};
  std::array f_rows{f.data(), f.data() + 3};
  std::array types{couple.first_type, couple.second_type};
  std::array charges{couple.charge, couple.charge};
  const Scoped<double **> positions(atom->x, x_rows.data());
  const Scoped<double **> forces(atom->f, f_rows.data());
  const Scoped<int *> typed(atom->type, types.data());
  const Scoped<double *> charged(atom->q, charges.data());
  const Scoped<int> owned(atom->nlocal, 2);
  const Scoped<int> ghosts(atom->nghost, 0);
  const Scoped<double> for_lj(force->special_lj[1], couple.for_lj);
  const Scoped<double> for_coulomb(force->special_coul[1], couple.for_coulomb);
  int partner = couple.for_lj == 1 && couple.for_coulomb == 1 ? 1 : 1 | 1 << SBBITS;
  return evaluate(0, &partner, 1);
}

PairProbe::Result PairProbe::among(int center, std::vector<int> partners) {
  Vec3d *f = rows(atom->f);
  const Scoped<Vec3d> own(f[center], Vec3d{});
  std::vector<Vec3d> kept;
  kept.reserve(partners.size());
  for (const int partner : partners) kept.push_back(f[partner]);
  const Result result = evaluate(center, partners.data(), static_cast<int>(partners.size()));
  for (std::size_t k = 0; k < partners.size(); ++k) f[partners[k]] = kept[k];
  return result;
}

}  // namespace gale
