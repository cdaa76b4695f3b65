#pragma once

#include <memory>

#include "interface/engine.h"
#include "interface/kspace.h"

namespace gale {

std::unique_ptr<Engine> make_engine();
std::unique_ptr<KSpaceEngine> make_kspace_engine();

}  // namespace gale
