#include "formulas/actions/walls.h"

#include "actions/runner.h"
#include "formulas/actions/indenter.h"

namespace gale {

GALE_ACTION(PointWalls);
GALE_ACTION(EllipsoidWalls);
GALE_ACTION(Reflect);
GALE_ACTION(RegionWall);
GALE_ACTION(Indent);

}  // namespace gale
