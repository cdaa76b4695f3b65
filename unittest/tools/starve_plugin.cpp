// A LAMMPS plugin that leaves rank 1 too little memory on the device.

#include <mpi.h>

#include "support/backend.h"

extern "C" __attribute__((visibility("default"))) void lammpsplugin_init(
    void * /*lmp*/, void * /*handle*/, void * /*register_style*/) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) gale::test::backend().sabotage({1000, "", 0});
}
