// Finds the atoms in a region that a Selection cannot hold itself: one of the rarer shapes, or a
// union or an intersection. It takes a kernel for each of its parts.
#pragma once

#include <cstdint>

#include "formulas/region_parts.h"
#include "interface/action.h"

namespace gale {

struct MarkPart : Action {
  static constexpr const char *label = "gale::mark_part";
  std::uint32_t *marks;  // in the device's order; after the last part, the lowest bit is the answer
  RegionPart part;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    marks[i] = part.mark(marks[i], atoms.x[i]);
  }
};

}  // namespace gale
