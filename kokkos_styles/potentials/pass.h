// A potential is one or more passes over each atom's neighbors:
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
  std::uint32_t site;
  int type;
  int level;     // 0, or 1 to 3 for a special pair
  Vec3<Real> d;  // from the neighbor to the atom
  Real rsq;
  bool far = false;             // known, when compiling, to lie beyond the pass's `far_sq`
  bool with_bare_atom = false;  // likewise, that the atom has nothing but its charge
};

// Two atoms beyond the pass's `far_sq`, and not special.
struct FarPair {
  Vec3<float> d;  // from the second to the first
  float rsq;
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
  static constexpr bool has_epilogue =
      false;                           // whether no other pass of the potential gives forces
  static constexpr bool light = true;  // few registers and instructions a pair
  static constexpr int blocks_with_tally = 0;  // as for launch()
  static constexpr bool reads_levels = true;
  // Whether load(site) gives data of the neighbor, which pair() then takes ahead of the sums. A
  // sweep over all pairs fetches that early.
  static constexpr bool loads = false;
  // Whether look_up(center, neighbor) gives something that pair() then takes ahead of the sums, so
  // that the reads for several pairs overlap. For lists only.
  static constexpr bool looks_up = false;
  // Whether pair() does all its work beyond `reach_sq` too, so that the sweep had better look
  // first.
  static constexpr bool has_reach = false;
  // Whether its style may be given rows that trios share. That takes a few registers.
  static constexpr bool reads_trios = true;
  // Whether is_bare(type) tells of atoms that have nothing but a charge, as most hydrogens of
  // water.
  static constexpr bool has_bare_atoms = false;
  static constexpr int extras = 0;  // further sums over the neighbors

  Span<const Site<Real>> own_sites{};  // to be read in place of the usual ones

  // Runs once an atom, on the sums over all its neighbors.
  template <class Center, class Sum>
  GALE_INLINE void finish(const Center & /*center*/, int /*atom*/, Sum & /*sum*/) const {}
  // Runs instead for an atom that a hybrid style or `neigh_modify include` leaves out.
  GALE_INLINE void skip(int /*site*/, int /*atom*/) const {}
};

template <class Real>
GALE_INLINE void add_outer_product(Sums<Real, 6> &virial, const Vec3<Real> &f,
                                   const Vec3<Real> &d) {
  const Vec3<Real> diagonal = virial.vector(0);
  const Vec3<Real> off = virial.vector(3);
  virial.set(0, {mad(d.x, f.x, diagonal.x), mad(d.y, f.y, diagonal.y), mad(d.z, f.z, diagonal.z)});
  virial.set(3, {mad(d.x, f.y, off.x), mad(d.x, f.z, off.y), mad(d.y, f.z, off.z)});
}

// Without `tally`, the energies and the virial compile to nothing.
template <class Real, int extras, bool tally>
struct PairSums {
  static constexpr bool has_energies = tally;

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
    if constexpr (tally) add_outer_product(twice_virial, f, d);
  }
};

}  // namespace gale
