// The energy that a change of coefficients and charges would add.
#pragma once

#include <optional>
#include <vector>

#include "interface/dynamics.h"

namespace gale {

// Both states are evaluated in double on a copy of the atoms, so the run's forces, lists and
// coefficients stay as they are. The sums are the two energies. The pointers are the host's.
struct Perturbation {
  static constexpr const char *label = "gale::perturbation";
  static constexpr Columns writes = 0;

  struct State {
    PairSpecs pairs;
    std::optional<KSpaceSpec> kspace;
  };

  const State *before, *after;
  const std::vector<double> *added_charges;  // by type, to the selected group; may be empty
  const ListRules *rules;
  const Request *request;
  Box box;
};

}  // namespace gale
