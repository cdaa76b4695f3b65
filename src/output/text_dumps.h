// Dump styles atom, custom and xyz, whose rows GALE formats on the rank's cores.
#pragma once

#include <functional>
#include <string>

#include "lammps.h"

namespace gale {

// LAMMPS gives dump styles no suffix, so these take the place of its own.
void take_over_text_dumps(LAMMPS_NS::LAMMPS *lmp);

// While `steps` are taken, and only then, a frame may be written in the background. Every frame is
// in its file when this returns or throws.
void with_dumps_in_background(LAMMPS_NS::LAMMPS *lmp, const std::function<void()> &steps);

// Both raise LAMMPS's error if a write has failed. The first is for code that may read the files.
void wait_for_dumps(LAMMPS_NS::LAMMPS *lmp);
void check_dumps(LAMMPS_NS::LAMMPS *lmp);

// For `gale info`: an indented line for each of these dumps.
std::string dump_statistics(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
