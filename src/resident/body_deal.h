// Hands each rigid body, with all its atoms, to every engine that owns one of them.
#pragma once

#include <vector>

#include "stock/bodies.h"
#include "team/routes.h"

namespace gale {

// An engine's bodies, as BodyTable describes them. None of it depends on which rank has which atom.
struct DealtBodies {
  std::vector<RigidBody> bodies;  // by ID, the counted ones first
  int counted = 0;
  std::vector<int> sizes;
  std::vector<int> roster;  // each body's atoms by ascending ID
  std::vector<BodyMember> members;
  std::vector<Posture> postures;

  // Over all engines.
  std::int64_t all_bodies = 0, all_members = 0;
  int largest = 0;
};

// Collective.
DealtBodies deal_bodies(LAMMPS_NS::LAMMPS *lmp, Routes &routes, StockBodies &stock);

}  // namespace gale
