// An error that stock raises in its loop over the atoms, and a twin when the host next waits.
#pragma once

#include <optional>
#include <utility>

#include "interface/tripwire.h"
#include "lmptype.h"
#include "resident/arrays.h"

namespace gale {

class LateError {
 public:
  Tripwire arm(ResidentSystem &system, LAMMPS_NS::bigint step) {
    armed_ = true;
    return {word_.on(system, 1), step + 1};
  }

  // The first step on which the wire was tripped. It is told once, to the rank that drives the
  // engine.
  std::optional<LAMMPS_NS::bigint> take(ResidentSystem &system) {
    if (!std::exchange(armed_, false)) return {};
    const std::int64_t stamp = download(system, word_.on(system, 1), 1)[0];
    if (stamp == 0) return {};
    word_.upload(system, {0});
    return stamp - 1;
  }

 private:
  DeviceArray<std::int64_t> word_{"tripwire"};
  bool armed_ = false;
};

}  // namespace gale
