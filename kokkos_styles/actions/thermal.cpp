#include "formulas/actions/thermal.h"

#include "actions/runner.h"
#include "formulas/actions/heat.h"

namespace gale {

GALE_ACTION(ThermalEnergy);
GALE_ACTION(GroupMomentum);
GALE_ACTION(LargestMomentum);
GALE_ACTION(BinMomenta);
GALE_ACTION(ScaleThermal);
GALE_ACTION(RegulatedEnergy);
GALE_ACTION(BathForce);
GALE_ACTION(BathNoise);
GALE_ACTION(BathPower);
GALE_ACTION(MeasureReservoir);
GALE_ACTION(HeatReservoir);
GALE_ACTION(HeatAndShift);

}  // namespace gale
