// The loop that takes a pass over the neighbor list, with its sums.
#pragma once

#include "potentials/pass.h"

namespace gale {
namespace detail {

// What all kinds of sweep read, and how they end.
template <class P, bool tally>
struct SweepBase {
  using Real = typename P::Real;
  using Sum = PairSums<Real, P::extras, tally>;

  P pass;
  Span<const Site<Real>> sites;
  Real quantum;
  Span<Vec3d> force;    // empty if only the atoms' tallies are wanted
  Span<double> energy;  // these two only if wanted for each atom
  Span<Tensor6> virial;
  bool accumulate;  // onto an earlier pass's results
  Real clash_sq;
  Span<int> clash, overflow;

  SweepBase(const P &pass, const Workspace &work)
      : pass(pass),
        sites(pass.own_sites ? pass.own_sites : work.sites.sites<Real>()),
        quantum(static_cast<Real>(work.sites.quantum())),
        force(work.atoms.f.span()),
        energy(work.atoms.energy.span()),
        virial(work.atoms.virial.span()),
        accumulate(work.force_passes > work.overwriting_pass),
        clash_sq(static_cast<Real>(smaller(std::pow(work.request.clash_force, 2), 1e36))),
        clash(work.clash.span()),
        overflow(work.overflow.span()) {}

  template <class Number, int N>
  GALE_INLINE void write(int atom, const Sum &sum, [[maybe_unused]] Sums<Number, N> &share) const {
    if constexpr (P::gives_forces) {
      const Vec3<Real> own = sum.force.vector(0);
      const Vec3d f = own.template as<double>();
      if (std::is_same_v<Real, float> && !(dot(own, own) < clash_sq)) {
        raise_flag((std::isfinite(f.x + f.y + f.z) ? clash : overflow)[0]);
      }
      if (!tally || force) force[atom] = accumulate ? force[atom] + f : f;
    }
    if constexpr (tally) {
      Number own_energy = 0;
      GALE_UNROLL
      for (int k = 0; k < energy_kinds; ++k) {
        const Number own = static_cast<Number>(sum.twice_energy[k]) / 2;
        share[k] += own;
        own_energy += own;
      }
      if (energy) energy[atom] = own_energy + (accumulate ? energy[atom] : 0);
      GALE_UNROLL
      for (int k = 0; k < 6; ++k) {
        const Number own = static_cast<Number>(sum.twice_virial[k]) / 2;
        share[energy_kinds + k] += own;
        if (virial) virial[atom].value[k] = own + (accumulate ? virial[atom].value[k] : 0);
      }
    }
  }
};

template <class P, bool tally>
struct ListSweep : SweepBase<P, tally> {
  using Real = typename P::Real;
  using Partial = typename SweepBase<P, tally>::Sum;

  ListedNeighbors neighbors;
  Span<const int> centers;
  Span<const SiteSource> images;  // empty if each atom has the row of its index
  int items;
  Verdict verdict;
  static constexpr bool goes_on = P::has_epilogue && !tally;
  std::conditional_t<goes_on, Epilogue, bool> epilogue{};

  ListSweep(const P &pass, Workspace &work, const ListedNeighbors &neighbors)
      : SweepBase<P, tally>(pass, work),
        neighbors(neighbors),
        centers(work.sites.centers().view()),
        images(work.sites.rows_are_atoms() ? Span<const SiteSource>{} : work.sites.images().view()),
        items(work.atoms.owned),
        verdict(work.verdict) {
    if (items > 0) work.verdict.for_host = {};
    work.suits_epilogue = P::has_epilogue;
    if constexpr (goes_on) epilogue = std::exchange(work.epilogue, {});
  }

  int lane_bits() const { return neighbors.layout.lane_bits; }

  GALE_INLINE bool is_needless(bool first_thread) const { return verdict.is_rebuild(first_thread); }

  GALE_INLINE Partial gather(int row, int lane) const {
    if constexpr (goes_on) epilogue.prepare(row);
    const std::uint32_t own = centers[row];
    const Site<Real> me = this->sites[own];
    const auto center = this->pass.center(own, me.type);
    Partial sum;
    // The padding of a row goes beyond every cutoff, which is cheaper than a branch.
    const auto rsq_of = [&](std::uint32_t site, const Vec3<Real> &d) {
      return site == own ? Real(1e30) : dot(d, d);
    };
    const auto meet = [&](std::uint32_t site, int level, const Site<Real> &other) {
      const Vec3<Real> d = me.minus(other, this->quantum);
      const Neighbor<Real> neighbor{site, other.type, level, d, rsq_of(site, d)};
      if constexpr (P::loads) {
        this->pass.pair(center, neighbor, this->pass.load(site), sum);
      } else if constexpr (P::looks_up) {
        return [&, neighbor, found = this->pass.look_up(center, neighbor)] {
          this->pass.pair(center, neighbor, found, sum);
        };
      } else {
        this->pass.pair(center, neighbor, sum);
      }
    };
    if constexpr (P::has_reach) {
      const auto matters = [&](std::uint32_t site, const Site<Real> &other) -> int {
        return !(rsq_of(site, me.minus(other, this->quantum)) >= this->pass.reach_sq);
      };
      neighbors.visit<P::light, P::reads_trios>(row, lane, own, this->sites, meet, matters);
    } else {
      neighbors.visit<P::light, P::reads_trios>(row, lane, own, this->sites, meet);
    }
    return sum;
  }

  template <class Share>
  GALE_INLINE void finish(int row, Partial &sum, Share &share) const {
    const int own = centers[row];
    const int atom = images ? images[own].atom : row;
    if (neighbors.takes_part(row)) {
      this->pass.finish(this->pass.center(own, this->sites[own].type), atom, sum);
    } else {
      this->pass.skip(own, atom);
    }
    this->write(atom, sum, share);
    if constexpr (goes_on) share[0] = epilogue(atom, sum.force.vector(0).template as<double>());
  }
};

// Gives the kernel for a kind of neighbors, and queues whatever has to run ahead of it.
template <class P, bool tally, class Neighbors>
struct SweepOver;

template <class P, bool tally>
struct SweepOver<P, tally, ListedNeighbors> {
  static ListSweep<P, tally> prepare(const P &pass, Workspace &work, const ListedNeighbors &list) {
    return {pass, work, list};
  }
};

// The atoms that need no guests go first, while the guests' messages travel. A sweep that `packs`
// the next ones begins with those atoms instead, so that they travel while it does the rest.
struct AroundGuests {
  Workspace &work;
  bool packs = false;

  template <class Launch>
  void operator()(const Launch &launch_part) const {
    Guests &guests = work.guests;
    if (packs && !guests.values_on_the_way()) {
      guests.await();
      return launch_part(guests.boundary().near_first());
    }
    if (!guests.on_the_way()) return launch_part(Part{});
    launch_part(guests.boundary().interior());
    guests.await();
    launch_part(guests.boundary().near());
  }
};

template <bool tally, class P, class Neighbors, class... Reductions>
void launch_sweep(const char *label, Workspace &work, const Neighbors &neighbors, const P &pass,
                  Reductions &...reduction) {
  const auto kernel = SweepOver<P, tally, Neighbors>::prepare(pass, work, neighbors);
  if constexpr (tally) {
    launch_teams<P::blocks_with_tally>(label, kernel.items, kernel.lane_bits(), kernel,
                                       reduction..., AroundGuests{work});
  } else if constexpr (P::has_epilogue) {
    launch_teams(label, kernel.items, kernel.lane_bits(), kernel, kernel.epilogue.kinetic,
                 AroundGuests{work, static_cast<bool>(kernel.epilogue.packer.first_item)});
  } else {
    launch_teams(label, kernel.items, kernel.lane_bits(), kernel, Shares<0>{}, AroundGuests{work});
  }
}

}  // namespace detail

template <class P, class Neighbors>
void sweep(const char *label, Workspace &work, const Neighbors &neighbors, const P &pass) {
  if constexpr (P::gives_forces) {
    if (work.request.tally) {
      detail::launch_sweep<true>(label, work, neighbors, pass, work.tally_of_this_pass());
    } else {
      detail::launch_sweep<false>(label, work, neighbors, pass);
    }
    ++work.force_passes;
  } else {
    detail::launch_sweep<false>(label, work, neighbors, pass);
  }
}

}  // namespace gale
