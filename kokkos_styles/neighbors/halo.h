// The ghosts of a resident system. This is the one place that makes them.
#pragma once

#include "core/buffer.h"
#include "neighbors/particles.h"

namespace gale {

// Fills `ghosts` with every periodic image that lies within `reach` of the box.
void make_halo(const Particles &atoms, const Box &box, double reach, Buffer<Image> &ghosts);

}  // namespace gale
