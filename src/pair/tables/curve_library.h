// The curves of one pair style. A function that is a multiple of a known one takes its curve, so
// pairs of types share curves, and a prefactor that fix adapt changes costs no new fit.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

#include "formulas/curve.h"
#include "interface/potentials.h"

namespace gale {

struct CannotTabulate : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct RadialValue {
  double force_over_r, energy;
};
using RadialFunction = std::function<RadialValue(double r)>;

class CurveLibrary {
 public:
  // A function's values at fixed places.
  struct Print {
    std::vector<double> values;
    std::size_t peak = 0;  // the largest

    void add(double value);
  };

  // Starts a round of use(). A curve lasts through one round in which it is not used.
  void begin();
  // Throws CannotTabulate.
  TabulatedSpec::Use use(const RadialFunction &function, double cutoff_sq);
  std::vector<std::shared_ptr<const Curve>> curves() const;  // of this round

 private:
  struct Entry {
    Print slopes, energies;
    std::shared_ptr<const Curve> curve;
  };

  std::vector<Entry> used_, spare_;
};

}  // namespace gale
