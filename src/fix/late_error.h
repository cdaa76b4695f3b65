// An error that stock raises in its loop over the atoms, and a twin when the host next waits.
#pragma once

#include <optional>
#include <utility>

#include "interface/tripwire.h"
#include "lmptype.h"
#include "resident/system.h"

namespace gale {

class LateError {
 public:
  Tripwire arm(ResidentSystem &system, LAMMPS_NS::bigint step) {
    armed_ = true;
    return {system.array(key(), 1), static_cast<double>(step + 1)};
  }

  // The first step on which the wire was tripped. It is told once, to the rank that drives the
  // engine.
  std::optional<LAMMPS_NS::bigint> take(ResidentSystem &system) {
    if (!std::exchange(armed_, false)) return {};
    double *word = system.array(key(), 1);
    double stamp = 0;
    system.download(word, &stamp, 1);
    if (stamp == 0) return {};
    const double clear = 0;
    system.upload(word, &clear, 1);
    return static_cast<LAMMPS_NS::bigint>(stamp) - 1;
  }

 private:
  Key key() const { return this; }

  bool armed_ = false;
};

}  // namespace gale
