// The one source that is compiled with OpenMP. A LAMMPS that has OpenMP too shares its threads.

#include "core/threads.h"

#include <algorithm>
#include <cstdint>

namespace gale::threads {

int share(int first, int end, int threads, const std::function<void(int, int)> &run) {
  const std::int64_t count = end - first;
  if (threads == 1 || count <= 1) {
    run(first, end);
    return 1;
  }
  // Iterations differ in length, and cores in speed.
  const int ranges = static_cast<int>(std::min(count, std::int64_t{16} * threads));
  const auto start = [&](int range) { return first + static_cast<int>(count * range / ranges); };
  int team = 0;
#pragma omp parallel num_threads(threads) reduction(+ : team)
  {
    ++team;
#pragma omp for schedule(dynamic) nowait
    for (int range = 0; range < ranges; ++range) run(start(range), start(range + 1));
  }
  return team;
}

}  // namespace gale::threads
