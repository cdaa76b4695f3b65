// What lets a fix, a compute or a bonded style take part in a resident run.
#pragma once

#include <string>
#include <vector>

#include "interface/bonded.h"

namespace gale {

class ResidentSystem;

class ResidentFix {
 public:
  virtual ~ResidentFix() noexcept(false) {}  // as the destructors of LAMMPS are

  // The setting that keeps this fix on the host, as in "with a region", or nothing.
  virtual std::string host_only() const { return {}; }
  // Whether the coming rebuild needs this fix's pre_exchange() on the host's atoms.
  virtual bool needs_host_rebuild() const { return false; }
  // The atoms have come to the host, and the fix's own per-atom arrays should follow.
  virtual void follow_to_host(ResidentSystem & /*run*/) {}
};

class ResidentTemperature {
 public:
  virtual ~ResidentTemperature() noexcept(false) {}
  virtual bool works_on_device() const = 0;
};

class ResidentBonded {
 public:
  virtual ~ResidentBonded() noexcept(false) {}
  virtual std::vector<BondedForm> forms_of(int type) const = 0;
};

}  // namespace gale
