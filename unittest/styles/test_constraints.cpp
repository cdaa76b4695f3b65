// What the cases in constraints/ cannot compare with stock: noise, bits, kernels and the log.

#include "scripts/release.h"
#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

std::string clusters() {
  const std::string cases = test_folder() + "/cases";
  return "variable cases index \"" + cases + "\"\nvariable systems index \"" + cases +
         "/systems\"\ninclude ${cases}/constraints/clusters.lmp\nfix 1 all nve\n";
}

std::string hold(const std::string &style, const std::string &every = "0") {
  return "fix hold all " + style + " 1e-10 100 " + every + " b 2 3 a 1\n";
}

const std::string bath = "fix bath odd langevin 2 2 0.3 5 zero yes tally yes\n";
const std::string hydrogens = "fix hold all shake 1e-10 100 0 m 1.008\n";

// An offloaded run has the same noise, and stock's constraints.
TEST(Constraints, AgreeWithStocksUnderNoiseAndInImplicitSolvent) {
  const std::string peptide = solvated("ala2", "obc2") + "timestep 2\nfix 1 all nve\n";
  const std::vector<Script> scripts{
      {clusters() + bath + hold("shake"), "run 40", "f_bath"},
      {clusters() + bath + hold("rattle"), "run 40", "f_bath"},
      {peptide + "fix 2 all langevin 300 300 100 5\n" + hydrogens, "run 40"}};
  for (const Script &script : scripts) {
    expect_close(gale_outcome(script, resident), gale_outcome(script, offloaded),
                 trajectory_tolerance);
  }
}

TEST(Constraints, OutputChangesNoBit) {
  const Shuffling shuffling;
  // This takes the thermostat out of the constraints' kernel.
  const std::string interrupted = clusters() + bath + "fix forces all store/force\n";
  const std::string output =
      "thermo 1\ndump 1 all custom 3 " + scratch_file("held.dump") + " id fx c_stress[2]\nrun 30";
  for (const char *style : {"shake", "rattle"}) {
    const Outcome quiet = gale_outcome({clusters() + bath + hold(style), "run 30"}, mixed_resident);
    const Script watched{interrupted + hold(style, "4"), output};
    expect_identical(gale_outcome(watched, mixed_resident), quiet);
  }
}

// On molecules that feel no other force, SHAKE's iteration is all that the precisions differ in.
TEST(Constraints, FloatServesOnlyWhereItMeetsTheTolerance) {
  const std::string coasting = R"(
    group coasting molecule > 20
    fix coast coasting setforce 0 0 0
    compute pulls coasting property/atom fx fy fz
  )";
  const auto difference = [&](const std::string &system, const std::string &shake) {
    Script script{system + coasting + "fix hold all shake " + shake + "\n", "run 10"};
    script.arrays = {{"c_pulls", 3}};
    const auto pulls = [&](const Mode &mode) {
      return gale_outcome(script, mode).per_atom.at("c_pulls").second;
    };
    return worst_error(pulls(mixed_resident), pulls(resident), 3);
  };
  const std::string liquid = water() + "velocity all create 300 1\ntimestep 2\nfix 1 all nve\n";
  for (const auto &[system, bonds] : {std::pair{clusters(), "b 2 3 a 1"}, {liquid, "b 1 a 1"}}) {
    const double loose = difference(system, std::string("1e-5 100 0 ") + bonds);
    EXPECT_GT(loose, 0);
    EXPECT_LT(loose, mixed_tolerance / 10);
    EXPECT_EQ(difference(system, std::string("1e-13 100 0 ") + bonds), 0);
  }
  EXPECT_EQ(difference(liquid, "1e-5 1 0 b 1 a 1"), 0);
}

TEST(Constraints, ShakeAddsOneKernelToAStep) {
  constexpr int steps = 20;
  // The difference between two runs leaves out what they do at their ends.
  const auto kernels = [](const std::string &fixes) {
    Simulation simulation(mixed_resident);
    simulation.run(solvated("ala2", "obc2") + "neigh_modify once yes\nfix 1 all nve\n" + fixes);
    const auto launches_in = [&](int count) {
      const std::int64_t before = backend().usage().launches;
      simulation.run("run " + std::to_string(count));
      return backend().usage().launches - before;
    };
    launches_in(1);
    return launches_in(2 * steps) - launches_in(steps);
  };
  for (const std::string thermostat : {"", "fix 2 all langevin 300 300 100 5\n"}) {
    EXPECT_EQ(kernels(thermostat + hydrogens) - kernels(thermostat), steps);
  }
}

// With one iteration the lengths spread by far more than rounding.
TEST(Constraints, StatisticsAreStocks) {
  const auto statistics = [](Simulation &&simulation, const char *steps) {
    simulation.run(clusters() + "fix hold all shake 1e-10 1 15 b 2 3 a 1 kbond 500\n" + steps);
    std::vector<std::string> found;
    for (const std::string &line : lines_of(simulation.log())) {
      if (starts_with(line, "SHAKE") || starts_with(line, "Bond:") || starts_with(line, "Angle:"))
        found.push_back(line);
    }
    return found;
  };
  const std::vector<std::string> expected = statistics(Simulation(), "run 30");
  EXPECT_EQ(expected.size(), 12);
  EXPECT_EQ(statistics(Simulation(resident), "run 30"), expected);

  // GALE's host code lists the clusters anew after a rebuild, and stock's does not.
  const char *minimize = "neighbor 0.1 bin\nminimize 0 0 20 200";
  const std::vector<std::string> minimized = statistics(Simulation(offloaded), minimize);
  EXPECT_GE(minimized.size(), 4);
  EXPECT_EQ(statistics(Simulation(resident), minimize), minimized);
}

TEST(Constraints, TheStockCodeTakesOverWithNoSetUp) {
  const auto velocities = [](Simulation &&simulation, const std::string &between) {
    simulation.run(clusters() + hold("shake") + "run 40\n" + between + "run 10 pre no");
    return simulation.per_atom("v", 3);
  };
  EXPECT_LT(worst_error(velocities(Simulation(resident), "gale resident off\n"),
                        velocities(Simulation(), ""), 3),
            trajectory_tolerance);
}

// Without a skin, each evaluation follows a rebuild. The reference is stock's set-up at the same
// positions, since stock's later evaluations may name other atoms. In 4 Jul 2026 even that is wrong
// for a cluster that crosses a face.
TEST(Trajectory, RestraintsOfAMinimizationFollowTheRebuilds) {
  const std::string file = scratch_file("minimized.dump");
  const std::string system = (is_july_2026 ? "variable margin index 2\n" : "") + clusters() + R"(
    fix hold all shake 1e-10 100 0 b 2 3 a 1 kbond 500
    neighbor 0 bin
    atom_modify sort 2 1.0
    thermo_style custom step pe f_hold
  )";
  const std::string minimized = system +
                                "minimize 0 0 5 250\nreset_timestep 0\nwrite_dump all custom " +
                                file + " id x y z modify format float %.17g";
  const std::string evaluated = system + "read_dump " + file + " 0 x y z box no\nminimize 0 0 0 0";
  for (const Mode &mode : {resident, offloaded}) {
    Simulation gale(mode);
    gale.run(minimized);
    Simulation stock;
    stock.run(evaluated);
    const double springs = stock.value("f_hold");
    EXPECT_GT(springs, 0);
    EXPECT_NEAR(gale.value("f_hold"), springs, trajectory_tolerance * springs);
    EXPECT_LT(worst_error(gale.per_atom("f", 3), stock.per_atom("f", 3), 3), trajectory_tolerance);
  }
}

// A kick across a lone bond carries its atom farther than the bond can reach.
TEST(Constraints, ABondOutOfReachGivesAWarning) {
  Simulation simulation(resident);
  simulation.run(clusters() + R"(
    group struck id 10
    variable blow equal 1e5*(step==3)
    fix 2 struck addforce v_blow v_blow v_blow
  )" + hold("shake") +
                 "run 3");
  EXPECT_THAT(simulation.log(), HasSubstr("Shake determinant < 0.0 by step 3"));
}

}  // namespace
}  // namespace gale::test
