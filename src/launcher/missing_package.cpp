// Adds to LAMMPS's error about a missing package how to get it.

#include <dlfcn.h>
#include <mpi.h>

#include <array>
#include <cstdio>
#include <regex>
#include <string>

#include "library.h"

namespace {

std::string way_to_add(const std::string &package) {
#if defined(GALE_OWN_LAMMPS)
  return "build your LAMMPS with -DPKG_" + package + "=ON, and then GALE again";
#elif defined(GALE_FROM_PIP)
  return "pip install GALE's source with CMAKE_ARGS='-DGALE_MANY_PACKAGES=ON "
         "-DGALE_EXTRA_PACKAGES=" GALE_EXTRA_PACKAGES +
         package + "' in the environment";
#else
  return "run 'tools/setup --packages " GALE_EXTRA_PACKAGES + package + "' in GALE's source";
#endif
}

void advise(const char *message) {
  static const std::regex words("(?:part of the|without) ([-A-Z0-9]+) package");
  std::cmatch found;
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0 && std::regex_search(message, found, words) &&
      lammps_config_has_package(found.str(1).c_str()) == 0) {
    std::fflush(nullptr);
    std::fprintf(stderr, "GALE note: to add the %s package, %s\n", found.str(1).c_str(),
                 way_to_add(found.str(1)).c_str());
  }
}

}  // namespace

// Takes the place of LAMMPS's own, which the launcher and the Python module call after each error.
[[gnu::visibility("default")]] int lammps_get_last_error_message(void *handle, char *buffer,
                                                                 int buf_size) {
  const auto stock = reinterpret_cast<decltype(&lammps_get_last_error_message)>(
      dlsym(RTLD_NEXT, "lammps_get_last_error_message"));
  if (buffer == nullptr) return stock(handle, buffer, buf_size);
  std::array<char, 4096> message{};
  const int kind = stock(handle, message.data(), message.size());
  std::snprintf(buffer, buf_size, "%s", message.data());
  advise(message.data());
  return kind;
}
