#include "formulas/actions/flow.h"

#include "actions/runner.h"

namespace gale {

GALE_ACTION(DriftInFlow);
GALE_ACTION(RemoveFlow);
GALE_ACTION(RestoreFlow);

}  // namespace gale
