// Finds the atoms that trade their velocities in reverse non-equilibrium dynamics: Mueller-Plathe,
// J. Chem. Phys. 106, 6082 (1997), and Phys. Rev. E 59, 4894 (1999).
#pragma once

#include "interface/action.h"

namespace gale {

// The atoms of two slabs, each with its merit as a candidate.
struct Slabs {
  // Candidates come by falling merit, and then by rising ID.
  struct Rank {
    double merit = HUGE_VAL;
    int id = 0;
  };

  int axis;
  double lo, hi, period;  // of the box; the period is 0 if it has none
  double from[2], to[2];
  int velocity_axis;  // negative where the kinetic energy counts
  double target;      // of the velocity in the first slab; the second has its negative
  Rank taken[2]{};    // only those that come after these count

  // Negative for an atom that is no candidate.
  GALE_INLINE int slab_of(const AtomView &atoms, int i, double &merit) const {
    double at = atoms.x[i][axis];
    at += at < lo ? period : at >= hi ? -period : 0;
    const int slab = at >= from[0] && at < to[0] ? 0 : at >= from[1] && at < to[1] ? 1 : -1;
    if (slab < 0) return -1;
    const double sense = slab == 0 ? 1 : -1;
    const Vec3d v = atoms.v[i];
    if (velocity_axis >= 0 && sense * v[velocity_axis] < 0) return -1;
    merit = velocity_axis >= 0 ? -std::abs(sense * v[velocity_axis] - target)
                               : sense * (v.x * v.x + v.y * v.y + v.z * v.z) * atoms.mass[i];
    const Rank last = slab == 0 ? taken[0] : taken[1];
    return merit < last.merit || (merit == last.merit && atoms.tag[i] > last.id) ? slab : -1;
  }
};

// The maxima are, for each slab, the best merit, and the negative ID of an atom that has `best`.
struct RankCandidates : Action {
  static constexpr const char *label = "gale::rank_candidates";
  static constexpr int sums = 4;
  static constexpr bool maxima = true;
  Slabs slabs;
  double best[2]{};

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    double merit = 0;
    const int slab = slabs.slab_of(atoms, i, merit);
    for (int k = 0; k < 2; ++k) {
      if (k != slab) continue;
      share[k] = merit;
      if (merit == best[k]) share[2 + k] = -atoms.tag[i];
    }
  }
};

// The sums are the position, velocity and mass of each of two atoms.
struct ReadAtoms : Action {
  static constexpr const char *label = "gale::read_atoms";
  static constexpr int sums = 14;
  int ids[2];

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    for (int k = 0; k < 2; ++k, share += sums / 2) {
      if (atoms.tag[i] != ids[k]) continue;
      put(share, atoms.x[i]);
      put(share + 3, atoms.v[i]);
      share[6] = atoms.mass[i];
    }
  }
};

struct SetVelocities : Action {
  static constexpr const char *label = "gale::set_velocities";
  static constexpr Columns writes = column::v;
  int ids[2];
  Vec3d v[2];

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    for (int k = 0; k < 2; ++k) {
      if (atoms.tag[i] == ids[k]) atoms.v[i] = v[k];
    }
  }
};

}  // namespace gale
