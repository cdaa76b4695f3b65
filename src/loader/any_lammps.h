// What the loader asks of a LAMMPS that may be of any version. Each symbol is weak, so that the
// loader opens in all of them, and none depends on the layout of a class.
#pragma once

#include <mpi.h>

#include <string>

#include "library.h"
#include "utils.h"

#pragma weak lammps_config_has_mpi_support
#pragma weak lammps_config_has_package
#pragma weak lammps_extract_global
#pragma weak lammps_extract_setting
#pragma weak lammps_version

// NOLINTBEGIN(readability-redundant-declaration)
namespace LAMMPS_NS::utils {
[[gnu::weak]] void logmesg(LAMMPS *, const std::string &);
[[gnu::weak]] void fmtargs_logmesg(LAMMPS *, fmt::string_view, fmt::format_args);
[[gnu::weak]] std::string strip_style_suffix(const std::string &, LAMMPS *);
}  // namespace LAMMPS_NS::utils
// NOLINTEND(readability-redundant-declaration)
