#include "stock/named_atoms.h"

#include <algorithm>

#include "base/exactly.h"
#include "fix_restrain.h"
#ifdef GALE_HAS_COLVARS
#include "fix_colvars.h"
#endif

using namespace LAMMPS_NS;

namespace gale {

std::vector<int> atoms_named_by(const Fix &fix) {
#ifdef GALE_HAS_COLVARS
  if (const auto *colvars = exactly<FixColvars>(fix))
    return {colvars->taglist, colvars->taglist + colvars->num_coords};
#endif
  std::vector<int> ids;
  const auto *restrain = exactly<FixRestrain>(fix);
  for (int k = 0; restrain != nullptr && k < restrain->nrestrain; ++k) {
    const int count = std::max(restrain->rstyle[k] + 1, 2);  // bond, lbound, angle, dihedral
    ids.insert(ids.end(), restrain->ids[k], restrain->ids[k] + count);
  }
  return ids;
}

bool rests_at_end_of_step([[maybe_unused]] const Fix &fix) {
#ifdef GALE_HAS_COLVARS
  if (const auto *colvars = exactly<FixColvars>(fix)) return colvars->store_forces == 0;
#endif
  return false;
}

int *&map_array_of(Atom &atom) { return atom.map_array; }

}  // namespace gale
