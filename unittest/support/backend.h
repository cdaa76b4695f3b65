// The back end under test, which GALE_TEST_DEVICE names.
#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

#include "interface/backend.h"

namespace gale::test {

constexpr int exit_skipped = 77;

inline std::string environment(const char *name, const std::string &otherwise) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

inline std::string device() { return environment("GALE_TEST_DEVICE", "host"); }
inline bool on_gpu() { return device() == "cuda"; }
inline std::string plugin_folder() { return environment("LAMMPS_PLUGIN_PATH", GALE_PLUGIN_DIR); }

// The same object that the plugin works with.
inline Backend &backend() {
  static Backend *const opened = [] {
    const std::string path = plugin_folder() + "/libgale_" + device() + ".so";
    void *module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (module == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<BackendEntry *>(dlsym(module, backend_entry))();
  }();
  return *opened;
}

inline bool device_is_present() {
  try {
    return !backend().devices().empty();
  } catch (const std::runtime_error &absent) {
    std::cout << "Skipping the " << device() << " tests: " << absent.what() << '\n';
    return false;
  }
}

}  // namespace gale::test
