// The one loop over neighbors, with its sums. A potential supplies one or more passes:
//
//   struct Example : Pass<Real> {
//     Center center(int site, int type) const;                  // what it needs of atom i
//     void pair(const Center &, const Neighbor<Real> &, Sum &) const;
//   };
//
// and overrides whichever of the defaults in Pass do not suit it.
#pragma once

#include "potentials/potential.h"

namespace gale {

template <class Real>
struct Neighbor {
  int site, type;
  int level;     // 0, or 1 to 3 for a special pair
  Vec3<Real> d;  // from the neighbor to the atom
  Real rsq;
};

// A special_bonds factor by level.
template <class Real>
struct SpecialFactors {
  Real first, second, third;

  explicit SpecialFactors(const std::array<double, 4> &factors)
      : first(factors[1]), second(factors[2]), third(factors[3]) {}
  GALE_INLINE Real operator[](int level) const {
    if (level == 0) return 1;
    return level == 1 ? first : level == 2 ? second : third;
  }
};

template <class R>
struct Pass {
  using Real = R;
  static constexpr bool gives_forces = true;
  static constexpr bool light = true;  // few registers and instructions a pair
  static constexpr int extras = 0;     // further sums over the neighbors

  // Runs once an atom, on the sums over all its neighbors.
  template <class Center, class Sum>
  GALE_INLINE void finish(const Center & /*center*/, int /*atom*/, Sum & /*sum*/) const {}
  // Runs instead for an atom that a hybrid style or `neigh_modify include` leaves out.
  GALE_INLINE void skip(int /*site*/, int /*atom*/) const {}
};

// Without `tally`, the energies and the virial compile to nothing.
template <class Real, int extras, bool tally>
struct PairSums {
  Sums<Real, 3> force;
  Sums<Real, extras> extra;
  Sums<Real, tally ? 6 : 0> twice_virial;
  Sums<double, tally ? energy_kinds : 0> twice_energy;

  // A force of `scale` times d on the atom.
  GALE_INLINE void add_central(Real scale, const Vec3<Real> &d) {
    force.set(0, mad(d, scale, force.vector(0)));
    add_virial(d * scale, d);
  }
  GALE_INLINE void add_force(const Vec3<Real> &f, const Vec3<Real> &d) {
    force.set(0, force.vector(0) + f);
    add_virial(f, d);
  }
  GALE_INLINE void add_pair_energy([[maybe_unused]] EnergyKind kind, [[maybe_unused]] double e) {
    if constexpr (tally) twice_energy[kind] += e;
  }
  GALE_INLINE void add_own_energy(EnergyKind kind, double e) { add_pair_energy(kind, 2 * e); }

  template <class Pick>
  GALE_INLINE void add(const PairSums &other, const Pick &pick) {
    force.add(other.force, pick);
    extra.add(other.extra, pick);
    twice_virial.add(other.twice_virial, pick);
    twice_energy.add(other.twice_energy, pick);
  }

 private:
  GALE_INLINE void add_virial([[maybe_unused]] const Vec3<Real> &f,
                              [[maybe_unused]] const Vec3<Real> &d) {
    if constexpr (tally) {
      const Vec3<Real> diagonal = twice_virial.vector(0);
      const Vec3<Real> off = twice_virial.vector(3);
      twice_virial.set(
          0, {mad(d.x, f.x, diagonal.x), mad(d.y, f.y, diagonal.y), mad(d.z, f.z, diagonal.z)});
      twice_virial.set(3, {mad(d.x, f.y, off.x), mad(d.x, f.z, off.y), mad(d.y, f.z, off.z)});
    }
  }
};

namespace detail {

template <class P, class Neighbors, bool tally>
struct Sweep {
  using Real = typename P::Real;
  using Partial = PairSums<Real, P::extras, tally>;

  P pass;
  Neighbors neighbors;
  Span<const Site<Real>> sites;
  Span<const int> centers;
  Span<const Image> images;
  Real quantum;
  Span<Vec3d> force;
  Span<double> energy;  // these two only if wanted for each atom
  Span<Tensor6> virial;
  bool accumulate;  // onto an earlier pass's results

  GALE_INLINE Partial gather(int row, int lane) const {
    const int own = centers[row];
    const Site<Real> me = sites[own];
    const auto center = pass.center(own, me.type);
    Partial sum;
    neighbors.template visit<P::light>(
        row, own, lane, sites, [&](int site, int level, const Site<Real> &other) {
          const Vec3<Real> d = me.minus(other, quantum);
          pass.pair(center, Neighbor<Real>{site, other.type, level, d, dot(d, d)}, sum);
        });
    return sum;
  }

  template <class Share>
  GALE_INLINE void finish(int row, Partial &sum, [[maybe_unused]] Share &share) const {
    const int own = centers[row];
    const int atom = images[own].atom;
    if (neighbors.takes_part(row)) {
      pass.finish(pass.center(own, sites[own].type), atom, sum);
    } else {
      pass.skip(own, atom);
    }
    if constexpr (P::gives_forces) {
      const Vec3d f = sum.force.vector(0).template as<double>();
      force[atom] = accumulate ? force[atom] + f : f;
    }
    if constexpr (tally) {
      double own_energy = 0;
      GALE_UNROLL
      for (int k = 0; k < energy_kinds; ++k) own_energy += share[k] = sum.twice_energy[k] / 2;
      GALE_UNROLL
      for (int k = 0; k < 6; ++k) share[energy_kinds + k] = 0.5 * sum.twice_virial[k];
      if (energy) {
        energy[atom] = own_energy + (accumulate ? energy[atom] : 0);
        GALE_UNROLL
        for (int k = 0; k < 6; ++k) {
          double &component = virial[atom].value[k];
          component = share[energy_kinds + k] + (accumulate ? component : 0);
        }
      }
    }
  }
};

template <bool tally, class P, class Neighbors, class... Reductions>
void launch_sweep(const char *label, Workspace &work, const Neighbors &neighbors, const P &pass,
                  Reductions &...reduction) {
  using Real = typename P::Real;
  const SiteTable &sites = work.sites;
  launch_teams(label, work.atoms.owned, neighbors.layout.lane_bits,
               Sweep<P, Neighbors, tally>{
                   pass, neighbors, sites.sites<Real>(), sites.centers().view(),
                   sites.images().view(), static_cast<Real>(sites.quantum()), work.force.span(),
                   work.energy.span(), work.virial.span(), work.force_passes > 0},
               reduction...);
}

}  // namespace detail

template <class P, class Neighbors>
void sweep(const char *label, Workspace &work, const Neighbors &neighbors, const P &pass) {
  if constexpr (P::gives_forces) {
    if (work.request.tally) {
      detail::launch_sweep<true>(label, work, neighbors, pass, work.tallies[work.force_passes]);
    } else {
      detail::launch_sweep<false>(label, work, neighbors, pass);
    }
    ++work.force_passes;
  } else {
    detail::launch_sweep<false>(label, work, neighbors, pass);
  }
}

template <class Store>
struct Spread {
  Span<const Image> images;
  Span<const int> ghost_owners;
  Span<const double> values;
  int owned;
  Store store;

  GALE_INLINE void operator()(int site) const {
    const int atom = images[site].atom;
    store(site, values[atom >= owned && ghost_owners ? ghost_owners[atom - owned] : atom]);
  }
};

// Hands a value of each owned atom to its ghosts' sites, through `store(site, value)`. The pass
// that found the values has stored them for the owned sites. On several ranks, all must call this.
template <class Store>
void spread_to_ghosts(Workspace &work, Buffer<double> &values, const Store &store) {
  const int owned = work.atoms.owned;
  if (work.exchange) {
    work.exchanged.resize(work.atoms.total);
    double *host = work.exchanged.data();
    runtime::copy(host, values.data(), owned * sizeof(double));
    runtime::wait();
    work.exchange(host);
    runtime::copy(values.data() + owned, host + owned, (work.atoms.total - owned) * sizeof(double));
  }
  if (work.sites.count() == owned) return;
  launch("gale::spread_to_ghosts", work.sites.count(),
         Spread<Store>{work.sites.images().view(), work.ghost_owners.view(), values.view(), owned,
                       store});
}

}  // namespace gale
