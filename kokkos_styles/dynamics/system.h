#pragma once

#include <memory>

#include "interface/dynamics.h"

namespace gale {

// A system whose atoms stay on the device, in cell order.
std::unique_ptr<Dynamics> make_dynamics(Peers &peers);

}  // namespace gale
