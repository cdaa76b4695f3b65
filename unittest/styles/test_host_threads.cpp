// The host back end on several threads.

#include "comm.h"
#include "lammps.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

class HostThreads : public testing::Test {
 protected:
  void SetUp() override {
    if (on_gpu()) GTEST_SKIP();
  }
  void TearDown() override { setenv("OMP_NUM_THREADS", before_.c_str(), 1); }

  // Also asserts that the threads shared at least `kernels` launches, or none if there is one
  // thread.
  static Outcome outcome_on(int threads, const Script &script, const Mode &mode, int kernels) {
    setenv("OMP_NUM_THREADS", std::to_string(threads).c_str(), 1);
    const auto before = backend().usage().shared_launches;
    Outcome outcome = gale_outcome(script, mode);
    const auto shared = backend().usage().shared_launches - before;
    EXPECT_TRUE(threads == 1 ? shared == 0 : shared >= kernels) << shared << " on " << threads;
    return outcome;
  }

  static void expect_same_bits(const std::string &system, int kernels_a_step) {
    const Script script{system, "run 4"};
    for (const Mode &mode : {resident, mixed_resident, offloaded}) {
      SCOPED_TRACE(mode.settings());
      const Outcome alone = outcome_on(1, script, mode, 0);
      for (const int threads : {3, 8}) {
        expect_identical(outcome_on(threads, script, mode, 5 * kernels_a_step), alone);
      }
    }
  }

 private:
  std::string before_ = environment("OMP_NUM_THREADS", "1");
};

TEST_F(HostThreads, GayBerneHasTheSameBits) {
  expect_same_bits(rods(4) + "fix 1 all npt/asphere temp 2 2 0.1 iso 4 4 0.5", 2);
  expect_same_bits(unlike_ellipsoids() + "fix 1 all nve", 2);
}

TEST_F(HostThreads, ReSquaredHasTheSameBits) {
  const std::string slim = R"(
    set type 1 shape 0.7 0.7 2.1
    pair_style resquared 4.0
    pair_coeff 1 1 40 0.7 0.5 0.5 4.5 0.5 0.5 4.5
    fix 1 all nve/asphere)";
  expect_same_bits(rods(3) + slim, 2);
}

// In mixed precision the threads add to each other's atoms.
TEST_F(HostThreads, GeneralizedBornHasTheSameBits) {
  expect_same_bits(large_solvated("obc2", "none") + "fix 1 all nve", 3);
  expect_same_bits(solvated("trpcage", "gbn2", "12 kappa 0.1 surface ace") + "fix 1 all nve", 3);
}

TEST_F(HostThreads, LammpssOwnCountComesFirst) {
  setenv("OMP_NUM_THREADS", "2", 1);
  Simulation simulation(resident);
  static_cast<LAMMPS_NS::LAMMPS *>(simulation.handle())->comm->nthreads = 3;
  const auto before = backend().usage().shared_launches;
  EXPECT_THAT(simulation.run(rods(3) + "run 0\ngale info").log(), HasSubstr("threads 3\n"));
  EXPECT_GT(backend().usage().shared_launches, before);
}

}  // namespace
}  // namespace gale::test
