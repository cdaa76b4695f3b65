// Carries the messages between engines.
#pragma once

#include <memory>

#include "base/gpu_seat.h"
#include "interface/peers.h"
#include "lammps.h"

namespace gale {

// Collective. Null on a rank that drives no engine. Engines on the host have no `seat`.
std::unique_ptr<Peers> make_peers(LAMMPS_NS::LAMMPS *lmp, bool drives, const GpuSeat *seat);

}  // namespace gale
