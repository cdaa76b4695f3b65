// Divides all pairs of sites into the far ones and the few that are near or special.
#pragma once

#include "neighbors/all_pairs.h"

namespace gale {

// The bounds of 32 consecutive coarse sites.
struct alignas(16) GroupBounds {
  Vec3<float> lo{HUGE_VALF, HUGE_VALF, HUGE_VALF}, hi{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
  float reach_sq = 0;  // that its members need

  // Rounding is monotonic, so this never exceeds the rounded distance to a member.
  GALE_INLINE float gap_sq(const Vec3<float> &x) const {
    const Vec3<float> gap = highest(highest(lo - x, x - hi), {0, 0, 0});
    return dot(gap, gap);
  }

  template <class Pick>
  GALE_INLINE void add(const GroupBounds &other, const Pick &pick) {
    lo = -highest(-lo, {-pick(other.lo.x), -pick(other.lo.y), -pick(other.lo.z)});
    hi = highest(hi, {pick(other.hi.x), pick(other.hi.y), pick(other.hi.z)});
    reach_sq = fmaxf(reach_sq, pick(other.reach_sq));
  }

 private:
  static GALE_INLINE Vec3<float> highest(const Vec3<float> &a, const Vec3<float> &b) {
    return {fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z)};
  }
};

// A pair is far if its coarse sites are further apart than the reach.
struct NearNeighbors {
  EveryNeighbor all;
  Span<const GroupBounds> groups;
  Span<const float> reach_sq;  // one number
};

class SiteGroups {
 public:
  // The reach comes out at least as long as is asked, and as every special pair now is.
  NearNeighbors survey(const Particles &atoms, const SiteTable &sites, const EveryNeighbor &all,
                       float least_reach_sq) {
    const int count = warps_for(atoms.total, 0);
    groups_.resize(count);
    reach_sq_.zeroed(1);
    launch_teams("gale::bound_groups", count, 5,
                 Bound{sites.coarse(), all, groups_.span(), reach_sq_.span(), least_reach_sq,
                       atoms.owned, atoms.total});
    return {all, groups_.view(), reach_sq_.view()};
  }

  struct Bound {
    using Partial = GroupBounds;
    Span<const CoarseSite> coarse;
    EveryNeighbor all;
    Span<GroupBounds> groups;
    Span<float> reach_sq;
    float least_reach_sq;
    int owned, total;

    GALE_INLINE GroupBounds gather(int group, int lane) const {
      const int site = smaller(group * warp_size + lane, total - 1);
      const Vec3<float> x = coarse[site].x;
      GroupBounds own{x, x, least_reach_sq};
      if (site >= owned) return own;
      for (int k = all.start[site]; k < all.start[site + 1]; ++k) {
        const Vec3<float> d = x - coarse[all.exceptions[k] & site_bits].x;
        own.reach_sq = fmaxf(own.reach_sq, dot(d, d));
      }
      return own;
    }

    GALE_INLINE void finish(int group, GroupBounds &bounds, Sums<double, 0> & /*share*/) const {
      groups[group] = bounds;
      static_cast<void>(Kokkos::atomic_fetch_max(&reach_sq[0], bounds.reach_sq));
    }
  };

 private:
  Buffer<GroupBounds> groups_{"bounds of groups"};
  Buffer<float> reach_sq_{"reach of near pairs"};
};

}  // namespace gale
