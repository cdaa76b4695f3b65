// Whether the LAMMPS of this process is the one that GALE was built for.
#pragma once

#include <string>

namespace gale {

// Each gives the first difference, as the end of "GALE was built for ...", or nothing.
std::string build_difference(void *lmp);
// Only for a LAMMPS in which the above finds none.
std::string layout_difference(void *lmp);

}  // namespace gale
