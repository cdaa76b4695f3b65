// Compares the release, the integer sizes, the MPI library and the C++ standard.

#include "loader/fit.h"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <string_view>

#include "loader/any_lammps.h"
#include "version.h"

// The tests build loaders that expect another LAMMPS.
#ifndef GALE_EXPECTED_VERSION
#ifdef LAMMPS_UPDATE
#define GALE_EXPECTED_VERSION LAMMPS_VERSION " - " LAMMPS_UPDATE
#else
#define GALE_EXPECTED_VERSION LAMMPS_VERSION
#endif
#endif
#ifndef GALE_EXPECTED_BIGINT
#define GALE_EXPECTED_BIGINT 8
#endif
#ifndef GALE_EXPECTED_MPI
#if defined(MPI_STUBS)
#define GALE_EXPECTED_MPI "LAMMPS MPI STUBS"
#elif defined(OPEN_MPI)
#define GALE_EXPECTED_MPI "Open MPI"
#else
#define GALE_EXPECTED_MPI "MPICH"
#endif
#endif

namespace gale {
namespace {

// No function of LAMMPS tells an update or a snapshot from the release whose date it bears, but the
// title of `lmp -help` does. This looks for it among the constants of the file that holds LAMMPS.
int read_title(dl_phdr_info *file, std::size_t, void *release) {
  Dl_info lammps{};
  link_map *map = nullptr;
  dladdr1(reinterpret_cast<void *>(&lammps_version), &lammps, reinterpret_cast<void **>(&map),
          RTLD_DL_LINKMAP);
  if (map == nullptr || map->l_addr != file->dlpi_addr) return 0;
  constexpr std::string_view title = "Massively Parallel Simulator - ";
  for (int k = file->dlpi_phnum - 1; k >= 0; --k) {  // constants come after the code
    const auto &segment = file->dlpi_phdr[k];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const std::string_view bytes(reinterpret_cast<const char *>(file->dlpi_addr + segment.p_vaddr),
                                 segment.p_filesz);
    const std::size_t at = bytes.find(title);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = bytes.substr(at + title.size(), 80);
    *static_cast<std::string *>(release) = rest.substr(0, rest.find('\n'));
    break;
  }
  return 1;
}

std::string running_release(void *lmp) {
  const auto *date = static_cast<const char *>(lammps_extract_global(lmp, "lammps_version"));
  if (date == nullptr) return std::to_string(lammps_version(lmp));
  std::string release;
  dl_iterate_phdr(read_title, &release);
  return release.rfind(date, 0) == 0 ? release : date;
}

// Intel MPI, MVAPICH and Cray MPI share MPICH's binary interface.
std::string mpi_family() {
  const auto describe =
      reinterpret_cast<int (*)(char *, int *)>(dlsym(RTLD_DEFAULT, "MPI_Get_library_version"));
  if (lammps_config_has_mpi_support() == 0 || describe == nullptr) return "LAMMPS MPI STUBS";
  std::array<char, 8192> text{};  // the longest that any MPI asks for
  int length = 0;
  describe(text.data(), &length);
  return std::string(text.data()).find("Open MPI") != std::string::npos ? "Open MPI" : "MPICH";
}

}  // namespace

std::string build_difference(void *lmp) {
  if (&lammps_version == nullptr)
    return "a LAMMPS that exports its symbols, which this one does not";
  const auto bytes = [&](const char *type) {
    return std::to_string(lammps_extract_setting(lmp, type));
  };
  const std::array<std::array<std::string, 3>, 3> facts{
      {{"the LAMMPS version", GALE_EXPECTED_VERSION, running_release(lmp)},
       {"the integer sizes (bigint/tagint/imageint)", std::to_string(GALE_EXPECTED_BIGINT) + "/4/4",
        bytes("bigint") + "/" + bytes("tagint") + "/" + bytes("imageint")},
       {"the MPI library", GALE_EXPECTED_MPI, mpi_family()}}};
  for (const auto &[what, built, found] : facts) {
    if (built != found) return (what + " " += built) + ", but this LAMMPS has " += found;
  }
  // The types of its arguments, and so its symbol, depend on the standard and on the C++ library.
  if (&LAMMPS_NS::utils::fmtargs_logmesg == nullptr) {
    return "C++" + std::to_string(__cplusplus / 100 % 100) +
           ", but this LAMMPS was compiled for another C++ standard or library";
  }
  return {};
}

}  // namespace gale
