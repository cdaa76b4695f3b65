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

const std::string ewald_pairs =
    "pair_style lj/cut/coul/long 5\npair_coeff * * 0.1 2.7\npair_modify table 0\n";
const std::string pppm = "kspace_style pppm 1e-4\n";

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
  const std::string charged = salt() + ewald_pairs + pppm;
  for (const auto &[system, exchanges] :
       {std::pair{alloy() + eam_fs, "halo: 2.000"}, {charged, "mesh: 4."}}) {
    const Script script{system + "neigh_modify every 8 check no\nfix 1 all nve", "run 20"};
    const Outcome plain = gale_outcome(script, team("engines 3"));
    const Outcome timed = gale_outcome(script, team("engines 3 profile on direct off"));
    expect_identical(timed, plain);
    EXPECT_THAT(timed.log, testing::ContainsRegex("  work: [0-9.]+ us"));
    EXPECT_THAT(timed.log, HasSubstr(exchanges));
    EXPECT_THAT(plain.log, Not(HasSubstr("work:")));
  }
}

// With thermo at every step nothing leaps. One engine's test often fails while the others' pass.
TEST(Ranks, EnginesLeapAndPackAheadWithTheSameBits) {
  const Shuffling shuffling;
  for (const std::string &system :
       {lennard_jones() + "neighbor 0.2 bin\n", gas() + "unfix 1\nneighbor 0.6 bin\n",
        alloy() + eam_fs + "neighbor 0.1 bin\nfix 2 all langevin 900 900 0.1 7\n"}) {
    for (const Mode &mode : {team("engines 3", mixed_resident), team("engines 3")}) {
      const auto outcome = [&](const std::string &thermo) {
        return gale_outcome({system + "fix 1 all nve", thermo + "\nrun 60", "nbuild"}, mode);
      };
      const Outcome stepwise = outcome("thermo 1");
      const Usage before = backend().usage();
      expect_identical(outcome("thermo 23"), stepwise);
      EXPECT_GE(backend().usage().leaps - before.leaps, 50);
      EXPECT_GE(backend().usage().packed_ahead - before.packed_ahead,
                55 - stepwise.global.at("nbuild"));
    }
  }
}

TEST(Ranks, APlainStepDrainsNoDevice) {
  const auto waits_in = [](const std::string &steps) {
    Simulation simulation(team("engines 3"));
    simulation.run(lennard_jones() + "neighbor 2 bin\nfix 1 all nve\nrun 20");
    const auto before = backend().usage().waits;
    EXPECT_EQ(simulation.run("timestep 0.0001\nrun " + steps).value("nbuild"), 0);
    return backend().usage().waits - before;
  };
  EXPECT_LE(waits_in("110") - waits_in("10"), 4);  // a pruned list is judged now and then
}

// Each engine has a part of a long mesh, or there are more engines than planes or rows.
TEST(Ranks, EnginesShareTheMesh) {
  const std::string row = "processors * 1 1\n" + salt() + "replicate 6 1 1\n" + ewald_pairs + pppm;
  const std::string thin =
      salt() + ewald_pairs + pppm + "kspace_modify gewald 0.3 mesh 9 2 2 order 2\n";
  for (const std::string &system : {row, row + "kspace_modify diff ad\n", thin}) {
    Script script{system +
                      "compute own all pe/atom kspace\ncompute sum all reduce max c_own\n"
                      "fix 1 all nve\nthermo 10",
                  "run 30", "c_sum"};
    expect_same_trajectory(script);
  }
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
