// Fits arcs to functions that come from splines.
#pragma once

#include <functional>
#include <vector>

#include "interface/arcs.h"

namespace gale {

// The splines' pieces are `dr` long. Arcs span several where the functions are smooth enough, and
// otherwise follow each piece, with the noise of a file's last digits.
Arcs fit_arcs(const std::vector<std::function<double(double)>> &functions, double cutoff_sq,
              double dr);

}  // namespace gale
