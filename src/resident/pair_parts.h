// The pair style as a resident run divides it: itself, or a hybrid's sub-styles on the device and
// on the host.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "resident/device_style.h"

namespace LAMMPS_NS {
class PairHybrid;
}

namespace gale {

struct PairParts {
  struct Part {
    int index;              // in the hybrid
    LAMMPS_NS::Pair *pair;  // null under `pair_style none`, as `whole` is
    DevicePair *device;     // null on the host
  };

  // Sub-styles that give no forces are left out: `zero`, and those under `pair_modify compute no`.
  explicit PairParts(LAMMPS_NS::LAMMPS *lmp);

  // These need a part on the device.
  Backend &module() const { return on_device.front().device->module(); }
  ListRules list_rules() const;
  std::vector<int> engines_of_ranks(LAMMPS_NS::LAMMPS *lmp) const;  // collective
  // Differs after an init(), and when a part has been replaced or switched.
  std::vector<std::int64_t> signature() const;

  std::string title_of(const Part &part) const;  // of a sub-style, for the log
  // Whether the host's parts are all known to read just the positions of the atoms in their lists.
  bool host_keeps_to_types() const;

  LAMMPS_NS::Pair *whole;
  LAMMPS_NS::PairHybrid *hybrid;  // the same, or null
  std::vector<Part> on_device, on_host;
};

// Whether it is `pair_style none` or `zero`.
bool gives_no_forces(const LAMMPS_NS::Pair *pair);

// Whether the pair style, any of its sub-styles, or what stands for none runs on an engine.
bool has_device_pair(LAMMPS_NS::LAMMPS *lmp);

// The rules of the device's list, if that has the pairs which a compute or fix would get in stock.
std::optional<ListRules> rules_of_whole_list(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
