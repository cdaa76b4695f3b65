#pragma once

#include <mpi.h>

#include <vector>

#include "comm.h"
#include "lammps.h"

namespace gale {

// The ranks of this partition that share a node with this one. Collective.
class Node {
 public:
  explicit Node(LAMMPS_NS::LAMMPS *lmp) : comm_(lmp->world) {
#ifndef MPI_STUBS
    MPI_Comm_split_type(lmp->world, MPI_COMM_TYPE_SHARED, lmp->comm->me, MPI_INFO_NULL, &comm_);
#endif
    MPI_Comm_rank(comm_, &rank);
    MPI_Comm_size(comm_, &ranks);
  }
  Node(const Node &) = delete;
  Node &operator=(const Node &) = delete;
  ~Node() { MPI_Comm_free(&comm_); }  // which LAMMPS's stand-in for MPI ignores

  template <class T>
  std::vector<T> gather(T own) const {
    std::vector<T> all(ranks);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, comm_);
    return all;
  }

  int rank = 0, ranks = 1;

 private:
  MPI_Comm comm_;
};

}  // namespace gale
