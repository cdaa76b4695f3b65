// What GALE has to know of LAMMPS's own objects and they do not tell.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lammps.h"
#include "lmptype.h"

namespace LAMMPS_NS {
class Compute;
class Dump;
class Fix;
class Pair;
class Region;
}  // namespace LAMMPS_NS

namespace gale {

// The points of a step at which fixes act, in their order.
enum Hook : std::uint8_t {
  initial_integrate,
  post_integrate,
  pre_exchange,
  pre_neighbor,
  post_neighbor,
  pre_force,
  pre_reverse,
  post_force,
  final_integrate,
  end_of_step,
  hooks
};

struct HookedFix {
  LAMMPS_NS::Fix *fix;
  int period;  // Modify calls it on the multiples of this
};

// As of the last init(): `run ... pre no` leaves out a fix that has been defined since.
std::vector<HookedFix> fixes_at(LAMMPS_NS::LAMMPS *lmp, Hook hook, bool minimizing);
void call_hook(LAMMPS_NS::Fix &fix, Hook hook, bool minimizing, int eflag, int vflag);

// Where an averaging or printing fix keeps the next step on which it acts; null for any other.
const LAMMPS_NS::bigint *next_sample_of(LAMMPS_NS::Fix &fix);

struct ThermoInputs {
  LAMMPS_NS::Compute *temperature, *pressure;  // either may be null
  std::vector<std::string> words;              // its keywords, and c_ID, f_ID and v_name
};
ThermoInputs thermo_inputs(LAMMPS_NS::LAMMPS *lmp);

// The attributes and references that a dump reads, or nothing if these are not known.
std::optional<std::vector<std::string>> dump_inputs(LAMMPS_NS::Dump &dump);

LAMMPS_NS::Compute *temperature_of_pressure(LAMMPS_NS::Compute &pressure);  // may be null
int second_group_of(const LAMMPS_NS::Compute &group_group);

bool comm_limits_ghosts(LAMMPS_NS::LAMMPS *lmp);
bool comm_reduces_ghosts(LAMMPS_NS::LAMMPS *lmp);
bool has_superellipsoids(LAMMPS_NS::LAMMPS *lmp);
bool scales_by_atom(LAMMPS_NS::Pair *pair);  // pair_style hybrid/scaled with an atom-style variable

}  // namespace gale
