#include "pair/tables/atom_sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "atom.h"
#include "interface/math.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr int sampled_atoms = 256;
constexpr int folded_cells = 32;  // along each axis

int folded_cell(const Vec3d &at, double size, const Vec3<int> &shift) {
  int cell = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto index = static_cast<int>(std::floor(clamp(at[axis] / size, -1e9, 1e9)));
    cell = cell * folded_cells + ((index + shift[axis]) & (folded_cells - 1));
  }
  return cell;
}

bool are_special(const Atom &atom, int i, int j) {
  if (atom.molecular != Atom::MOLECULAR) return false;
  return std::count(atom.special[i], atom.special[i] + atom.nspecial[i][2], atom.tag[j]) > 0;
}

}  // namespace

std::vector<SampledAtom> sample_atoms(LAMMPS *lmp, const Pair &pair, const TypePairs &pairs) {
  const Atom &atom = *lmp->atom;
  const std::vector<double> cutoffs_sq =
      pairs.table([&](int i, int j) { return pair.cutsq[i][j]; });
  const double reach = std::sqrt(*std::max_element(cutoffs_sq.begin(), cutoffs_sq.end()));
  if (!(reach > 0)) return {};

  std::vector<int> of_type(atom.ntypes + 1);
  for (int i = 0; i < atom.nlocal; ++i) ++of_type[atom.type[i]];
  const int share = std::max(1, sampled_atoms / atom.ntypes);
  std::vector<int> seen(atom.ntypes + 1);
  std::vector<SampledAtom> sample;
  for (int i = 0; i < atom.nlocal; ++i) {
    const int type = atom.type[i];
    if (seen[type]++ % ((of_type[type] + share - 1) / share) == 0) sample.push_back({i, {}});
  }

  // Each cell has a chain of the sampled atoms in it and around it.
  const Vec3d *x = rows(atom.x);
  std::vector<int> first(folded_cells * folded_cells * folded_cells, -1);
  std::vector<int> next;
  for (const SampledAtom &sampled : sample) {
    for (int k = 0; k < 27; ++k) {
      const int cell = folded_cell(x[sampled.atom], reach, {k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1});
      next.push_back(std::exchange(first[cell], static_cast<int>(next.size())));
    }
  }
  for (int j = 0; j < atom.nlocal; ++j) {
    for (int link = first[folded_cell(x[j], reach, {})]; link >= 0; link = next[link]) {
      auto &[i, partners] = sample[link / 27];
      const Vec3d d = x[i] - x[j];
      const double cutoff_sq = cutoffs_sq[pair_index(pairs.types, atom.type[i], atom.type[j])];
      // Rounding may put a pair on either side of its cutoff.
      if (i != j && dot(d, d) < cutoff_sq * (1 - 1e-12) && !are_special(atom, i, j))
        partners.push_back(j);
    }
  }
  return sample;
}

}  // namespace gale
