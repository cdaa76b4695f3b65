// `gale` for a LAMMPS that is a shared library. It uses the C interface alone, so that it can say
// so when the library has been replaced by one that GALE does not fit.

#include <mpi.h>

#include <array>
#include <cstdio>

#include "launcher/arguments.h"
#include "launcher/attach.h"
#include "launcher/home.h"
#include "library.h"

namespace {

// Every rank fails alike.
int refuse(const char *reason) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) std::fprintf(stderr, "ERROR: %s\n", reason);
  return 1;
}

// The other ranks may know of nothing, and would wait for ever.
int end_all_ranks() {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::fflush(nullptr);
  if (ranks > 1) MPI_Abort(MPI_COMM_WORLD, 1);
  return 1;
}

int simulate(std::vector<std::string> words) {
  if (const char *reason = gale_prepare(gale::launcher_home().c_str()))
    throw std::runtime_error(reason);
  std::vector<char *> argv = gale::as_argv(words);
  void *lmp = lammps_open_no_mpi(static_cast<int>(words.size()), argv.data(), nullptr);
  std::array<char, 256> printed_already{};
  const auto kind_of_error = [&] {
    return lammps_get_last_error_message(lmp, printed_already.data(), printed_already.size());
  };
  if (lmp == nullptr) {
    kind_of_error();  // which may have advice to give
    return end_all_ranks();
  }
  if (const char *reason = gale_attach(lmp)) return refuse(reason);

  lammps_file(lmp, nullptr);  // that of -in, or else the standard input
  if (lammps_has_error(lmp) == 0) {
    lammps_close(lmp);
    return 0;
  }
  const int on_one_rank = 2;
  return kind_of_error() == on_one_rank ? end_all_ranks() : 1;
}

}  // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int status = 0;
  try {
#ifdef GALE_LEAVES_SUFFIX
    status = simulate({argv, argv + argc});
#else
    status = simulate(gale::with_gale_suffix({argv, argv + argc}));
#endif
  } catch (const std::exception &failure) {
    std::fprintf(stderr, "ERROR: %s\n", failure.what());
    status = end_all_ranks();
  }
  lammps_kokkos_finalize();
  lammps_python_finalize();
  lammps_mpi_finalize();
  return status;
}
