#include "formulas/actions/motion.h"

#include "actions/runner.h"
#include "formulas/actions/spheres.h"

namespace gale {

GALE_ACTION(KickSpheres);
GALE_ACTION(TurnDipoles);
GALE_ACTION(TurnDipolesDlm);

GALE_ACTION(LimitedStep);
GALE_ACTION(CountSlowed);
GALE_ACTION(SafeTimeStep);
GALE_ACTION(BulkMotion);
GALE_ACTION(BulkRotation);
GALE_ACTION(RemoveBulkMotion);
GALE_ACTION(FollowPath);
GALE_ACTION(KickAlongAxes);
GALE_ACTION(FollowRotation);

}  // namespace gale
