#pragma once

#include <memory>

#include "force_field.h"
#include "interface/dynamics.h"

namespace gale {

// A system whose atoms stay on the device, in cell order, and feel `field`.
std::unique_ptr<Dynamics> make_resident(ForceField &field);

}  // namespace gale
