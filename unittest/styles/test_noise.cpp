// Langevin noise never repeats, between two fixes or two steps.

#include <cmath>
#include <numeric>

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// These atoms stand still and feel nothing else, so their forces are the noise itself.
const std::string resting =
    "pair_coeff * * 0 1\nvelocity all set 0 0 0\nthermo_style custom step\n";
const std::string bath = " all langevin 1 1 1 7\n";

double product(const Values &a, const Values &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

TEST(Noise, TwoFixesWithOneSeedAddTheirVariances) {
  const std::string first = lennard_jones() + resting + "fix a" + bath + "run 2";
  for (const Mode &mode : {resident, offloaded}) {
    Simulation simulation(mode);
    const Values one = simulation.run(first).per_atom("f", 3);
    const Values two = simulation.run("fix b" + bath + "run 2").per_atom("f", 3);
    // Equal noise gives 4. The standard error for 768 components is 0.11.
    EXPECT_NEAR(product(two, two) / product(one, one), 2, 0.45);
  }
}

TEST(Noise, IsNewHoweverAStepComesAgain) {
  const std::vector<std::string> ways{"reset_timestep 0\nrun 1 pre no post no",
                                      "reset_timestep 0\nrun 1",
                                      "unfix a\nfix a" + bath + "reset_timestep 0\nrun 1",
                                      "fix a" + bath + "reset_timestep 0\nrun 1", "run 1 pre no"};
  const std::string first = lennard_jones() + resting + "fix a" + bath + "run 1";
  for (const Mode &mode : {resident, offloaded}) {
    Simulation simulation(mode);
    simulation.run(first);
    std::vector<Values> earlier{simulation.per_atom("f", 3)};
    for (int round = 0; round < 2; ++round) {
      for (const std::string &way : ways) {
        const Values now = simulation.run(way).per_atom("f", 3);
        // The standard error is 0.036.
        for (const Values &before : earlier)
          EXPECT_LT(std::abs(product(now, before)), 0.2 * product(now, now)) << way;
        earlier.push_back(now);
      }
    }
  }
}

TEST(Noise, IsNewInAnotherLammpsThatGoesOnFromAFile) {
  const std::string file = scratch_file("noise.restart");
  const std::string noise_of_step_3 =
      "pair_coeff * * 0 1\nfix a all langevin 1 1 1e9 7\nrun 3 upto\n";
  for (const std::string between :
       {"reset_timestep 0\nrun 1\n",
        "fix 1 all nve\npair_coeff * * 1 1\nrun 50\nreset_timestep 0\n"}) {
    Simulation first(resident);
    const Values before = first.run(lennard_jones() + noise_of_step_3).per_atom("f", 3);
    first.run(between).run("write_restart " + file);
    Simulation second(resident);
    const Values now = second.run("read_restart " + file).run(noise_of_step_3).per_atom("f", 3);
    EXPECT_LT(std::abs(product(now, before)), 0.2 * product(now, now)) << between;
  }
}

}  // namespace
}  // namespace gale::test
