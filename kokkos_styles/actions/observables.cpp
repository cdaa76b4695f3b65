#include "formulas/actions/observables.h"

#include "actions/runner.h"

namespace gale {

GALE_ACTION(WeighedPositions);
GALE_ACTION(DipoleMoment);
GALE_ACTION(Gyration);
GALE_ACTION(TorqueAbout);
GALE_ACTION(SquaredDisplacement);
GALE_ACTION(VelocityCorrelation);
GALE_ACTION(HeatFlux);
GALE_ACTION(SumOfValues);
GALE_ACTION(LargestValues);
GALE_ACTION(FirstWithValue);
GALE_ACTION(ValueOfAtom);
GALE_ACTION(AxisDyads);

}  // namespace gale
