#include "formulas/actions/biases.h"

#include "actions/runner.h"
#include "formulas/actions/swaps.h"

namespace gale {

GALE_ACTION(LinearPull);
GALE_ACTION(PullChunks);
GALE_ACTION(SwitchToSprings);
GALE_ACTION(RankCandidates);
GALE_ACTION(ReadAtoms);
GALE_ACTION(SetVelocities);

}  // namespace gale
