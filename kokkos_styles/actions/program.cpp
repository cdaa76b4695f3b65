#include "formulas/actions/program.h"

#include "actions/runner.h"
#include "formulas/actions/regions.h"

namespace gale {

GALE_ACTION(RunProgram);
GALE_ACTION(MarkRegion);
GALE_ACTION(MarkPart);
GALE_ACTION(FindMembers);
GALE_ACTION(ToDeviceOrder);
GALE_ACTION(KeepValues);

}  // namespace gale
