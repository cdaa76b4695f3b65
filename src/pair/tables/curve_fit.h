// Fits a curve to a function, and halves its pieces until they match.
#pragma once

#include <functional>
#include <memory>

#include "formulas/curve.h"

namespace gale {

// Of u, between 0 and 1.
using CurveSource = std::function<CurvePoint<double>(double)>;

// Null if the function is too rough, or its slope is not its energy's.
std::shared_ptr<const Curve> fit_curve(const CurveSource &source);

}  // namespace gale
