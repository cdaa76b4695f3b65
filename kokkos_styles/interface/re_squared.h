// The coefficients of the RE-squared potential.
#pragma once

#include <vector>

#include "interface/vec3.h"

namespace gale {

struct ReSquaredSpec {
  struct Shape {
    Vec3d axes;  // the semi-axes; all 0 for a Lennard-Jones sphere
    Vec3d well;

    GALE_INLINE double volume() const { return axes.x * axes.y * axes.z; }  // over 4 pi / 3
  };
  struct Pair {
    double cutoff_sq;
    double energy;  // Hamaker's constant, or epsilon for two spheres
    double sigma;
    double offset;  // of two spheres' energy
  };

  std::vector<Shape> shapes;  // by type
  std::vector<Pair> pairs;
};

}  // namespace gale
