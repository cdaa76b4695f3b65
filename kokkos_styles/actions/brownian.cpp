#include "formulas/actions/brownian.h"

#include "actions/runner.h"
#include "formulas/actions/alignment.h"

namespace gale {

GALE_ACTION(BrownianStep);
GALE_ACTION(BrownianSphereStep);
GALE_ACTION(BrownianEllipsoidStep);
GALE_ACTION(SelfPropulsion);
GALE_ACTION(GjfForces);
GALE_ACTION(GjfStep);
GALE_ACTION(AlignAxes);

}  // namespace gale
