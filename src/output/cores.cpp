#include "output/cores.h"

#include <sched.h>

#include <algorithm>
#include <vector>

namespace gale {

int cores_of_this_rank([[maybe_unused]] LAMMPS_NS::LAMMPS *lmp) {
  cpu_set_t mine{};
  sched_getaffinity(0, sizeof mine, &mine);
  std::vector<cpu_set_t> on_node{mine};
#ifndef MPI_STUBS
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(lmp->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks = 0;
  MPI_Comm_size(node, &ranks);
  on_node.resize(ranks);
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, on_node.data(), sizeof mine, MPI_BYTE, node);
  MPI_Comm_free(&node);
#endif
  const int sharing = std::count_if(on_node.begin(), on_node.end(), [&](cpu_set_t common) {
    CPU_AND(&common, &common, &mine);
    return CPU_COUNT(&common) > 0;
  });
  return std::max(1, CPU_COUNT(&mine) / std::max(1, sharing));
}

}  // namespace gale
