// LAMMPS's bonds, angles, dihedrals and impropers, for the engines of a resident run.
#pragma once

#include <array>
#include <string>

#include "resident/terms.h"

namespace gale {

// How far apart a term's atoms may be at set-up, if their periodic images are to be beyond doubt.
double room_for_a_term(LAMMPS_NS::LAMMPS *lmp);

// For each BondedClass, the style and what keeps it on the host, or nothing. Collective.
std::array<std::string, bonded_classes> why_bonded_on_host(LAMMPS_NS::LAMMPS *lmp);

// For the other classes; null if there are none.
std::unique_ptr<ResidentTerm> make_bonded_term(LAMMPS_NS::LAMMPS *lmp, Routes &routes,
                                               const std::vector<bool> &on_host);

// If the term has such water, makes each molecule's atoms partners of one another.
void join_four_site_water(LAMMPS_NS::LAMMPS *lmp, Routes &routes, const TermSpec &term);

void compute_bonded_on_host(LAMMPS_NS::LAMMPS *lmp, const std::vector<bool> &classes, int eflag,
                            int vflag);

// A hybrid's own lists are outdated after resident steps. Call this before offloaded steps that
// have had no set-up.
void relist_bonded_hybrids(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
