// A bonded style as a list of sub-styles, whether or not it is a hybrid. `Style` is Bond, Angle,
// Dihedral or Improper.
#pragma once

#include <string>
#include <vector>

#include "lammps.h"

namespace gale {

template <class Style>
struct BondedParts {
  explicit BondedParts(Style &whole);

  bool is_hybrid() const { return !keywords.empty(); }
  // Negative for a type that a hybrid leaves without a style.
  int part_of(int type) const { return is_hybrid() ? map[type] : 0; }
  // Clears the sums of the whole style and sizes its per-atom arrays, as its compute() begins by
  // doing.
  void begin_tally(int eflag, int vflag) const;

  Style &whole;
  std::vector<Style *> styles;
  std::vector<std::string> keywords;
  const int *map = nullptr;
};

// Whether the force of this LAMMPS's `angle_style cosine/delta` departs from its energy's gradient,
// as that of 4 Feb 2025 does.
bool cosine_delta_is_flawed(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
