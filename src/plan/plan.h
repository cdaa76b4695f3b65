// Where each part of a step runs. The plan is made at set-up, and the loop, the log and `gale info`
// all read it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plan/footprints.h"
#include "plan/obstacles.h"
#include "stock/internals.h"

namespace gale {

// Something that runs on the host, and the fields that it needs there.
struct Visitor {
  std::string name;  // for the summary line, as in "fix 4 ave/atom"
  Fields reads = 0, writes = 0;
  int group_bit = 0;  // of a dump that reads no more than some columns of a small group
};

struct Task : Visitor {
  enum Way : std::uint8_t { on_device, visit_by_group, visit };

  LAMMPS_NS::Fix *fix = nullptr;
  Way way = visit;
  bool by_ids = false;  // whether such a group is of the atoms that the fix names
  int period = 1;
  When when = When::always;
  const LAMMPS_NS::bigint *next_step = nullptr;
  // Of an average that samples only these and the totals of the forces.
  std::optional<std::vector<LAMMPS_NS::Compute *>> sampled_temperatures;

  // On other steps its hook returns at once.
  bool acts_on(LAMMPS_NS::bigint step) const;
};

struct StepPlan {
  std::vector<Obstacle> obstacles;
  bool resident() const { return obstacles.empty(); }

  // The rest is for a resident run.
  bool minimizing = false;
  std::array<std::vector<Task>, hooks> tasks;
  bool has_host_forces = false;
  Visitor host_forces;            // the force terms that the device lacks
  std::optional<Visitor> scales;  // the variables of hybrid/scaled
  Visitor thermo;
  std::vector<Visitor> dumps;
  bool looks_at_neighbors = false;  // a compute on the device
  // A fix may go by the order of the host's atoms, so these are sorted on stock's steps.
  bool sorts_atoms = false;
  // On several ranks, only LAMMPS's own exchange of atoms gives that order, or `atom_modify
  // first`'s.
  bool exchanges_atoms = false;
  int engines = 1;
  std::string steady_visitor;  // a part that brings all atoms to the host at every step, if any

  std::vector<std::string> notes;   // for the log
  std::vector<std::string> layout;  // for `gale info`, a line for each part
};

// Call after init(), with the host's lists built.
std::shared_ptr<const StepPlan> make_plan(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
