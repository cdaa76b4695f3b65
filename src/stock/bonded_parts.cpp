#include "stock/bonded_parts.h"

#include <array>
#include <cmath>

#include "angle_hybrid.h"
#include "atom.h"
#include "base/scoped.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "force.h"
#include "improper_hybrid.h"
#include "neighbor.h"
#ifdef GALE_HAS_EXTRA_MOLECULE
#include "angle_cosine_delta.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

auto *as_hybrid(Bond *style) { return dynamic_cast<BondHybrid *>(style); }
auto *as_hybrid(Angle *style) { return dynamic_cast<AngleHybrid *>(style); }
auto *as_hybrid(Dihedral *style) { return dynamic_cast<DihedralHybrid *>(style); }
auto *as_hybrid(Improper *style) { return dynamic_cast<ImproperHybrid *>(style); }

}  // namespace

template <class Style>
BondedParts<Style>::BondedParts(Style &whole) : whole(whole), styles{&whole} {
  const auto *hybrid = as_hybrid(&whole);
  if (hybrid == nullptr) return;
  styles.assign(hybrid->styles, hybrid->styles + hybrid->nstyles);
  keywords.assign(hybrid->keywords, hybrid->keywords + hybrid->nstyles);
  map = hybrid->map;
}

template <class Style>
void BondedParts<Style>::begin_tally(int eflag, int vflag) const {
  whole.ev_init(eflag, vflag);
}

template struct BondedParts<Bond>;
template struct BondedParts<Angle>;
template struct BondedParts<Dihedral>;
template struct BondedParts<Improper>;

#ifdef GALE_HAS_EXTRA_MOLECULE
// The stock class evaluates one angle. With k = 1 and a right angle at rest, the energy is
// 1 - sin theta, and the torque is cos theta.
bool cosine_delta_is_flawed(LAMMPS *lmp) {
  constexpr double cosine = 0.6;
  double x[3][3] = {{1, 0, 0}, {0, 0, 0}, {cosine, 0.8, 0}};
  double f[3][3] = {};
  std::array<double *, 3> x_rows{x[0], x[1], x[2]};
  std::array<double *, 3> f_rows{f[0], f[1], f[2]};
  std::array<int, 4> atoms_and_type{0, 1, 2, 0};
  int *list = atoms_and_type.data();
  double k = 1;
  double rest = M_PI / 2;

  AngleCosineDelta probe(lmp);
  probe.k = &k;
  probe.theta0 = &rest;
  const Scoped<double **> positions(lmp->atom->x, x_rows.data());
  const Scoped<double **> forces(lmp->atom->f, f_rows.data());
  const Scoped<int> atoms(lmp->atom->nlocal, 3);
  const Scoped<int **> angles(lmp->neighbor->anglelist, &list);
  const Scoped<int> count(lmp->neighbor->nanglelist, 1);
  probe.compute(0, 0);
  return std::abs(std::abs(f[0][1]) - cosine) > 1e-9;
}
#endif

}  // namespace gale
