#include "formulas/actions/program.h"

#include "actions/runner.h"

namespace gale {

GALE_ACTION(RunProgram);
GALE_ACTION(MarkRegion);
GALE_ACTION(FindMembers);
GALE_ACTION(ToDeviceOrder);

}  // namespace gale
