// The back end under test, which GALE_TEST_DEVICE names.
#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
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

// The folder that a variable names, or else the one at `relative` from this program.
inline std::string folder(const char *variable, const char *relative) {
  const auto beside = std::filesystem::read_symlink("/proc/self/exe").parent_path() / relative;
  return std::filesystem::weakly_canonical(
      std::filesystem::absolute(environment(variable, beside)));
}
inline std::string plugin_folder() { return folder("LAMMPS_PLUGIN_PATH", "../plugins"); }
inline std::string potentials_folder() { return folder("LAMMPS_POTENTIALS", "../potentials"); }
// unittest/, with its cases/ and data/.
inline std::string test_folder() { return folder("GALE_TEST_FOLDER", "sources"); }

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

// Holds while it lives.
class Sabotaging {
 public:
  explicit Sabotaging(bool Sabotage::*what) {
    Sabotage sabotage;
    sabotage.*what = true;
    backend_.sabotage(sabotage);
  }
  Sabotaging(const Sabotaging &) = delete;
  Sabotaging &operator=(const Sabotaging &) = delete;
  ~Sabotaging() { backend_.sabotage({}); }

 private:
  Backend &backend_ = backend();
};

// The host back end runs each kernel's iterations in a random order.
struct Shuffling : Sabotaging {
  Shuffling() : Sabotaging(&Sabotage::shuffle) {}
};

inline bool device_is_present() {
  try {
    return !backend().devices().empty();
  } catch (const std::runtime_error &absent) {
    std::cout << "Skipping the " << device() << " tests: " << absent.what() << '\n';
    return false;
  }
}

}  // namespace gale::test
