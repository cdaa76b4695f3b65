// A pass over all pairs of a large system, in float: the far pairs once each, then the near ones
// from both ends, in full precision and with their special-bond levels.
#pragma once

#include "potentials/far_sweep.h"
#include "potentials/sweep.h"

namespace gale::detail {

// A warp takes one atom, and looks into the groups of sites that come within its reach.
template <class P, bool tally>
struct NearSweep : SweepBase<P, tally> {
  using Partial = typename SweepBase<P, tally>::Sum;

  NearNeighbors near;
  FarSums<P, tally> far;
  Span<const CoarseSite> coarse;
  int total, items;

  NearSweep(const P &pass, const Workspace &work, const NearNeighbors &near)
      : SweepBase<P, tally>(pass, work),
        near(near),
        far{work.far_sums.span()},
        coarse(work.sites.coarse()),
        total(work.atoms.total),
        items(work.atoms.owned) {}

  static int lane_bits() { return 5; }

  GALE_INLINE Partial gather(int atom, int lane) const {
    const Site<float> me = this->sites[atom];
    const auto center = this->pass.center(atom, me.type);
    const Vec3<float> x = coarse[atom].x;
    const Window window = near.all.window(atom);
    const float reach_sq = near.reach_sq[0];
    const int groups = (total + warp_size - 1) / warp_size;

    Partial sum;
    for (int first = 0; first < groups; first += warp_size) {
      std::uint32_t close = lanes_where(lane, [&](int l) {
        const GroupBounds bounds = near.groups[smaller(first + l, groups - 1)];
        return !(bounds.gap_sq(x) > reach_sq) && first + l < groups;
      });
      for (; close != 0; close &= close - 1) {
        const int j = (first + lowest_lane(close)) * warp_size + lane;
        if (j >= total || j == atom) continue;
        const Vec3<float> roughly = x - coarse[j].x;
        if (dot(roughly, roughly) > reach_sq) continue;
        const Site<float> other = this->sites[j];
        const Vec3<float> d = me.minus(other, this->quantum);
        const int level = P::reads_levels && window.meets(j, j) ? near.all.level(atom, j) : 0;
        this->pass.pair(center, Neighbor<float>{0, other.type, level, d, dot(d, d)},
                        this->pass.load(j), sum);
      }
    }
    return sum;
  }

  template <class Share>
  GALE_INLINE void finish(int atom, Partial &sum, Share &share) const {
    far.add_to(sum, atom);
    this->pass.finish(this->pass.center(atom, this->sites[atom].type), atom, sum);
    this->write(atom, sum, share);
  }
};

template <class P, bool tally>
struct SweepOver<P, tally, NearNeighbors> {
  static NearSweep<P, tally> prepare(const P &pass, Workspace &work, const NearNeighbors &near) {
    sweep_far_pairs<tally>(work, near, pass);
    return {pass, work, near};
  }
};

}  // namespace gale::detail
