#include "formulas/actions/descent.h"

#include "actions/runner.h"

namespace gale {

GALE_ACTION(LargestForces);
GALE_ACTION(FindExtreme);
GALE_ACTION(WrapStart);
GALE_ACTION(ForceProducts);
GALE_ACTION(ProductsForRegulator);
GALE_ACTION(MotionProducts);
GALE_ACTION(MotionForRegulator);

}  // namespace gale
