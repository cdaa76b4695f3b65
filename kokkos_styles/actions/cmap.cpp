#include "formulas/actions/cmap.h"

#include "actions/runner.h"

namespace gale {

GALE_ACTION(PlaceCorners);
GALE_ACTION(CrossTermForces);

}  // namespace gale
