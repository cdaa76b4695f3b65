// Which GPU a rank takes, and whether MPI gets its memory. python/test_gpus.py runs the rest.

#include <gmock/gmock.h>

#include "base/gpu_map.h"
#include "team/gpu_aware_mpi.h"

namespace gale::test {
namespace {

using testing::ElementsAre;

// The GPUs of the `count` ranks from `first` on, which are those of one node.
std::vector<int> gpus_on_node(const std::vector<int> &partitions, int first, int count, int visible,
                              const std::vector<int> &chosen = {}) {
  std::vector<int> gpus;
  int start = 0;
  for (int own = 0; own < static_cast<int>(partitions.size()); start += partitions[own++]) {
    const int here = std::min(start + partitions[own], first + count) - std::max(start, first);
    for (int rank = 0; rank < here; ++rank) {
      gpus.push_back(
          gpu_for_rank(place_among(partitions, own, rank, here, first, count), visible, chosen));
    }
  }
  return gpus;
}

TEST(GpuChoice, NeighborsShareAGpuAndChosenOnesGoInTurn) {
  EXPECT_THAT(gpus_on_node({5}, 0, 5, 1), ElementsAre(0, 0, 0, 0, 0));
  EXPECT_THAT(gpus_on_node({5}, 0, 5, 2), ElementsAre(0, 0, 0, 1, 1));
  EXPECT_THAT(gpus_on_node({5}, 0, 5, 8), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(gpus_on_node({5}, 0, 5, 4, {3, 1}), ElementsAre(3, 1, 3, 1, 3));
  EXPECT_THROW(gpus_on_node({5}, 0, 5, 2, {0, 2}), std::runtime_error);
}

TEST(GpuChoice, EachPartitionGetsOneBeforeAnyGetsTwo) {
  EXPECT_THAT(gpus_on_node({2, 2, 2, 2}, 0, 8, 4), ElementsAre(0, 0, 1, 1, 2, 2, 3, 3));
  EXPECT_THAT(gpus_on_node({2, 2, 2}, 0, 6, 4), ElementsAre(0, 1, 2, 2, 3, 3));
  EXPECT_THAT(gpus_on_node({1, 4}, 0, 5, 3), ElementsAre(0, 1, 1, 2, 2));
  EXPECT_THAT(gpus_on_node({1, 1, 1, 1, 1, 1}, 0, 6, 4), ElementsAre(0, 1, 2, 3, 0, 1));
}

TEST(GpuChoice, OnlyThePartitionsOfANodeShareItsGpus) {
  EXPECT_THAT(gpus_on_node({2, 2, 2, 2}, 4, 4, 4), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(gpus_on_node({6, 2}, 4, 4, 2), ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(gpu_for_rank(place_among({2, 2, 2, 2}, 3, 1, 2, 7, 0), 4, {}), 3)
      << "where the launcher has not told the ranks of the node";
}

TEST(GpuChoice, MpiIsTrustedOnlyWhereItsSupportIsSwitchedOn) {
  EXPECT_EQ(gpu_awareness("Open MPI v4.1.6", true), GpuAware::perhaps);
  EXPECT_EQ(gpu_awareness("Open MPI v4.1.6", false), GpuAware::no);
  EXPECT_EQ(gpu_awareness("Intel(R) MPI Library", {}), GpuAware::perhaps);
  for (const auto &[library, variable, when_off] :
       {std::tuple{"MPI VERSION    : CRAY MPICH version 8", "MPICH_GPU_SUPPORT_ENABLED",
                   GpuAware::no},
        {"MVAPICH2 Version : 2.3.7", "MV2_USE_CUDA", GpuAware::perhaps}}) {
    setenv(variable, "1", 1);
    EXPECT_EQ(gpu_awareness(library, {}), GpuAware::yes) << library;
    EXPECT_EQ(gpu_awareness("Open MPI v4.1.6", true), GpuAware::perhaps) << variable;
    unsetenv(variable);
    EXPECT_EQ(gpu_awareness(library, {}), when_off) << library;
  }
}

}  // namespace
}  // namespace gale::test
