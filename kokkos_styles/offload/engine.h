#pragma once

#include <memory>

#include "interface/engine.h"
#include "interface/kspace.h"
#include "interface/trials.h"

namespace gale {

std::unique_ptr<Engine> make_engine();
std::unique_ptr<KSpaceEngine> make_kspace_engine();
std::unique_ptr<TrialEngine> make_trial_engine();

}  // namespace gale
