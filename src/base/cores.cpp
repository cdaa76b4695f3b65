#include "base/cores.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <future>
#include <vector>

#include "atom.h"
#include "base/node.h"
#include "comm.h"

namespace gale {

int cores_of_this_rank(LAMMPS_NS::LAMMPS *lmp) {
  cpu_set_t mine{};
  sched_getaffinity(0, sizeof mine, &mine);
  if (lmp->comm->nprocs == 1) return std::max(1, CPU_COUNT(&mine));
  const std::vector<cpu_set_t> on_node = Node(lmp).gather(mine);
  const int sharing = std::count_if(on_node.begin(), on_node.end(), [&](cpu_set_t common) {
    CPU_AND(&common, &common, &mine);
    return CPU_COUNT(&common) > 0;
  });
  return std::max(1, CPU_COUNT(&mine) / std::max(1, sharing));
}

int threads_for_atoms(LAMMPS_NS::LAMMPS *lmp) {
  constexpr int least_for_a_thread = 1 << 15;
  constexpr int most = 8;  // such passes wait for memory
  const int repaid = lmp->atom->nlocal / least_for_a_thread;
  if (repaid < 2 || lmp->comm->nprocs > 1) return 1;
  return std::min({repaid, most, cores_of_this_rank(lmp)});
}

void in_pieces(int pieces, int count, const std::function<void(int, int, int)> &work) {
  const auto start = [&](std::int64_t piece) { return static_cast<int>(piece * count / pieces); };
  std::vector<std::future<void>> others;
  // If no thread can be had, the default policy leaves the piece to get().
  for (int k = 1; k < pieces; ++k)
    others.push_back(std::async(std::cref(work), k, start(k), start(k + 1)));
  work(0, 0, start(1));
  for (std::future<void> &other : others) other.get();
}

}  // namespace gale
