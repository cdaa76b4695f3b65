// The definitions of LAMMPS's variables, which the releases store differently.
#pragma once

#include <optional>
#include <string>

#include "lammps.h"

namespace gale {

// As in the command, or empty if there is no such variable.
std::string style_of_variable(LAMMPS_NS::LAMMPS *lmp, const std::string &name);
bool is_atom_style(LAMMPS_NS::LAMMPS *lmp, const std::string &name);  // or atomfile-style

// The formula that gives a variable's value, which may be empty, or nothing if code does.
std::optional<std::string> formula_of(LAMMPS_NS::LAMMPS *lmp, const std::string &name);

}  // namespace gale
