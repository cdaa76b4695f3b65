// The build folder or the installation that the launcher is part of.
#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace gale {

inline std::filesystem::path launcher_home() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

// Its symbols are global, by which any other GALE on the plugin path sees that it is not wanted.
inline void *open_plugin(const std::filesystem::path &home) {
  void *plugin = dlopen((home / "plugins/galeplugin.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (plugin == nullptr) throw std::runtime_error(std::string("GALE cannot load: ") + dlerror());
  return plugin;
}

// LAMMPS looks into the user's folders first.
inline void offer_potentials(const std::filesystem::path &home) {
  const std::filesystem::path installed = home / "lammps-potentials";
  const std::string ours = std::filesystem::exists(installed) ? installed : home / "potentials";
  const char *theirs = std::getenv("LAMMPS_POTENTIALS");
  const std::string path = theirs != nullptr && *theirs != 0 ? theirs + (":" + ours) : ours;
  setenv("LAMMPS_POTENTIALS", path.c_str(), 1);
}

}  // namespace gale
