// The rest of a step at constant energy and the start of the next, done by the sweep that finds the
// forces, while they are still in registers.
//
// It is a guess at what the fixes will ask for, so it writes into other arrays than it reads. The
// queue of operations swaps those in if the guess was right, and gets the same bits as without it.
#pragma once

#include "neighbors/sites.h"

namespace gale {

// Whether an atom has gone so far that the list must be rebuilt.
struct DisplacementTest {
  Span<const Vec3d> listed;  // empty for no test
  double distance_sq;
  Span<std::int64_t> for_host;  // two words, since the next test may run while one is read
  Verdict verdict;

  GALE_INLINE void operator()(int atom, const Vec3d &x) const {
    if (!listed) return;
    const Vec3d d = x - listed[atom];
    if (dot(d, d) <= distance_sq) return;  // not for NaN, which the rebuild then reports
    for_host[verdict.test & 1] = verdict.last_failed[0] = verdict.test;
  }
};

// The time steps of two kicks and a drift.
struct Stride {
  double first_kick, second_kick, drift;
  int group_bit;

  bool operator==(const Stride &other) const {
    return first_kick == other.first_kick && second_kick == other.second_kick &&
           drift == other.drift && group_bit == other.group_bit;
  }
};

struct Leap {
  Stride stride;
  Span<const Vec3d> x, v;  // empty for no leap
  Span<const double> mass;
  Span<const int> mask;  // empty if all atoms move
  bool alike;
  Span<Vec3d> next_x, next_v;
  SiteWriter next_sites;
  DisplacementTest test;

  GALE_INLINE void prepare(int atom) const {
    if (!x) return;
    prefetch(&x[atom]);
    prefetch(&v[atom]);
    if (test.listed) prefetch(&test.listed[atom]);
  }

  GALE_INLINE void operator()(int atom, const Vec3d &f) const {
    if (!x) return;
    const SiteWriter::Trail trail = next_sites.trail(atom, alike);
    Vec3d position = x[atom];
    Vec3d velocity = v[atom];
    if (!mask || (mask[atom] & stride.group_bit) != 0) {
      const double own_mass = mass[alike ? 0 : atom];
      const double first = stride.first_kick / own_mass;
      const double second =
          stride.second_kick == stride.first_kick ? first : stride.second_kick / own_mass;
      velocity = mad(f, second, mad(f, first, velocity));
      position = mad(velocity, stride.drift, position);
    }
    test(atom, position);
    next_x[atom] = position;
    next_v[atom] = velocity;
    next_sites.write_all(trail, position);
  }
};

}  // namespace gale
