// What only several ranks can show.

#include <regex>

#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

Mode team(const std::string &keywords, Mode mode = resident) {
  mode.team = keywords;
  return mode;
}

// Hot and thin, so that the atoms cross the box within a short run.
std::string gas() {
  return lennard_jones({"block 0 8 0 3 0 3", "", 1, 0.1}) + R"(
    velocity all create 30 7 loop geom
    timestep 0.004
    neighbor 1.0 bin
    fix 1 all nve
  )";
}

int number_after(const std::string &log, const std::string &words) {
  std::smatch found;
  return std::regex_search(log, found, std::regex(words + " ?([0-9]+)")) ? std::stoi(found[1]) : 0;
}

TEST(Ranks, OnlyTheFirstOfEachEngineEvaluatesForces) {
  for (int engines = 1; engines <= ranks(); ++engines) {
    const auto before = backend().usage().resident_evaluations;
    const std::string log =
        Simulation(team("engines " + std::to_string(engines))).run(gas() + "run 20").log();
    int drivers = backend().usage().resident_evaluations - before >= 20 ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &drivers, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(drivers, engines);
    EXPECT_EQ(number_after(log, "ranks on"), engines);
    EXPECT_EQ(number_after(log, "GALE halo:") > 0, engines > 1);
    EXPECT_THAT(log, HasSubstr("20 steps, 0 host visits"));
  }
}

TEST(Ranks, ShareAGpuByDefaultAndNoHostCore) {
  const std::string log = Simulation(team("engines auto")).run(gas() + "run 1").log();
  const int gpus = on_gpu() ? static_cast<int>(backend().devices().size()) : ranks();
  EXPECT_EQ(number_after(log, "ranks on"), std::min(gpus, ranks()));
}

TEST(Ranks, EnginesTradeAtomsRarelyWhateverTheOutput) {
  const auto outcome = [](const std::string &output) {
    return gale_outcome({gas(), output + "run 8000"}, team("engines 3", mixed_resident));
  };
  const Outcome quiet = outcome("");
  const int trades = number_after(quiet.log, "migration");
  EXPECT_GE(trades, 1);
  EXPECT_LE(trades, 8);
  const Outcome watched = outcome("dump 1 all atom 37 " + scratch_file("gas.dump") + "\n");
  EXPECT_EQ(number_after(watched.log, "migration"), trades);
  expect_identical(watched, quiet);
}

// Fixes and computes keep data for each atom, which has to follow it over any distance.
TEST(Ranks, AtomsComeHomeFromAnywhere) {
  Script script{gas() + R"(
    pair_coeff * * 0 1
    compute moved all displace/atom
    compute owner all property/atom proc
    compute msd all msd average yes
    fix first all store/state 0 x vy
    variable first atom f_first[1]+f_first[2]
    compute first all reduce sum v_first
    fix tether all spring/self 0.01
    thermo 250
  )",
                "run 500", "c_msd[4] c_first"};
  script.arrays = {{"c_moved", 4}, {"c_owner", 1}};
  expect_same_trajectory(script);
}

TEST(Ranks, ProfileAndStagingChangeNoBit) {
  const Script script{alloy() + eam_fs + "fix 1 all nve", "run 20"};
  const Outcome plain = gale_outcome(script, team("engines 3", mixed_resident));
  const Outcome timed =
      gale_outcome(script, team("engines 3 profile on direct off", mixed_resident));
  expect_identical(timed, plain);
  EXPECT_THAT(timed.log,
              testing::ContainsRegex("microseconds: choose [0-9.]+, pack [0-9.]+, to host"));
  EXPECT_THAT(plain.log, Not(HasSubstr("microseconds")));
}

TEST(Ranks, BornWithNoCutoffStaysOnOneEngine) {
  const Script script{solvated("ala2", "obc2") + "fix 1 all nve", "run 20"};
  const Outcome found = gale_outcome(script, team("engines 3"));
  EXPECT_EQ(number_after(found.log, "ranks on"), 1);
  expect_close(found, gale_outcome(script, offloaded), trajectory_tolerance);
}

TEST(Ranks, EmptyAndFillAsADropletPasses) {
  const std::string flying = "processors * 1 1\n" + alloy() + eam_fs + R"(
    change_box all x final 0 30
    velocity all set 250 NULL NULL sum yes units box
    fix 1 all nve
  )";
  expect_same_trajectory({flying, "run 150"});
}

TEST(Ranks, TiledAndBalanced) {
  const std::string balanced =
      "change_box all x final 0 12\ncomm_style tiled\nfix 1 all nve\nfix 2 all balance 20 1.0 rcb";
  expect_same_trajectory({lennard_jones() + balanced, "run 100"});
  expect_same_trajectory({alloy() + eam_fs + balanced, "run 100"});
}

}  // namespace
}  // namespace gale::test
