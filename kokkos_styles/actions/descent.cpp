#include "formulas/actions/descent.h"

#include "actions/runner.h"

namespace gale {

GALE_ACTION(LargestForces);
GALE_ACTION(LargestDirection);
GALE_ACTION(WrapStart);
GALE_ACTION(ForceProducts);
GALE_ACTION(FireProducts);
GALE_ACTION(FireExtremes);
GALE_ACTION(FireHalt);
GALE_ACTION(FireStep);

}  // namespace gale
