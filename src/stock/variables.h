// The definitions of LAMMPS's variables, which the releases store differently.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "lammps.h"
#include "region.h"

namespace gale {

// As in the command, or empty if there is no such variable.
std::string style_of_variable(LAMMPS_NS::LAMMPS *lmp, const std::string &name);
bool is_atom_style(LAMMPS_NS::LAMMPS *lmp, const std::string &name);  // or atomfile-style

// The formula that gives a variable's value, which may be empty, or nothing if code does.
std::optional<std::string> formula_of(LAMMPS_NS::LAMMPS *lmp, const std::string &name);
void set_formula(LAMMPS_NS::LAMMPS *lmp, const std::string &name, const std::string &formula);
// By name, of all variables of these two styles.
std::map<std::string, std::string> equal_and_atom_formulas(LAMMPS_NS::LAMMPS *lmp);

// The region of rmask() or of a group function. No ID is all of space, and null.
LAMMPS_NS::Region *region_in_formula(LAMMPS_NS::LAMMPS *lmp, const std::string &id);

}  // namespace gale
