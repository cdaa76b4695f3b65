// Forces and tallies that an atom's terms give to its neighbors.
//
// Threads add them with atomics. Each term is first rounded to a multiple of one quantum, so the
// sums are exact, and the same in any order. Those of clashing atoms outgrow that, and stay right.
#pragma once

#include "potentials/potential.h"

namespace gale {

constexpr int pushed_tallies = 7;  // the energy, then the virial

// In mixed precision a sum has 30 bits below the unit. In double a second one takes the rest,
// to 66.
template <class Real>
struct ExactSums {
  static constexpr int words = std::is_same_v<Real, float> ? 1 : 2;
  static constexpr double first_quantum = words == 1 ? 0x1p-30 : 0x1p-20, second_quantum = 0x1p-46;

  Span<double> sums;
  Real quantum, per_quantum;

  ExactSums(Span<double> sums, double unit)
      : sums(sums),
        quantum(Real(std::ldexp(first_quantum, std::ilogb(unit)))),
        per_quantum(1 / quantum) {}

  GALE_INLINE void add(std::int64_t index, Real term) const {
    const Real quanta = term * per_quantum;
    const Real whole = std::rint(quanta);
    add_atomically(sums[words * index], whole * quantum);
    if constexpr (words == 2) {
      const double rest = std::rint((quanta - whole) * (1 / second_quantum));
      add_atomically(sums[2 * index + 1], rest * second_quantum * quantum);
    }
  }
};

template <class Real>
struct Pushes {
  ExactSums<Real> forces, tallies;  // the second are empty unless wanted for each atom
  Span<const SiteSource> images;
  Span<const int> ghost_owners;
  int owned;

  GALE_INLINE int atom_of(std::uint32_t site) const {
    const int atom = images[site].atom;
    return atom >= owned && ghost_owners ? ghost_owners[atom - owned] : atom;
  }

  template <int count>
  GALE_INLINE void add(std::uint32_t site, const Vec3<Real> &force,
                       [[maybe_unused]] const Sums<Real, count> &own) const {
    const std::int64_t atom = atom_of(site);
    GALE_UNROLL
    for (int k = 0; k < 3; ++k) forces.add(3 * atom + k, force[k]);
    if constexpr (count > 0) {
      if (!tallies.sums) return;
      GALE_UNROLL
      for (int k = 0; k < count; ++k) tallies.add(count * atom + k, own[k]);
    }
  }
};

void make_room_for_pushes(Workspace &work, int words);
// Hands the sums of ghosts and guests to their owners, and those to the results. It ends the pass.
void collect_pushes(Workspace &work, int words);

template <class Real>
Pushes<Real> begin_pushes(Workspace &work, double energy_unit, double length_unit) {
  make_room_for_pushes(work, ExactSums<Real>::words);
  return {{work.pushed_forces.span(), energy_unit / length_unit},
          {work.request.per_atom ? work.pushed_tallies.span() : Span<double>{}, energy_unit},
          work.sites.images().view(),
          work.ghost_owners.view(),
          work.atoms.owned};
}

}  // namespace gale
