// The per-atom values that the device has, under LAMMPS's names. Formulas, reductions and averages
// all read them here.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute.h"
#include "fix.h"
#include "formulas/actions/program.h"
#include "resident/system.h"

namespace gale {

// By its name in a formula or in compute property/atom; nothing, if the device lacks it.
std::optional<AtomValue> atom_attribute(const LAMMPS_NS::Atom &atom, const std::string &word);

// A /gale compute or fix with per-atom output, unless its host_only() says otherwise.
class AtomSource {
 public:
  virtual ~AtomSource() noexcept(false) {}
  // From 0, for this step. There is none where stock has an error to raise.
  virtual std::optional<AtomValue> column(ResidentSystem &system, int k) = 0;
};

// A per-atom vector, or from 1 on a column of an array. Those of ke/atom, pe/atom, stress/atom and
// property/atom take no kernel, so they stay stock classes.
class SourceColumn {
 public:
  SourceColumn(LAMMPS_NS::LAMMPS *lmp, bool of_fix, const std::string &id, int index);

  std::string obstacle() const;  // as DeviceStyle::host_only() puts it
  // For this step. There is none if the tallies are not on the device.
  std::optional<AtomValue> value(ResidentSystem &system) const;

 private:
  template <class Style>
  std::string obstacle_in(const Style *style) const;
  std::optional<std::string> obstacle_in_stock_compute() const;
  std::optional<AtomValue> property() const;

  LAMMPS_NS::LAMMPS *lmp_;
  LAMMPS_NS::Compute *compute_;
  LAMMPS_NS::Fix *fix_;
  int index_;
};

// The values in their order, as many at a time as a kernel takes.
std::vector<AtomValues> in_batches(const std::vector<AtomValue> &values);

// Writes a row of values for each selected atom, in the host's order.
void keep_values(ResidentSystem &system, Key key, const Selection &selection,
                 const std::vector<AtomValue> &values, double *rows, const Keeping &how = {});

}  // namespace gale
