// Where a k-space style runs.
#pragma once

#include <optional>
#include <string>

#include "base/settings.h"
#include "interface/backend.h"
#include "lammps.h"

namespace gale {

// It follows GALE's pair style, whose precision it shares. Beside a pair style that is not GALE's,
// it goes by the settings, in double.
class KSpacePlacement {
 public:
  explicit KSpacePlacement(LAMMPS_NS::LAMMPS *lmp) : lmp_(lmp) {}

  void forget() { alone_.reset(); }
  Backend *module();  // null for the stock code
  // Of a style that runs on an engine while the pair style does not.
  std::optional<Device> alone() const { return alone_ != Device::stock ? alone_ : std::nullopt; }

 private:
  Device choose_alone() const;

  LAMMPS_NS::LAMMPS *lmp_;
  std::optional<Device> alone_;
};

}  // namespace gale
