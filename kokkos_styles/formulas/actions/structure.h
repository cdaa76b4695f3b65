// What an atom's neighbors tell of its place in a crystal or a cluster.
#pragma once

#include "formulas/neighborhood.h"
#include "interface/math.h"

namespace gale {

// Kelchner, Plimpton and Hamilton, Phys. Rev. B 58, 11085 (1998).
struct Centrosymmetry : NeighborAction {
  static constexpr const char *label = "gale::centrosymmetry";
  int neighbors;

  template <class Around>
  GALE_INLINE void operator()(const AtomView &atoms, int i, const Around &around,
                              double * /*share*/) const {
    const Shell<Around> shell(around, neighbors);
    if (shell.count() == 0) return;
    const Vec3d twice = atoms.x[i] * 2;
    Least<double, most_nearest / 2> opposite(neighbors / 2);
    for (int a = 1; a < neighbors; ++a) {
      for (int b = 0; b < a; ++b) opposite.offer(distance_sq(shell[a] + shell[b], twice));
    }
    double sum = 0;
    for (int k = 0; k < neighbors / 2; ++k) sum += opposite[k];
    result(atoms, i, 0) = sum;
  }
};

// Faken and Jonsson, Comput. Mater. Sci. 2, 279 (1994). It is applied to all atoms, and its sum
// counts those with so many neighbors that LAMMPS warns of them.
struct CommonNeighbors : NeighborAction {
  static constexpr const char *label = "gale::common_neighbors";
  static constexpr int sums = 1;
  enum Pattern : std::uint8_t { fcc = 1, hcp, bcc, icosahedral, other };
  int group_bit;

  template <class Around>
  GALE_INLINE void operator()(const AtomView &atoms, int i, const Around &around,
                              double *share) const {
    Vec3d x[of_bcc];
    int count = 0;
    around([&](const Nearby &neighbor) {
      if (count < of_bcc) x[count] = neighbor.x;
      ++count;
    });
    share[0] = count > crowd ? 1 : 0;
    if ((atoms.mask[i] & group_bit) == 0) return;
    result(atoms, i, 0) = count == close_packed || count == of_bcc ? pattern_of(x, count) : other;
  }

 private:
  static constexpr int close_packed = 12, of_bcc = 14, crowd = 16;

  GALE_INLINE Pattern pattern_of(const Vec3d *x, int count) const {
    unsigned bonded[of_bcc] = {};  // for each neighbor, a bit for each of the others
    for (int a = 1; a < count; ++a) {
      for (int b = 0; b < a; ++b) {
        if (!(distance_sq(x[a], x[b]) < reach_sq)) continue;
        bonded[a] |= 1U << b;
        bonded[b] |= 1U << a;
      }
    }
    int apart = 0;
    int chained = 0;
    int squares = 0;
    int pentagons = 0;
    int hexagons = 0;
    for (int a = 0; a < count; ++a) {
      const int kind = signature(bonded, count, bonded[a]);
      apart += kind == 0x4211 ? 1 : 0;
      chained += kind == 0x4220 ? 1 : 0;
      squares += kind == 0x4422 ? 1 : 0;
      pentagons += kind == 0x5522 ? 1 : 0;
      hexagons += kind == 0x6622 ? 1 : 0;
    }
    if (count == of_bcc) return squares == 6 && hexagons == 8 ? bcc : other;
    if (apart == 6 && chained == 6) return hcp;
    return apart == count ? fcc : pentagons == count ? icosahedral : other;
  }

  // Four hexadecimal digits: the common neighbors, the bonds among them, and the most and the
  // fewest that any of them has.
  static GALE_INLINE int signature(const unsigned *bonded, int count, unsigned common) {
    int ends = 0;
    int most = 0;
    int fewest = of_bcc;
    for (int b = 0; b < count; ++b) {
      if ((common >> b & 1) == 0) continue;
      const int bonds = bits_in(bonded[b] & common);
      ends += bonds;
      most = larger(most, bonds);
      fewest = smaller(fewest, bonds);
    }
    return bits_in(common) << 12 | smaller(ends / 2, 15) << 8 | most << 4 | fewest;
  }
};

struct Coordination : NeighborAction {
  static constexpr const char *label = "gale::coordination";
  const int *type_ranges;  // for each column, the first and the last
  int counted_bit;

  template <class Around>
  GALE_INLINE void operator()(const AtomView &atoms, int i, const Around &around,
                              double * /*share*/) const {
    for (int column = 0; column < columns; ++column) {
      const int *range = type_ranges + std::int64_t{2} * column;
      int count = 0;
      around([&](const Nearby &other) {
        const int type = atoms.type[other.atom];
        if (type >= range[0] && type <= range[1] && (atoms.mask[other.atom] & counted_bit) != 0)
          ++count;
      });
      result(atoms, i, column) = count;
    }
  }
};

// Gives each selected atom the least ID among those that it is joined to, directly or not. The
// images are those of the present positions, as after LAMMPS's compute cluster/atom.
struct JoinClusters : NeighborAction {
  static constexpr const char *label = "gale::join_clusters";
};

}  // namespace gale
