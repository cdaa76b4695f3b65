// What GALE keeps for one LAMMPS instance, until `clear`.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/gpu_seat.h"
#include "base/settings.h"
#include "base/traffic.h"
#include "lammps.h"

namespace gale {

class ResidentSystem;
struct StepPlan;

using Words = std::vector<std::string>;

// The command that made a stock fix or compute, from its ID on.
struct Definition {
  const void *object;
  Words words;
};

struct Instance {
  Settings settings;
  GpuSeat gpu;
  bool suffix_seen = false;  // the user has asked for GALE, so no run may be silent
  std::map<std::string, Definition> fixes, computes;  // by ID
  std::uint32_t noise_streams = 0;

  std::shared_ptr<const StepPlan> plan;  // of the present run, or the last
  ResidentSystem *resident = nullptr;    // while steps are being taken on the device
  Traffic traffic;
  bool wants_summary = true;
};

// The reference lasts as long as the process.
Instance &instance_of(LAMMPS_NS::LAMMPS *lmp);
// Starts afresh, with the settings of GALE_OPTIONS.
void reset_instance(LAMMPS_NS::LAMMPS *lmp);

inline Settings &settings_of(LAMMPS_NS::LAMMPS *lmp) { return instance_of(lmp).settings; }

// A line of advice in the log.
void note(LAMMPS_NS::LAMMPS *lmp, const std::string &text);

}  // namespace gale
