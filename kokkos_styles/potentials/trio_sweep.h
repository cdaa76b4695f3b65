// The loop that takes a pass over the rows of trios, in float. A team of lanes has one trio, and
// each meets a neighbor with all three members.
#pragma once

#include "neighbors/trio_search.h"
#include "potentials/sweep.h"

namespace gale {
namespace detail {

// Its tallies are the totals alone.
template <class P, bool tally>
struct TrioSweep : SweepBase<P, tally> {
  static constexpr int members = Trio::most;
  using Center = typename P::Center;
  using ShareNumber = float;

  struct Partial {
    Sums<float, 3 * members> forces;
    Sums<float, tally ? 6 : 0> twice_virial;
    Sums<float, tally ? coulomb + 1 : 0> twice_energy;

    template <class Pick>
    GALE_INLINE void add(const Partial &other, const Pick &pick) {
      forces.add(other.forces, pick);
      twice_virial.add(other.twice_virial, pick);
      twice_energy.add(other.twice_energy, pick);
    }
  };

  // What the pass adds to.
  struct MemberSums {
    Partial &all;
    int member;

    GALE_INLINE void add_central(float scale, const Vec3<float> &d) {
      all.forces.set(3 * member, mad(d, scale, all.forces.vector(3 * member)));
      if constexpr (tally) add_outer_product(all.twice_virial, d * scale, d);
    }
    GALE_INLINE void add_pair_energy([[maybe_unused]] EnergyKind kind, [[maybe_unused]] float e) {
      if constexpr (tally) all.twice_energy[kind] += e;
    }
  };

  TrioRows list;
  Span<const int> centers;
  Verdict verdict;
  int lane_bits;

  TrioSweep(const P &pass, Workspace &work, const TrioRows &list)
      : SweepBase<P, tally>(pass, work),
        list(list),
        centers(work.sites.centers().view()),
        verdict(work.verdict),
        lane_bits(larger(lane_bits_for(list.count, 5), 4)) {
    this->energy = {};
    this->virial = {};
    work.verdict.for_host = {};
    work.suits_epilogue = false;
  }

  GALE_INLINE bool is_needless(bool first_thread) const { return verdict.is_rebuild(first_thread); }

  GALE_INLINE float load([[maybe_unused]] std::uint32_t site) const {
    if constexpr (P::loads) return this->pass.load(site);
    return 0;
  }

  // A lane's way along a row. Its loads run ahead: the entry by two rounds and its site by one.
  // Beyond the row it reads the last entry, which is padding.
  struct Walk {
    const TrioSweep &sweep;
    const std::uint32_t *entries;
    unsigned lanes, place, last;
    std::uint32_t entry = fetch(0), next = fetch(lanes);
    Site<float> site = sweep.sites[entry & TrioRows::site_bits];
    float charge = sweep.load(entry & TrioRows::site_bits);

    GALE_INLINE std::uint32_t fetch(unsigned ahead) const {
      return read_once(entries + smaller(place + ahead, last));
    }

    template <class Meet>
    GALE_INLINE void up_to(unsigned end, const Meet &meet) {
      GALE_NO_UNROLL
      for (; place < end; place += lanes) {
        const std::uint32_t later = fetch(2 * lanes);
        const std::uint32_t coming = opaque(next & TrioRows::site_bits);
        const Site<float> next_site = sweep.sites[coming];
        const float next_charge = sweep.load(coming);
        meet();
        entry = next;
        next = later;
        site = next_site;
        charge = next_charge;
      }
    }
  };

  // These keep the compiler from working an address out anew at each use, which takes longer.
  static GALE_INLINE std::uint32_t opaque(std::uint32_t index) {
#ifdef __CUDA_ARCH__
    asm("" : "+r"(index));
#endif
    return index;
  }
  static GALE_INLINE const std::uint32_t *opaque(const std::uint32_t *start) {
#ifdef __CUDA_ARCH__
    asm("" : "+l"(start));
#endif
    return start;
  }

  GALE_INLINE Partial gather(int index, int lane) const {
    const P &pass = this->pass;
    const std::uint32_t *entries = opaque(list.entries.range(list.start_of(index), list.room));
    const Trio trio = list.trios[index];
    const TrioRow row = list.rows[index];
    Partial sum;
    if (trio.size == 0) return sum;
    constexpr int sector = 8;  // the entries that one request brings
    GALE_NO_UNROLL
    for (int k = row.first + lane * sector; k < row.end; k += sector << lane_bits)
      prefetch(entries + k);
    Walk walk{*this, entries, 1U << lane_bits, static_cast<unsigned>(row.first + lane),
              row.end - 1U};
    const TrioSites own(trio, centers, this->sites);
    Center center[members];
    Vec3<float> offset[members];
    bool others_are_bare = P::has_bare_atoms;
    GALE_UNROLL
    for (int k = 0; k < members; ++k) {
      center[k] = pass.center(own.site[k], own.type[k]);
      offset[k] = own.offset[k] * this->quantum;
      if constexpr (P::has_bare_atoms) {
        if (k > 0 && k < trio.size) others_are_bare &= pass.is_bare(own.type[k]);
      }
    }

    // A member that lacks the neighbor has it beyond every cutoff, which is cheaper than a branch.
    const auto neighbor = [&](int k, const Vec3<float> &d, int level) -> Neighbor<float> {
      const float rsq = (walk.entry & TrioRows::bit_of(k)) != 0 ? dot(d, d) : 1e30F;
      return {walk.entry & TrioRows::site_bits, walk.site.type, level, d, rsq};
    };
    const auto ordinary = [&](int k) {
      return neighbor(k, mad(own.first.minus(walk.site, 1), this->quantum, offset[k]), 0);
    };
    const auto meet = [&](int k, const Neighbor<float> &other) {
      MemberSums of_member{sum, k};
      if constexpr (P::loads) {
        pass.pair(center[k], other, walk.charge, of_member);
      } else {
        pass.pair(center[k], other, of_member);
      }
    };
    const auto meet_all = [&](bool bare) {
      GALE_UNROLL
      for (int k = 0; k < members; ++k) {
        Neighbor<float> other = ordinary(k);
        other.with_bare_atom = bare && k > 0;
        meet(k, other);
      }
    };

    // Special pairs may be very close, so their differences are exact.
    walk.up_to(row.ordinary + lane, [&] {
      const int level = static_cast<int>(walk.entry >> level_shift);
      GALE_UNROLL
      for (int k = 0; k < members; ++k) {
        meet(k, neighbor(k, this->sites[own.site[k]].minus(walk.site, this->quantum), level));
      }
    });
    // Both ways give the same bits, so a warp's teams keep together.
    if (P::has_bare_atoms && holds_for_all_here(others_are_bare)) {
      walk.up_to(row.outer + lane, [&] { meet_all(true); });
    } else {
      walk.up_to(row.outer + lane, [&] { meet_all(false); });
    }
    walk.up_to(row.end + lane, [&] {
      bool matters = false;
      GALE_UNROLL
      for (int k = 0; k < members; ++k) {
        const Vec3<float> d = ordinary(k).d;
        matters |= dot(d, d) < pass.reach_sq;
      }
      if (matters) meet_all(false);
    });
    return sum;
  }

  template <class Share>
  GALE_INLINE void finish(int index, Partial &whole, Share &share) const {
    const Trio trio = list.trios[index];
    GALE_UNROLL
    for (int k = 0; k < members; ++k) {
      if (k >= trio.size) break;
      typename SweepBase<P, tally>::Sum sum;
      sum.force.set(0, whole.forces.vector(3 * k));
      if constexpr (tally) {
        if (k == 0) {
          sum.twice_virial = whole.twice_virial;
          for (const EnergyKind kind : {van_der_waals, coulomb})
            sum.twice_energy[kind] = whole.twice_energy[kind];
        }
        const int site = centers[trio.atom[k]];
        if (list.seats[trio.atom[k]] >= 0)
          this->pass.finish(this->pass.center(site, this->sites[site].type), trio.atom[k], sum);
      }
      this->write(trio.atom[k], sum, share);
    }
  }
};

// The forces must not depend on what is tallied, so each atom's own tallies take a sweep of their
// own.
template <class P>
void sweep_trios(const char *label, Workspace &work, const ListedNeighbors &list, const P &pass) {
  work.guests.await();
  if (!work.request.tally) {
    const TrioSweep<P, false> kernel(pass, work, list.trios);
    launch_teams<6>(label, list.trios.count, kernel.lane_bits, kernel);
  } else {
    const TrioSweep<P, true> kernel(pass, work, list.trios);
    launch_teams<5>(label, list.trios.count, kernel.lane_bits, kernel, work.tally_of_this_pass());
  }
  if (work.request.tally && work.request.per_atom) {
    ListSweep<P, true> by_atom(pass, work, list);
    work.suits_epilogue = false;
    by_atom.force = {};
    launch_teams<P::blocks_with_tally>(label, by_atom.items, by_atom.lane_bits(), by_atom,
                                       Shares<tally_size>{});
  }
  runtime::count(&Usage::trio_sweeps);
  ++work.force_passes;
}

}  // namespace detail

// For a pass of central forces, none of which acts beyond its `reach_sq`. All that it may load is
// the neighbor's charge.
template <class P>
void sweep_molecules(const char *label, Workspace &work, const P &pass) {
  if constexpr (std::is_same_v<typename P::Real, float>) {
    if (work.neighbors.trios) return detail::sweep_trios(label, work, work.neighbors, pass);
  }
  sweep(label, work, work.neighbors, pass);
}

}  // namespace gale
