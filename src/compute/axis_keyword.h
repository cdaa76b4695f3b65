// The keyword `axis` of the styles that go by one axis of each ellipsoid.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "atom.h"
#include "domain.h"
#include "error.h"
#include "formulas/body_axis.h"
#include "stock/internals.h"

namespace gale {

// Errors begin with the `title`.
inline BodyAxis read_axis(LAMMPS_NS::LAMMPS *lmp, const char *title, const std::string &word) {
  LAMMPS_NS::Error &error = *lmp->error;
  const std::array<std::string, 4> names{"auto", "x", "y", "z"};
  const auto *found = std::find(names.begin(), names.end(), word);
  if (found == names.end())
    error.all(FLERR, "{} axis must be auto, x, y or z, and not {}", title, word);
  if (lmp->atom->ellipsoid_flag == 0) error.all(FLERR, "{} requires atom style ellipsoid", title);
  if (has_superellipsoids(lmp)) error.all(FLERR, "{} does not take superellipsoids", title);
  const BodyAxis axis{static_cast<int>(found - names.begin()) - 1, lmp->domain->dimension == 2};
  if (axis.planar && axis.named == 2)
    error.all(FLERR, "{} axis z points out of the plane of a 2d simulation", title);
  return axis;
}

}  // namespace gale
