#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <string>

namespace gale {

inline const std::filesystem::path &module_folder() {
  static const char anchor = 0;
  Dl_info self{};
  dladdr(&anchor, &self);
  static const std::filesystem::path folder =
      std::filesystem::canonical(self.dli_fname).parent_path();
  return folder;
}

inline bool is_on_plugin_path() {
  const char *path = std::getenv("LAMMPS_PLUGIN_PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code ignored;
    if (std::filesystem::equivalent(folder, module_folder(), ignored)) return true;
  }
  return false;
}

// Opens a module that lies beside the calling one, and returns one of its functions. Modules keep
// their symbols to themselves, and are never closed: LAMMPS deletes styles after it closes a
// plugin.
inline void *open_sibling(const std::string &file, const char *function) {
  void *module = dlopen((module_folder() / file).c_str(), RTLD_NOW | RTLD_LOCAL);
  void *entry = module != nullptr ? dlsym(module, function) : nullptr;
  if (entry == nullptr) throw std::runtime_error("cannot load " + file + ": " + dlerror());
  return entry;
}

}  // namespace gale
