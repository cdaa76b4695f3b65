// The loop that takes a pass over all pairs, from both ends.
#pragma once

#include "potentials/sweep.h"

namespace gale::detail {

// A warp takes one atom, and walks over all the sites in tiles of 32 times `columns`. In float, a
// thread whose pairs are all far apart, as most are, takes a path with no branch.
template <class P, bool tally>
struct TileSweep : SweepBase<P, tally> {
  using Real = typename P::Real;
  using Partial = typename SweepBase<P, tally>::Sum;
  using Center = decltype(std::declval<P>().center(0, 0));
  static constexpr int columns = 4;

  EveryNeighbor neighbors;
  Span<const CoarseSite> coarse;
  int total, items;

  TileSweep(const P &pass, const Workspace &work, const EveryNeighbor &neighbors)
      : SweepBase<P, tally>(pass, work),
        neighbors(neighbors),
        coarse(work.sites.coarse()),
        total(work.atoms.total),
        items(work.atoms.owned) {}

  static int lane_bits() { return 5; }

  // Any pairs, in full precision.
  GALE_INLINE void meet(int atom, const Center &center, int first, const Window &window,
                        Partial &sum) const {
    Site<Real> others[columns];
    decltype(this->pass.load(0)) data[columns];
    GALE_UNROLL
    for (int c = 0; c < columns; ++c) {
      others[c] = this->sites[smaller(first + c * warp_size, total - 1)];
      data[c] = this->pass.load(smaller(first + c * warp_size, total - 1));
    }
    GALE_UNROLL
    for (int c = 0; c < columns; ++c) {
      const int j = first + c * warp_size;
      const Vec3<Real> d = this->sites[atom].minus(others[c], this->quantum);
      if (j == atom || j >= total) continue;
      const int level = P::reads_levels && window.meets(j, j) ? neighbors.level(atom, j) : 0;
      this->pass.pair(center, Neighbor<Real>{0, others[c].type, level, d, dot(d, d)}, data[c], sum);
    }
  }

  // Does nothing, and returns false, unless all the pairs are far apart.
  GALE_INLINE bool meet_far(const Center &center, const Vec3<float> &place, std::int64_t first,
                            Partial &sum) const {
    Neighbor<float> far[columns];
    decltype(this->pass.load(0)) data[columns];
    float nearest = HUGE_VALF;
    GALE_UNROLL
    for (int c = 0; c < columns; ++c) {
      const CoarseSite other = coarse[first + c * warp_size];
      data[c] = this->pass.load(first + c * warp_size);
      const Vec3<float> d = place - other.x;
      far[c] = {0, other.type, 0, d, dot(d, d), true};
      nearest = fminf(nearest, far[c].rsq);
    }
    if (!(nearest > this->pass.far_sq)) return false;
    GALE_UNROLL
    for (int c = 0; c < columns; ++c) this->pass.pair(center, far[c], data[c], sum);
    return true;
  }

  GALE_INLINE Partial gather(int atom, int lane) const {
    constexpr bool mixed = std::is_same_v<Real, float>;
    const Center center = this->pass.center(atom, this->sites[atom].type);
    [[maybe_unused]] const Vec3<float> place = mixed ? coarse[atom].x : Vec3<float>{};
    const Window window = neighbors.window(atom);

    Partial sum;
    for (int first = lane; first < total; first += columns * warp_size) {
      if constexpr (mixed) {
        const int last = first + (columns - 1) * warp_size;
        const bool ordinary = last < total && !(P::reads_levels && window.meets(first, last));
        if (ordinary && meet_far(center, place, first, sum)) continue;
      }
      meet(atom, center, first, window, sum);
    }
    return sum;
  }

  template <class Share>
  GALE_INLINE void finish(int atom, Partial &sum, Share &share) const {
    this->pass.finish(this->pass.center(atom, this->sites[atom].type), atom, sum);
    this->write(atom, sum, share);
  }
};

template <class P, bool tally>
struct SweepOver<P, tally, EveryNeighbor> {
  static TileSweep<P, tally> prepare(const P &pass, Workspace &work, const EveryNeighbor &all) {
    return {pass, work, all};
  }
};

}  // namespace gale::detail
