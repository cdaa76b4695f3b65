// What the `gale` command and GALE_OPTIONS set.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "interface/engine.h"
#include "lammps.h"

namespace gale {

enum class Device : std::uint8_t { cuda, host, stock };

const char *name_of(Device device);
const char *name_of(Precision precision);

struct Settings {
  std::optional<Device> device;  // none for `auto`
  std::optional<Precision> precision;
  bool resident = true;
  bool debug = false;
  bool audit = false;
  bool keep_lists = false;
  int engines = 0;             // among the ranks of a resident run; 0 for one on each GPU
  int migrate = 0;             // rebuilds between the engines' trades of atoms; 0 for when it pays
  std::optional<bool> direct;  // whether MPI is handed the GPU's memory; none for where it is safe
  bool profile = false;
  std::vector<int> gpus;              // empty for all that are visible
  std::vector<std::string> tabulate;  // pair styles of the user's own; none is ever taken off
};

// Returns `settings` changed by keyword-value pairs. `source` names them in an error.
Settings parse_settings(LAMMPS_NS::LAMMPS *lmp, Settings settings,
                        const std::vector<std::string> &words, const std::string &source);

}  // namespace gale
