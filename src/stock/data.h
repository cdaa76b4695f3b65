// LAMMPS's box, atoms and neighbor settings, in the engine's terms.
#pragma once

#include <vector>

#include "interface/engine.h"
#include "lammps.h"
#include "pair.h"

namespace gale {

inline Vec3d *rows(double **array) {
  return array != nullptr ? reinterpret_cast<Vec3d *>(array[0]) : nullptr;
}

Box box_of(LAMMPS_NS::LAMMPS *lmp);

// How fast the edges of a deforming box change, and the velocity gradient that goes with that.
Triangular box_rate(LAMMPS_NS::LAMMPS *lmp);
inline Triangular flow_gradient(LAMMPS_NS::LAMMPS *lmp) {
  return box_rate(lmp) * box_of(lmp).edges.inverse();
}

// What pair forces need of the owned atoms, or of those and the ghosts, but for orientations.
Atoms atoms_of(LAMMPS_NS::LAMMPS *lmp, bool with_ghosts);
Dipole *dipoles_of(const LAMMPS_NS::Atom &atom);  // null if there are none
Streaming streaming_of(LAMMPS_NS::LAMMPS *lmp);

// Point particles get the identity.
void collect_orientations(LAMMPS_NS::LAMMPS *lmp, int count, std::vector<Quaternion> &orientations);

// The principal moments of a solid ellipsoid.
inline Vec3d ellipsoid_inertia(const double *semi_axes, double mass) {
  const Vec3d axes{semi_axes[0], semi_axes[1], semi_axes[2]};
  const Vec3d s = componentwise(axes, axes);
  return Vec3d{s.y + s.z, s.x + s.z, s.x + s.y} * (0.2 * mass);
}

// The mean, over a sample of a large system. Collective.
double typical_mass(LAMMPS_NS::LAMMPS *lmp);
Specials specials_of(LAMMPS_NS::LAMMPS *lmp);

// Adds what `special_bonds` and `neigh_modify` say to `rules`, which hold the cutoffs.
void add_neighbor_settings(LAMMPS_NS::LAMMPS *lmp, ListRules &rules);

// Stops in LAMMPS's words if an alarm is one of its errors of long-range electrostatics.
void raise_errors(LAMMPS_NS::LAMMPS *lmp, const Alarms &alarms);

bool tallies_by_atom(int eflag, int vflag);

// For an evaluation with these flags of LAMMPS's, in the instance's present precision.
Request request_for(LAMMPS_NS::LAMMPS *lmp, int eflag, int vflag);

void give_energies(LAMMPS_NS::Pair &pair, const Totals &totals);
void give_virial(LAMMPS_NS::Pair &pair, const Totals &totals);
inline void give_totals(LAMMPS_NS::Pair &pair, const Totals &totals) {
  give_energies(pair, totals);
  give_virial(pair, totals);
}
// What has been tallied into a pair style since Pair::ev_init.
Totals tallied_by(const LAMMPS_NS::Pair &pair);
// Those of the two that the style is tallying.
void add_tallies(LAMMPS_NS::Pair &pair, int count, const double *energy, const Tensor6 *virial);

}  // namespace gale
