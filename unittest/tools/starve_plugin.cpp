// A LAMMPS plugin that leaves rank 1 too little memory on the device, or with GALE_TEST_FAULT has
// the kernel of that name fault there.

#include <mpi.h>

#include <cstdlib>

#include "support/backend.h"

extern "C" __attribute__((visibility("default"))) void lammpsplugin_init(
    void * /*lmp*/, void * /*handle*/, void * /*register_style*/) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 1) return;
  const char *kernel = std::getenv("GALE_TEST_FAULT");
  gale::test::backend().sabotage(
      {kernel == nullptr ? 1000U : 0U, kernel == nullptr ? "" : kernel, 0});
}
