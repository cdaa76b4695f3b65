// Real failures of the device. A Fatal test leaves it unusable, and needs a process of its own.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

const std::string liquid = "fix 1 all nve\nrun 3\n";

TEST(Faults, OutOfMemoryIsExplainedAndCanBeSurvived) {
  Simulation simulation(resident);
  backend().sabotage({backend().usage().device_bytes + 100000, "", 0});
  const std::string error = simulation.error_of(lennard_jones() + liquid);
  backend().sabotage({});
  EXPECT_THAT(error, testing::ContainsRegex("GALE, rank 0, step 0: out of (GPU|host) memory"));
  EXPECT_THAT(error, HasSubstr("'gale device stock'"));
  EXPECT_EQ(simulation.error_of("run 3"), "");
}

TEST(Faults, AMissingGpuIsNamed) {
  if (!on_gpu()) GTEST_SKIP() << "takes a GPU";
  EXPECT_THAT(Simulation(resident).error_of("gale gpus 0,99\n" + lennard_jones() + liquid),
              HasSubstr("names GPU 99"));
}

std::string fault_after(const std::string &kernel, const std::string &settings) {
  Simulation simulation(mixed_resident);
  simulation.run(settings + "\n" + lennard_jones() + liquid);
  backend().sabotage({0, kernel, 0});
  std::string error = simulation.error_of("run 10 pre no");
  EXPECT_THAT(error, HasSubstr(on_gpu() ? "CUDA error 700 (cudaErrorIllegalAddress"
                                        : "illegal memory access"));
  return error;
}

TEST(Fatal, DebugPinsAFaultToItsKernel) {
  EXPECT_THAT(fault_after("gale::lj", "gale debug on"),
              HasSubstr("GALE, rank 0, step 4: kernel 'gale::lj' failed"));
}

TEST(Fatal, AFaultNamesTheKernelsThatMayHaveCausedIt) {
  EXPECT_THAT(fault_after("gale::lj", ""),
              testing::ContainsRegex(
                  "GALE, rank 0, step [45]: one of the kernels .*'gale::lj'.*gale debug on"));
  EXPECT_THAT(Simulation(resident).error_of(lennard_jones() + liquid), HasSubstr("failed earlier"));
}

}  // namespace
}  // namespace gale::test
