// What the log says of a run, where no parity case can look.

#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

std::vector<std::string> lines_with(const std::string &start, const std::string &log) {
  std::vector<std::string> found;
  for (const std::string &line : lines_of(log)) {
    if (starts_with(line, start)) found.push_back(line);
  }
  return found;
}

TEST(Announcements, ARunOfNoStepsIsDouble) {
  Simulation simulation(Mode{"auto"});
  simulation.run(alloy() + eam_fs + "fix 1 all nve\nrun 0");
  const double expected = Simulation().run(alloy() + eam_fs + "run 0").value("pe");
  EXPECT_NEAR(simulation.value("pe"), expected, 1e-12 * std::abs(expected));
  simulation.run("run 2\nrun 0\nminimize 0 0 2 20");
  const std::string plain = on_gpu() ? "mixed" : "double";
  EXPECT_THAT(lines_with("GALE:", simulation.log()),
              testing::ElementsAre(HasSubstr("double"), HasSubstr(plain), HasSubstr("double"),
                                   HasSubstr("double")));
}

TEST(Announcements, ALoopOfShortRunsDoesNotRepeatItsLines) {
  Simulation simulation(resident);
  simulation.run(lennard_jones() + "fix 1 all nve\nfix 2 all lineforce 1 0 0");
  const auto count_after = [&](const std::string &commands, const std::string &start, int times) {
    const std::size_t before = lines_with(start, simulation.log()).size();
    for (int k = 0; k < times; ++k) simulation.run(commands);
    return lines_with(start, simulation.log()).size() - before;
  };
  EXPECT_EQ(count_after("run 2\nminimize 0 0 1 5\nrun 0", "GALE:", 6), 9);
  EXPECT_EQ(lines_with("  further short runs", simulation.log()).size(), 3);
  EXPECT_EQ(count_after("run 2", "GALE", 3), 0);
  EXPECT_EQ(count_after("run 3", "GALE summary: 3 steps", 2), 1);
  EXPECT_EQ(count_after("unfix 2\nrun 12 pre no post no every 2 NULL", "GALE:", 1), 3);
  EXPECT_EQ(count_after("run 1000", "GALE:", 1), 1);
  simulation.run("pair_style lepton 2.5\npair_coeff * * 0.1/r^6");
  EXPECT_EQ(count_after("run 2", "GALE: lepton on stock, double, not accelerated: ", 6), 3);
  EXPECT_EQ(count_after("run $(step+2) upto", "GALE:", 2), 0);
}

TEST(Announcements, AnOverlapThatFloatCannotHoldGoesToDouble) {
  const std::string script = R"(
    lattice fcc 0.8
    region box block 0 3 0 3 0 3
    create_box 1 box
    create_atoms 1 box
    create_atoms 1 single 1 1 1.001
    mass 1 1
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    fix 1 all nve/limit 0.05
    fix 2 all viscous 10
    run 20)";
  Simulation simulation(mixed_resident);
  EXPECT_NEAR(simulation.run(script).value("pe"), Simulation().run(script).value("pe"),
              mixed_tolerance);
  EXPECT_THAT(simulation.log(), testing::ContainsRegex("GALE note: from step [0-9]+, (in )?mixed"));
  EXPECT_THAT(simulation.log(), HasSubstr("in double: some atoms overlap too far"));
}

TEST(Announcements, ASummaryFollowsEachRunButForPostNo) {
  Simulation simulation(resident);
  simulation.run(lennard_jones() + "fix 1 all nve\nrun 5\nrun 6 post no\nrun 0\nrun 7 pre no\n" +
                 "minimize 0 0 3 30\ngale resident off\nrun 8");
  EXPECT_THAT(lines_with("GALE summary:", simulation.log()),
              testing::ElementsAre("GALE summary: 5 steps, 0 host visits, 0 MB moved",
                                   "GALE summary: 7 steps, 0 host visits, 0 MB moved",
                                   "GALE summary: 3 steps, 0 host visits, 0 MB moved"));
}

TEST(Announcements, InfoGivesThePlanOfTheLastRun) {
  Simulation simulation(resident);
  simulation.run(lennard_jones() + R"(
    group few id 1:5
    fix 1 all nve
    fix 2 few lineforce 1 0 0
    fix 3 all ave/time 1 1 1 c_thermo_press
    run 2
    gale info)");
  for (const char *line :
       {"fix 1 (nve): on the device\n",
        "fix 2 (lineforce): on the host's atoms; brings 5 atoms to the host at every step\n",
        "fix 3 (ave/time): on the host, with no atoms\n", "thermo: from the device's sums\n"}) {
    EXPECT_THAT(simulation.log(), HasSubstr(line));
  }
  simulation.run("fix 4 all numdiff/virial 1 1e-4\nrun 0\ngale info");
  EXPECT_THAT(simulation.log(), HasSubstr("offloaded: fix 4 (numdiff/virial)"));
}

TEST(Announcements, TheTorqueOfASphereIsNotedWhereItApplies) {
  const auto notes = [](const std::string &system) {
    return lines_with("GALE note:", Simulation(resident).run(system + "run 0").log());
  };
  EXPECT_THAT(notes(unlike_ellipsoids("1.0 2.0")), testing::ElementsAre(HasSubstr("torque")));
  EXPECT_THAT(notes(unlike_ellipsoids("1.0 1.0")), testing::IsEmpty());
  EXPECT_THAT(notes(rods(3)), testing::IsEmpty());
}

TEST(Announcements, APluginLoadedByHandOutlastsClear) {
  const std::string folder = plugin_folder();
  backend();
  unsetenv("LAMMPS_PLUGIN_PATH");
  Simulation simulation(std::vector<std::string>{"-sf", "gale"});
  const std::string stage = resident.command() + lennard_jones() + "fix 1 all nve\nrun 2\nclear\n";
  EXPECT_EQ(simulation.error_of("plugin load " + folder + "/galeplugin.so\n" + stage + stage), "");
  setenv("LAMMPS_PLUGIN_PATH", folder.c_str(), 1);
  EXPECT_THAT(lines_with("GALE summary:", simulation.log()), testing::SizeIs(2));
}

}  // namespace
}  // namespace gale::test
