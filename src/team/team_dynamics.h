// Lets every rank of a team work with its engine as if it drove it, and with its own atoms as if
// they were the engine's.
#pragma once

#include <memory>

#include "interface/dynamics.h"
#include "team/routes.h"

namespace gale {

// All ranks make the same calls, with the same columns. Subsets, terms and the arrays of actions go
// by the engine's indices, and mean nothing on a rank that drives none. So do the alarms.
std::unique_ptr<Dynamics> make_team_dynamics(Routes &routes, Backend &module);

// The columns that any rank has. One with no atoms may lack some. Collective.
Columns columns_of_any_rank(Team &team, const Atoms &atoms);

}  // namespace gale
