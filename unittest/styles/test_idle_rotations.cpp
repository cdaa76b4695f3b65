// Rotations that nothing excites are not counted in a temperature. These also run on several ranks.

#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

const std::string still_rods = rods(3) + R"(
  set group all angmom 0 0 0
  group half id 1:54
  thermo_modify norm no
)";
constexpr int particles = 108;

// The degrees of freedom that the compute `t` of `group` counts.
double freedom(const std::string &commands, const Mode &mode = resident,
               const std::string &group = "all") {
  Simulation simulation(mode);
  simulation.run(still_rods + "compute t " + group + " temp/asphere\nfix 1 all nve/asphere\n" +
                 commands + "\nthermo_style custom step c_t c_t[1]\nrun 6\nrun 6");
  return simulation.value("(c_t[1]+c_t[2]+c_t[3])/c_t");
}

TEST(IdleRotations, AreLeftOutOnlyWhereThatIsProved) {
  for (const auto &[commands, count] : std::vector<std::pair<std::string, int>>{
           {"", 5 * particles},
           {"fix 2 all langevin 1 1 1 5\nfix 3 all ave/time 1 1 1 c_t", 5 * particles},
           {"fix 2 half langevin 1 1 1 5 angmom 3", 11 * particles / 2},
           {"fix 2 all langevin 1 1 1 5 angmom 3", 6 * particles},
           {"set group all angmom 0.1 0.2 0.3", 6 * particles},
           {"set group all shape 1 0.9 3", 6 * particles},
           {"pair_coeff * * 1 1 1 0.9 0.2 1 0.9 0.2", 6 * particles},
           {"pair_coeff * * 1 1 0.2 1 1 0.2 1 1", 6 * particles},
           {"set group all shape 1 1 1\npair_coeff * * 1 1 1 1 1 1 1 1", 3 * particles},
           {"set group all shape 1 1 1", 5 * particles},
           {"compute_modify t extra/dof 3", 6 * particles},
           {"compute_modify t extra/dof $(atoms+3)", 5 * particles},
           {"run 2\ncompute_modify t extra/dof 3", 6 * particles},
           {"run 2\nfix 2 all langevin 1 1 1 5 angmom 3", 6 * particles},
           {"gale device stock", 6 * particles}}) {
    for (const Mode &mode : {resident, offloaded, mixed_resident})
      EXPECT_NEAR(freedom(commands, mode), count - 3, 1e-8) << commands;
  }
}

TEST(IdleRotations, FollowAGroupThatChanges) {
  const std::string shrinking = R"(
    variable early atom "id <= 100-step"
    group some dynamic all var early every 1
    uncompute t
    compute t some temp/asphere)";
  const std::string by_region = R"(
    region all_of_it block INF INF INF INF INF INF
    compute inside all temp/region all_of_it
    uncompute t
    compute t all temp/asphere bias inside)";
  for (const Mode &mode : {resident, offloaded}) {
    EXPECT_NEAR(freedom(shrinking, mode), 5 * 88 - 3, 1e-8);
    EXPECT_NEAR(freedom(by_region, mode), 5 * particles - 3, 1e-8);
  }
}

TEST(IdleRotations, AFixThatIsNotKnownLeavesTheCountAndANote) {
  Simulation simulation(resident);
  simulation.run(still_rods +
                 "fix 1 all nvt/asphere temp 1 1 0.1\nfix 2 all temp/csld 1 1 1 5\nrun 2");
  EXPECT_THAT(simulation.log(), HasSubstr("which fix 2 (temp/csld) may excite"));
  EXPECT_THAT(simulation.log(), Not(HasSubstr("unlike in stock")));
}

TEST(IdleRotations, ThermostatsGiveTheTemperatureThatWasAskedFor) {
  if (ranks() > 1) GTEST_SKIP() << "the count is all that ranks could change";
  for (const char *fix : {"nvt/asphere temp 3 3 0.05", "npt/asphere temp 3 3 0.05 iso 5 5 1"}) {
    const std::string start = still_rods + "timestep 0.001\nfix 1 all " + fix + "\n";
    Simulation simulation(mixed_resident);
    simulation.run(start + "run 1000\nfix mean all ave/time 5 600 4000 c_thermo_temp\nrun 3000");
    EXPECT_NEAR(simulation.value("f_mean"), 3, 0.15) << fix;  // stock has 3.6
    EXPECT_THAT(simulation.log(), HasSubstr("does not count rotations that nothing excites"));
    expect_close(gale_outcome({start, "run 40"}, resident),
                 stock_outcome({start + "compute_modify 1_temp extra/dof $(atoms+3)", "run 40"}),
                 trajectory_tolerance);
  }
}

}  // namespace
}  // namespace gale::test
