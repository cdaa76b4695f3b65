// The rotations of ellipsoids that can be shown to hold no heat, now or later in the run: shape and
// wells are symmetric about the axis, nothing else turns the particle, and it has no spin about it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lammps.h"

namespace gale {

class IdleRotations {
 public:
  IdleRotations() = default;
  IdleRotations(LAMMPS_NS::LAMMPS *lmp, int group_bit);  // collective

  // How many a member of the group has.
  int of(int type, int mask) const {
    return by_type_.empty() || (mask & turned_) != 0 ? 0 : by_type_[type];
  }
  // If all members have the same number, that.
  std::optional<int> of_each() const { return of_each_; }
  // A style that may or may not turn particles that would otherwise have some, or nothing.
  const std::string &doubt() const { return doubt_; }

 private:
  std::vector<int> by_type_;
  int turned_ = 0;  // group bits
  std::optional<int> of_each_ = 0;
  std::string doubt_;
};

}  // namespace gale
