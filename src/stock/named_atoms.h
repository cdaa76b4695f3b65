// The fixes that find their few atoms by ID, and look at no others: restrain and colvars.
#pragma once

#include <vector>

#include "atom.h"
#include "fix.h"

namespace gale {

// Those of colvars are known only after its set-up. An ID may come twice.
std::vector<int> atoms_named_by(const LAMMPS_NS::Fix &fix);
// Whether its end_of_step() has nothing to do.
bool rests_at_end_of_step(const LAMMPS_NS::Fix &fix);
// Where Atom::map() looks, in the style `array`.
int *&map_array_of(LAMMPS_NS::Atom &atom);

}  // namespace gale
