// Follows references to computes, fixes, variables and regions, to find what has to be on the host
// when they are evaluated.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "plan/footprints.h"
#include "plan/formula.h"

namespace LAMMPS_NS {
class Dump;
}

namespace gale {

class Needs {
 public:
  explicit Needs(LAMMPS_NS::LAMMPS *lmp) : lmp_(lmp) {}

  Fields fields() const { return fields_; }
  // The first thing that needs a neighbor list on the host, or else per-atom data from the device,
  // as in "compute 2 (coord/atom)".
  const std::string &cause() const { return cause_; }
  // Whether random numbers are drawn for the atoms in the host's order.
  bool goes_by_order() const { return goes_by_order_; }
  // What the device reads for xcm(), x[7] and their like.
  Columns measured() const { return measured_; }

  // The temperatures that are read, if nothing else is but the forces' totals and plain numbers.
  std::optional<std::vector<LAMMPS_NS::Compute *>> temperatures_alone() const;

  Needs &add(Fields fields, const std::string &cause = {});
  Needs &add_arguments(const Listed &style);
  // As DeviceStyle::inputs() gives them. The device evaluates any atom-style variable among them.
  Needs &add_references(const Words &words);
  Needs &add_variable(const std::string &name, bool on_device = false);
  Needs &add_compute(LAMMPS_NS::Compute *compute);
  Needs &add_thermo();
  Needs &add_dump(int index);

 private:
  void add_words(const std::string &style, const Words &words, int traits);
  void add_reference(const std::string &word);
  void add_fix_output(LAMMPS_NS::Fix *fix);
  // What the device does for a formula: nothing, its terms that look at atoms, or those and all
  // that differs from atom to atom.
  enum class Share : std::uint8_t { none, measured, per_atom };

  void add_formula(const std::string &text, const std::string &owner, Share share = Share::none);
  void add_term(const Formula &term, const std::string &owner, Share share);
  void add_function(const Formula &function, const std::string &owner, bool on_device);
  void add_keyword(const std::string &word, const std::string &owner);
  void add_text(const std::string &text);
  void add_region(const std::string &id);
  void add_fix_energies(bool coupled);
  bool is_new(const std::string &name) { return seen_.insert(name).second; }

  LAMMPS_NS::LAMMPS *lmp_;
  Fields fields_;
  bool goes_by_order_ = false, reads_more_than_totals_ = false;
  std::vector<LAMMPS_NS::Compute *> temperatures_;
  bool within_atom_style_ = false;
  Columns measured_ = 0;
  std::string cause_;
  std::set<std::string> seen_;
};

// "fix 3 (drag)"
std::string title_of(const LAMMPS_NS::Fix &fix);
std::string title_of(const LAMMPS_NS::Compute &compute);

// Of the variables of pair_style hybrid/scaled.
Needs needs_of_scales(LAMMPS_NS::LAMMPS *lmp);

// Whether it finds its global values with no per-atom data on the host.
bool works_on_device(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::Compute *compute);

// Whether per-atom data has to come to the host for them.
constexpr bool brings_atoms(Fields fields) {
  return fields.has_any(column::motion | column::tallies | field::lists | field::computed);
}

}  // namespace gale
