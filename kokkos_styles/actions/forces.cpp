#include "formulas/actions/forces.h"

#include "actions/runner.h"
#include "formulas/actions/net_forces.h"

namespace gale {

GALE_ACTION(SetForce);
GALE_ACTION(AddForce);
GALE_ACTION(AddedVirial);
GALE_ACTION(Flatten);
GALE_ACTION(CompareForces);
GALE_ACTION(SumOfNetForces);
GALE_ACTION(LargestNetForces);
GALE_ACTION(ClearVirials);

}  // namespace gale
