// What GALE keeps for one LAMMPS instance, until `clear`.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/gpu_seat.h"
#include "base/repeated_lines.h"
#include "base/settings.h"
#include "base/traffic.h"
#include "base/words.h"
#include "lammps.h"

namespace gale {

class DevicePair;
class PrecisionWatch;
class ResidentSystem;
struct StepPlan;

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
  bool without_noise = false;         // while pair forces are being compared with stock's
  std::set<std::string> corrections;  // that the log has told of
  std::map<std::string, std::pair<std::string, std::string>> formulas;  // as given, and corrected

  std::shared_ptr<const StepPlan> plan;  // of the present run, or the last
  ResidentSystem *resident = nullptr;    // while steps are being taken on the device
  ResidentSystem *unmoved = nullptr;     // while fixes that move no atom are being set up
  std::shared_ptr<DevicePair> no_pair;   // serves `pair_style none` and `zero`
  Traffic traffic;
  RepeatedLines repeated;
  bool announced = false, wants_summary = true;
  bool in_run_command = false;  // so nothing comes between a set-up and its steps
  // For a pass over the host's atoms. Fresh memory would take longer to map than the pass takes.
  std::vector<double> scratch;

  Arithmetic arithmetic;  // of the engines; double from each init() until the watch has measured
  double clash_force = HUGE_VAL;
  bool force_field_changed = false;  // since the last measurement
  std::shared_ptr<PrecisionWatch> watch;

  // Amid resident steps only a fix asks for the forces on the host's atoms, to take differences.
  Arithmetic offloaded_arithmetic() const {
    return resident != nullptr ? Arithmetic{} : arithmetic;
  }
};

// The reference lasts as long as the process.
Instance &instance_of(LAMMPS_NS::LAMMPS *lmp);
// Starts afresh, with the settings of GALE_OPTIONS.
void reset_instance(LAMMPS_NS::LAMMPS *lmp);

inline Settings &settings_of(LAMMPS_NS::LAMMPS *lmp) { return instance_of(lmp).settings; }

// Room that lasts until the next call.
template <class T>
T *scratch_for(LAMMPS_NS::LAMMPS *lmp, std::size_t count) {
  std::vector<double> &room = instance_of(lmp).scratch;
  const std::size_t size = count * sizeof(T) / sizeof(double) + 1;
  if (room.size() < size) room = std::vector<double>(size + size / 16);
  return reinterpret_cast<T *>(room.data());
}

// A line of advice in the log.
inline std::string note_line(const std::string &text) { return "GALE note: " + text + "\n"; }
void note(LAMMPS_NS::LAMMPS *lmp, const std::string &text);

// Whether /gale styles give the right value where LAMMPS's code has a known fault.
inline bool corrects_stock(LAMMPS_NS::LAMMPS *lmp) {
  return settings_of(lmp).device != Device::stock;
}
// The same, with one note of what is `right`. It is for init(), so that no thermo table is broken.
bool correct_stock(LAMMPS_NS::LAMMPS *lmp, const std::string &right);

}  // namespace gale
