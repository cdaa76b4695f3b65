// Ghosts and lists on the host, outside the stock run loop.
#pragma once

#include "interface/system.h"
#include "lammps.h"

namespace gale {

// Wraps the atoms, hands them to their ranks, and makes ghosts, bins and lists, as a run does.
void reneighbor_host(LAMMPS_NS::LAMMPS *lmp, bool sort = false);

// The same, up to where fixes get pre_neighbor(). Neighbor::build has to follow. Without
// ghosts, communication sends nothing.
void prepare_for_lists(LAMMPS_NS::LAMMPS *lmp, bool sort, bool with_ghosts = true);

// The same, short of bins and lists.
void exchange_atoms(LAMMPS_NS::LAMMPS *lmp);

// The same between two steps, where the next kick still needs the forces.
void reneighbor_with_forces(LAMMPS_NS::LAMMPS *lmp);

bool sort_is_due(LAMMPS_NS::LAMMPS *lmp);

void drop_ghosts(LAMMPS_NS::LAMMPS *lmp);

// Makes ghosts and bonded lists for the atoms where they are, leaving their order alone.
void rebuild_host_ghosts(LAMMPS_NS::LAMMPS *lmp, bool with_pair_lists = true);

void set_box(LAMMPS_NS::LAMMPS *lmp, const Box &box);

// Lets LAMMPS shrink-wrap the box around atoms that lie between two corners.
void fit_box_to(LAMMPS_NS::LAMMPS *lmp, Vec3d lo, Vec3d hi);

// Forces and torques, from the atom `first` on to the last ghost.
void clear_host_forces(LAMMPS_NS::LAMMPS *lmp, int first);

}  // namespace gale
