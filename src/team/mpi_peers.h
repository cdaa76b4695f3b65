// Carries the messages between engines.
#pragma once

#include <memory>

#include "interface/peers.h"
#include "lammps.h"

namespace gale {

// Collective. Null on a rank that drives no engine.
std::unique_ptr<Peers> make_peers(LAMMPS_NS::LAMMPS *lmp, bool drives, bool on_gpu);

}  // namespace gale
