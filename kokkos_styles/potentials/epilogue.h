// What the sweep that finds all of the forces does with them, while they are still in registers.
// It gives the same bits as the queue of operations would.
#pragma once

#include "domains/cargo.h"
#include "formulas/bath_force.h"
#include "neighbors/sites.h"

namespace gale {

// Whether an atom has gone so far that the list must be rebuilt.
struct DisplacementTest {
  Span<const Vec3d> listed;  // empty for no test
  double distance;
  Span<int> failed;

  GALE_INLINE Vec3d start_of(int atom) const { return listed ? listed[atom] : Vec3d{}; }
  GALE_INLINE void operator()(const Vec3d &start, const Vec3d &x, double allowed) const {
    if (!listed) return;
    const Vec3d d = x - start;
    if (!(dot(d, d) <= allowed * allowed))
      raise_flag(failed[0]);  // NaN too, which the rebuild reports
  }
};

// Of a test that the host has yet to hear. The first kernel after the test passes it on.
struct Verdict {
  enum Word : std::uint8_t { passed = 1, rebuild };

  Span<const int> failed;  // empty if there is no such test
  Span<int> for_host;

  GALE_INLINE bool is_rebuild(bool tells) const {
    const bool result = is_raised(failed);
    if (tells && for_host) Signal::tell(for_host, result ? rebuild : passed);
    return result;
  }
  GALE_INLINE void operator()(int /*thread*/) const { is_rebuild(true); }
};

GALE_INLINE double twice_kinetic(const Vec3d &v, double mass) { return mass * dot(v, v); }

// After a kick, either the kinetic energy for a thermostat, or a leap: the kick and the drift that
// begin the next step. The other threads still read the sites, so a leap writes a second set.
struct Epilogue {
  Span<Vec3d> v;  // empty for none
  Span<const double> mass;
  Span<const int> mask;  // empty if all atoms take part
  bool alike;
  int group_bit;
  double kick;

  Shares<1> kinetic;
  int measured_bit;

  Span<Vec3d> x;  // empty for no leap
  double second_kick, drift;
  Span<Vec3d> next_x, next_v;  // which may be the same
  SiteWriter next_sites;
  StancePacker packer;
  DisplacementTest test;

  // A Langevin thermostat that acts ahead of a leap.
  Span<Vec3d> force;  // empty for none
  Span<const int> tag;
  int bathed_bit;
  Operation::Langevin thermostat;

  GALE_INLINE void prepare(int atom) const {
    if (v) prefetch(&v[atom]);
    if (x) prefetch(&x[atom]);
    if (test.listed) prefetch(&test.listed[atom]);
  }

  // Returns the atom's share of the sum.
  GALE_INLINE double operator()(int atom, Vec3d f) const {
    if (!v) return 0;
    const SiteWriter::Trail trail = x ? next_sites.trail(atom, alike) : SiteWriter::Trail{};
    const int item = packer.first(atom);
    Vec3d position = x ? x[atom] : Vec3d{};
    Vec3d velocity = v[atom];
    const int groups = mask ? mask[atom] : ~0;
    const double own_mass = mass[alike ? 0 : atom];
    if (force && (groups & bathed_bit) != 0) {
      f += bath_force(thermostat, tag[atom], thermostat.coupling[trail.type], own_mass, velocity);
      force[atom] = f;
    }
    const double first = kick / own_mass;
    if ((groups & group_bit) != 0) velocity = mad(f, first, velocity);
    if (!x) return (groups & measured_bit) != 0 ? twice_kinetic(velocity, own_mass) : 0;

    if ((groups & group_bit) != 0) {
      velocity = mad(f, second_kick == kick ? first : second_kick / own_mass, velocity);
      position = mad(velocity, drift, position);
    }
    test(test.start_of(atom), position, test.distance);
    next_x[atom] = position;
    next_v[atom] = velocity;
    next_sites.write_all(trail, position, next_sites.edges);
    packer(item, atom, position);
    return 0;
  }
};

}  // namespace gale
