// The splines that EAM and ADP make of their files.
#pragma once

#include <vector>

#include "interface/many_body.h"

namespace gale {

// Stock keeps seven coefficients at each of the points 1 to n; the last four are the cubic.
inline std::vector<Cubics> cubics(double ***splines, int count, int points) {
  std::vector<Cubics> result(count);
  for (int s = 0; s < count; ++s) {
    for (int m = 1; m < points; ++m) {
      const double *c = splines[s][m];
      result[s].push_back({c[3], c[4], c[5], c[6]});
    }
  }
  return result;
}

}  // namespace gale
