// The per-atom values that the device has, under LAMMPS's names. Formulas, reductions and averages
// all read them here. Per-atom computes stay stock classes: the device does their work for whoever
// reads them. One that takes a kernel of its own leaves its results in an AtomValue::stored.
#pragma once

#include <optional>
#include <string>

#include "compute.h"
#include "formulas/atom_value.h"
#include "resident/system.h"

namespace gale {

// By its name in a formula or in compute property/atom; nothing, if the device lacks it.
std::optional<AtomValue> atom_attribute(const LAMMPS_NS::Atom &atom, const std::string &word);

// A per-atom compute's vector, or from 1 on a column of its array.
class ComputedColumn {
 public:
  ComputedColumn(LAMMPS_NS::LAMMPS *lmp, const std::string &id, int index);

  std::string obstacle() const;  // as DeviceStyle::host_only() puts it
  // For this step. There is none if the tallies are not on the device.
  std::optional<AtomValue> value(ResidentSystem &system) const;

 private:
  std::optional<AtomValue> property() const;

  LAMMPS_NS::LAMMPS *lmp_;
  LAMMPS_NS::Compute *compute_;
  int index_;
};

}  // namespace gale
