// What fixes do in place of letting each atom follow its own force.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fix.h"
#include "interface/vec3.h"
#include "region.h"

namespace gale {

// Of fix setforce and aveforce, which overwrite forces and report their total.
struct Hold {
  Vec3<bool> axes;
  LAMMPS_NS::Region *region;  // or null
};
std::optional<Hold> hold_of(LAMMPS_NS::Fix &fix);

// For each owned atom the ID of its rigid body in this fix, or -1. Nothing for a fix without
// bodies.
std::optional<std::vector<int>> body_ids(LAMMPS_NS::Fix &fix);

// Notes the order in which the fix has its bodies, if it is one that sends them along with their
// atoms. The result puts that back, once the same atoms are here again in the same order.
std::function<void()> keep_order_of_bodies(LAMMPS_NS::Fix &fix);

}  // namespace gale
