// The loop that takes a pass over all pairs.
#pragma once

#include "potentials/sweep.h"

namespace gale::detail {

// A warp takes `rows` atoms, and walks over all the sites in tiles of 32 times `columns`. In float,
// a thread whose pairs are all far apart, as nearly all are, takes a path with no branch.
template <class P, bool tally, int rows, int columns>
struct TileSweep : SweepBase<P, tally> {
  using Real = typename P::Real;
  using Sum = typename SweepBase<P, tally>::Sum;

  struct Partial {
    Sum of[rows];

    template <class Pick>
    GALE_INLINE void add(const Partial &other, const Pick &pick) {
      GALE_UNROLL
      for (int r = 0; r < rows; ++r) of[r].add(other.of[r], pick);
    }
  };

  EveryNeighbor<rows, columns> neighbors;
  Span<const CoarseSite> coarse;
  int owned, total, items;

  TileSweep(const P &pass, const Workspace &work, const EveryNeighbor<rows, columns> &neighbors)
      : SweepBase<P, tally>(pass, work),
        neighbors(neighbors),
        coarse(work.sites.coarse()),
        owned(work.atoms.owned),
        total(work.atoms.total),
        items((owned + rows - 1) / rows) {}

  static int lane_bits() { return 5; }

  GALE_INLINE int atom_of(int item, int r) const { return smaller(item * rows + r, owned - 1); }

  using Center = decltype(std::declval<P>().center(0, 0));

  // Any pairs, in full precision. One row leaves the registers to load all columns ahead.
  GALE_INLINE void meet(int item, const Center *centers, int first, const Window &window,
                        Partial &sums) const {
    constexpr int ahead = rows == 1 ? columns : 1;
    GALE_NO_UNROLL
    for (int from = first; from < smaller(first + columns * warp_size, total);
         from += ahead * warp_size) {
      Site<Real> others[ahead];
      decltype(this->pass.load(0)) data[ahead];
      GALE_UNROLL
      for (int c = 0; c < ahead; ++c) {
        others[c] = this->sites[smaller(from + c * warp_size, total - 1)];
        data[c] = this->pass.load(smaller(from + c * warp_size, total - 1));
      }
      GALE_UNROLL
      for (int k = 0; k < ahead * rows; ++k) {
        const int c = k / rows;
        const int r = k % rows;
        const int atom = atom_of(item, r);
        const int j = from + c * warp_size;
        const Vec3<Real> d = this->sites[atom].minus(others[c], this->quantum);
        if (j == atom || j >= total) continue;
        const int level = P::reads_levels && window.meets(j, j) ? neighbors.level(atom, j) : 0;
        this->pass.pair(centers[r], Neighbor<Real>{0, others[c].type, level, d, dot(d, d)}, data[c],
                        sums.of[r]);
      }
    }
  }

  // Does nothing, and returns false, unless all the pairs are far apart.
  GALE_INLINE bool meet_far(const Center *centers, const Vec3<float> *places, std::int64_t first,
                            Partial &sums) const {
    Neighbor<float> far[columns][rows];
    decltype(this->pass.load(0)) data[columns];
    float nearest = HUGE_VALF;
    GALE_UNROLL
    for (int c = 0; c < columns; ++c) {
      const CoarseSite other = coarse[first + c * warp_size];
      data[c] = this->pass.load(first + c * warp_size);
      GALE_UNROLL
      for (int r = 0; r < rows; ++r) {
        const Vec3<float> d = places[r] - other.x;
        far[c][r] = {0, other.type, 0, d, dot(d, d), true};
        nearest = fminf(nearest, far[c][r].rsq);
      }
    }
    if (!(nearest > this->pass.far_sq)) return false;
    GALE_UNROLL
    for (int k = 0; k < columns * rows; ++k) {
      this->pass.pair(centers[k % rows], far[k / rows][k % rows], data[k / rows],
                      sums.of[k % rows]);
    }
    return true;
  }

  GALE_INLINE Partial gather(int item, int lane) const {
    constexpr bool mixed = std::is_same_v<Real, float>;
    Center centers[rows];
    [[maybe_unused]] Vec3<float> places[rows];
    Window window = neighbors.window(atom_of(item, 0));
    GALE_UNROLL
    for (int r = 0; r < rows; ++r) {
      const int atom = atom_of(item, r);
      centers[r] = this->pass.center(atom, this->sites[atom].type);
      if constexpr (mixed) places[r] = coarse[atom].x;
      window = window.joined(neighbors.window(atom));
    }

    Partial sums;
    for (int first = lane; first < total; first += columns * warp_size) {
      if constexpr (mixed) {
        const int last = first + (columns - 1) * warp_size;
        const bool ordinary = last < total && !(P::reads_levels && window.meets(first, last));
        if (ordinary && meet_far(centers, places, first, sums)) continue;
      }
      meet(item, centers, first, window, sums);
    }
    return sums;
  }

  template <class Share>
  GALE_INLINE void finish(int item, Partial &sums, Share &share) const {
    GALE_UNROLL
    for (int r = 0; r < rows; ++r) {
      const int atom = item * rows + r;
      if (atom >= owned) break;
      this->pass.finish(this->pass.center(atom, this->sites[atom].type), atom, sums.of[r]);
      this->write(atom, sums.of[r], share);
    }
  }
};

template <class P, bool tally, int rows, int columns>
struct SweepOver<P, tally, EveryNeighbor<rows, columns>> {
  using Kernel = TileSweep<P, tally, rows, columns>;
};

}  // namespace gale::detail
