// Loading, settings, the log line, falling back, and `gale info`.

#include <filesystem>

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

const std::vector<std::string> with_suffix{"-sf", "gale"};
const std::string liquid = "fix 1 all nve\nrun 5\n";

TEST(Plugin, LogsOneLineAStyleAndRun) {
  Simulation simulation(mixed_resident);
  simulation.run(rods(2) +
                 "fix 1 all nve/asphere\nrun 2\nrun 2 pre no\nfix 2 all numdiff 2 1e-4\nrun 1");
  std::vector<std::string> lines;
  std::istringstream log(simulation.log());
  for (std::string line; std::getline(log, line);) {
    if (line.rfind("GALE:", 0) == 0) lines.push_back(line);
  }
  const std::string start = "GALE: gayberne on " + device() + ", mixed, ";
  EXPECT_THAT(lines, testing::ElementsAre(
                         start + "resident", start + "resident",
                         start + "offload: fix 2 (numdiff) evaluates forces on the host's atoms"));
}

TEST(Plugin, WarnsOfHavingNoGhostsOnceARun) {
  Simulation simulation(resident);
  simulation.run(lennard_jones() + "pair_style none\nfix 1 all nve\nneigh_modify check no\nrun 5");
  const std::string log = simulation.log();
  EXPECT_THAT(log, HasSubstr("GALE: none on " + device() + ", double, resident"));
  ASSERT_THAT(log, HasSubstr("No ghost atoms"));
  EXPECT_EQ(log.find("No ghost atoms"), log.rfind("No ghost atoms"));
}

TEST(Plugin, TheCommandWinsOverTheEnvironment) {
  setenv("GALE_OPTIONS", " device  host\tprecision mixed resident off\r\n", 1);
  Simulation simulation(with_suffix);
  unsetenv("GALE_OPTIONS");
  simulation.run(lennard_jones() + liquid + "gale precision double resident auto\nrun 1");
  EXPECT_THAT(simulation.log(),
              HasSubstr("lj/cut on host, mixed, offload: 'gale resident off' is set"));
  EXPECT_THAT(simulation.log(), HasSubstr("lj/cut on host, double, resident"));
}

TEST(Plugin, BadSettingsAreNamedAndChangeNothing) {
  Simulation simulation(offloaded);
  EXPECT_THAT(simulation.error_of("gale"), HasSubstr("needs settings"));
  EXPECT_THAT(simulation.error_of("gale resident auto device gpu"),
              HasSubstr("takes auto, cuda, host or stock, but found 'gpu'"));
  EXPECT_THAT(simulation.error_of("gale precision"), HasSubstr("but found nothing"));
  EXPECT_THAT(simulation.error_of("gale speed high"), HasSubstr("Unknown keyword 'speed'"));
  EXPECT_THAT(simulation.error_of("gale gpus -1"), HasSubstr("GPU numbers"));
  EXPECT_THAT(simulation.run(lennard_jones() + liquid).log(), HasSubstr("resident off"));
}

TEST(Plugin, DeviceAutoGoesByStyleAndSize) {
  Simulation simulation(with_suffix);
  simulation.run(lennard_jones({"block 0 2 0 2 0 2"}) + liquid + "clear\n" + rods(2) + liquid +
                 "clear\n" + lennard_jones() + liquid);
  EXPECT_THAT(
      simulation.log(),
      HasSubstr("lj/cut on stock, double, not accelerated: a GPU does not pay below 256 atoms"));
  EXPECT_THAT(simulation.log(), HasSubstr("gayberne on host, double, resident"));
  if (on_gpu()) {
    EXPECT_THAT(simulation.log(), HasSubstr("lj/cut on cuda, mixed, resident"));
  }
}

TEST(Plugin, WhatKernelsDoNotCoverFallsBackToStock) {
  const std::string system = lennard_jones() + "fix 1 all nve\n";
  const std::vector<std::pair<Script, std::string>> cases{
      {{system + "run_style respa 2 2 inner 1 1.3 1.6 outer 2", "run 10"}, "run_style respa"},
      {{system + "group half id 1:99\ncompute t half pe/tally all", "run 10", "c_t"},
       "compute pe/tally"},
      {{alloy() + eam_fs +
            "fix 1 all nve\ncompute pairs all pair/local eng force\ncompute sums all reduce sumsq "
            "c_pairs[*] inputs local",
        "run 10", "c_sums[1] c_sums[2]"},
       "compute pair/local"},
      {{chains() + "pair_style hybrid/molecular lj/cut 2.5 lj/cut 2.0\npair_coeff * * lj/cut 1 1 "
                   "0.9\npair_coeff * * lj/cut 2 0.5 0.8",
        "run 0"},
       "pair_style hybrid/molecular"}};
  for (const auto &[script, reason] : cases) {
    Simulation simulation(resident);
    const Outcome outcome = observe(simulation, script);
    EXPECT_THAT(outcome.log, HasSubstr(" on stock, double, not accelerated: " + reason));
    expect_close(outcome, stock_outcome(script), double_tolerance);
  }
}

TEST(Plugin, ExplicitNamesAndRunStylesStayResident) {
  Simulation simulation;
  simulation.run(resident.command() + Crystal{}.atoms() +
                 "pair_style lj/cut/gale 2.5\npair_coeff * * 1 1\nfix 1 all nvt/gale temp 1 1 "
                 "0.1\nrun_style verlet\nrun 5\nrun_style verlet/gale\nrun 5");
  EXPECT_THAT(simulation.log(), HasSubstr("double, resident"));
  EXPECT_THAT(simulation.log(), Not(HasSubstr("offload")));
}

TEST(Plugin, TwoInstancesWorkSideBySide) {
  const std::string system = lennard_jones() + "fix 1 all nve\n";
  const Values alone = Simulation(resident).run(system + "run 20\nrun 20").per_atom("f", 3);
  auto first = std::make_unique<Simulation>(mixed_offloaded);
  Simulation second(resident);
  first->run(rods(2) + liquid);
  second.run(system + "run 20");
  EXPECT_THAT(first->run("run 5").log(), HasSubstr("mixed, offload"));
  first.reset();
  EXPECT_EQ(second.run("run 20").per_atom("f", 3), alone);
}

TEST(Plugin, UnloadsAndLoadsAgain) {
  const std::string system = lennard_jones() + liquid;
  const Values fresh = Simulation(resident).run(system).per_atom("f", 3);
  Simulation simulation(resident);
  simulation.run(system +
                 "plugin unload pair lj/cut/gale\nplugin clear\npair_style lj/cut 2.5\npair_coeff "
                 "* * 1 1\nrun 5");
  simulation.run("clear\nplugin clear\nplugin load " + plugin_folder() + "/galeplugin.so\n" +
                 resident.command() + system);
  EXPECT_EQ(simulation.per_atom("f", 3), fresh);
}

TEST(Plugin, ClearsAndClosesWithAHybrid) {
  const Usage before = backend().usage();
  const std::string hybrid = resident.command() + Crystal{}.atoms() +
                             "pair_style hybrid/overlay lj/cut 2.5 lj/cut 2\npair_coeff * * lj/cut "
                             "1 1 1\npair_coeff 1 1 lj/cut 2 1 1\n" +
                             liquid;
  Simulation(resident).run(hybrid + "clear\n" + hybrid);
  EXPECT_GT(backend().usage().launches, before.launches);
  EXPECT_EQ(backend().usage().device_bytes, before.device_bytes);
}

TEST(Plugin, RunsLammpssOwnEllipseExampleResident) {
  const std::string input = environment(
      "GALE_ELLIPSE_INPUT", potentials_folder() + "/../examples/ellipse/in.ellipse.gayberne");
  if (!std::filesystem::exists(input)) GTEST_SKIP() << "this LAMMPS has no examples";
  const auto home = std::filesystem::current_path();
  const std::string include = "include " + std::filesystem::absolute(input).string();
  Simulation simulation(resident);
  std::filesystem::current_path(scratch_file(""));
  const std::string error = simulation.error_of(include);
  std::filesystem::current_path(home);
  ASSERT_EQ(error, "");
  EXPECT_THAT(simulation.log(), HasSubstr("double, resident"));
  EXPECT_THAT(simulation.log(), Not(HasSubstr("offload")));
  EXPECT_NEAR(simulation.value("c_rot"), 2.0, 0.5);
  EXPECT_EQ(simulation.value("bound(all,zmax)"), 0);
}

TEST(Plugin, RefusesMoreTypesThanItsLimit) {
  EXPECT_THAT(Simulation(resident).error_of(
                  "atom_style charge\nregion box block 0 9 0 9 0 9\ncreate_box 4097 box\nmass * "
                  "1\npair_style coul/wolf 1 2\npair_coeff * *\nrun 0"),
              HasSubstr("up to 4096 atom types"));
}

TEST(Plugin, InfoListsBackEndsRanksAndStyles) {
  Simulation simulation(mixed_resident);
  const std::string log =
      simulation.run(lennard_jones() + liquid + "gale debug on\ngale info").log();
  for (const char *part : {"host back end: Kokkos", "cuda back end: ", "rank 0", "MB in use",
                           "precision mixed", "debug on", " gayberne/gale", " npt/asphere/gale"}) {
    EXPECT_THAT(log, HasSubstr(part));
  }
  if (on_gpu()) {
    EXPECT_THAT(log, HasSubstr("GPU 0 (" + backend().devices()[0]));
  }
}

TEST(Plugin, AStyleMayBeReferredToWithItsSuffixOrWithout) {
  const auto energy = [](const std::string &defined, const std::string &named) {
    Simulation simulation(resident);
    simulation.run(chains() + chain_styles + "pair_style lj/cut" + defined +
                   " 2.5\npair_coeff * * 1 0.9\nbond_style harmonic" + defined +
                   "\nbond_coeff * 100 1\nvariable two equal 2\nfix 1 all adapt 1 pair lj/cut" +
                   named + " epsilon * * v_two bond harmonic" +
                   (defined.empty() ? named : defined) + " k * v_two\nrun 1");
    return simulation.value("pe");
  };
  for (const char *defined : {"", "/gale"}) {
    for (const char *named : {"", "/gale"}) EXPECT_EQ(energy(defined, named), energy("", ""));
  }
}

TEST(Plugin, ThePairStyleFollowsTheSuffixCommand) {
  Simulation simulation(resident);
  simulation.run(lennard_jones());
  for (const auto &[state, where] :
       {std::pair<std::string, std::string>{"off", "stock"}, {"on", device()}}) {
    const std::size_t before = simulation.log().size();
    simulation.run("suffix " + state + "\npair_style lj/cut 2.5\npair_coeff * * 1 1\nrun 1");
    EXPECT_THAT(simulation.log().substr(before), HasSubstr("GALE: lj/cut on " + where));
  }
}

}  // namespace
}  // namespace gale::test
