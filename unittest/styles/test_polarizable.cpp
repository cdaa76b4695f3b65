// What the cases of shells, Drude particles and soft cores cannot show: noise, atoms that coincide,
// and the force that GALE corrects. These also run on several ranks.

#include <cmath>

#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

std::string system_of(const std::string &name) {
  return "variable systems index " + test_folder() + "/cases/systems\ninclude ${systems}/" + name +
         ".lmp\n";
}

TEST(Polarizable, TheDrudePairStylesMatchStockAtomByAtom) {
  const std::string drudes = system_of("polar") + "fix d all drude C C N D D\n";
  expect_parity({drudes + R"(
    pair_style lj/cut/thole/long 2.6 6.5 7.0
    pair_coeff * * 0.0 1.0 1.0
    pair_coeff 1*2 1*2 0.17 3.3 1.6
    pair_modify table 0
  )"});
  expect_parity({drudes + R"(
    pair_style hybrid/overlay lj/cut/coul/long 7.0 thole 2.6 6.0 coul/tt 4 6.5
    pair_coeff * * lj/cut/coul/long 0.0 1.0
    pair_coeff 1*2 1*2 lj/cut/coul/long 0.17 3.3
    pair_coeff * * thole 1.6
    pair_coeff * * coul/tt 4.5 1.0
    pair_coeff 3 4 coul/tt 2.5 0.7 2 5.0
    pair_modify table 0
  )"});
}

std::string warm_and_cold(const std::string &keywords) {
  return system_of("polar") + "fix d all drude C C N D D\nfix 1 all nve\n" +
         "fix 2 all langevin/drude 400 10 19377 20 5 83451 " + keywords + "\n";
}

TEST(Polarizable, DrudeNoiseIsTheSameResidentAndOffloaded) {
  for (const char *keywords : {"", "zero yes"}) {
    SCOPED_TRACE(keywords);
    const std::string script = warm_and_cold(keywords) + "run 20\nrun 10";
    const Values expected = Simulation(offloaded).run(script).per_atom("v", 3);
    for (const Mode &mode : on_each_team(resident)) {
      Simulation simulation(mode);
      EXPECT_LT(worst_error(simulation.run(script).per_atom("v", 3), expected, 3),
                trajectory_tolerance);
      EXPECT_THAT(simulation.log(), HasSubstr("20 steps, 0 host visits"));
    }
  }
}

// With no forces but the springs, nothing else heats the dipoles.
TEST(Polarizable, BothDrudeBathsReachTheirTemperatures) {
  Simulation simulation(resident);
  simulation.run(warm_and_cold("") + R"(
    kspace_style none
    pair_style lj/cut 3.0
    pair_coeff * * 0.0 1.0
    neighbor 2.0 bin
    timestep 0.1
    thermo 0
    run 500
    compute t all temp/drude
    fix mean all ave/time 10 400 4500 c_t[1] c_t[2]
    run 4000
  )");
  EXPECT_NEAR(simulation.value("f_mean[1]"), 400, 20);
  EXPECT_NEAR(simulation.value("f_mean[2]"), 20, 1);
}

TEST(Polarizable, ZeroLeavesNoDrift) {
  for (const auto &[keywords, drifts] : {std::pair{"zero yes", false}, {"zero no", true}}) {
    Simulation simulation(resident);
    simulation.run(warm_and_cold(keywords) + "kspace_style ewald 1e-3\n" +
                   "velocity all zero linear\nrun 20");
    EXPECT_EQ(std::abs(simulation.value("vcm(all,x)")) > 1e-12, drifts);
  }
}

// Stock's own rounding is a force on a shell that has barely left its core, hence the tolerance.
TEST(Polarizable, ShellsMaySitExactlyOnTheirCores) {
  for (const std::string style : {"long/cs", "dsf/cs 0.25", "wolf/cs 0.25"}) {
    SCOPED_TRACE(style);
    const std::string script =
        "variable apart index 0\n" + system_of("shells") + "pair_style born/coul/" + style +
        " 6.5\ninclude ${systems}/shells_born.lmp\npair_modify table 0\n" +
        (contains(style, "long") ? "" : "kspace_style none\n") + "fix 1 all nve\nrun 20";
    Simulation stock;
    const Values expected = stock.run(script).per_atom("f", 3);
    for (const Mode &mode : {resident, mixed_resident}) {
      Simulation simulation(mode);
      EXPECT_LT(worst_error(simulation.run(script).per_atom("f", 3), expected, 3),
                mode.precision == "mixed" ? mixed_tolerance : 1e-6);
      EXPECT_THAT(simulation.log(), HasSubstr(mode.precision + ", resident"));
    }
  }
}

const std::string soft_chains = system_of("chains") + R"(
  pair_style lj/cut/coul/long/soft 1 0.5 4.0 2.5 3.0
  pair_coeff * * 1.0 0.9 0.5
  kspace_style ewald 1e-5
  fix 1 all nve
)";

// The force on an atom over the slope of the energy, after a resident step.
double force_over_slope(Simulation &simulation, const std::string &system, int atom) {
  const std::string id = std::to_string(atom);
  simulation.run(system + "group it id " + id + "\nrun 1");
  const double force = simulation.value("fx[" + id + "]");
  const auto energy_after = [&](const std::string &shift) {
    simulation.run("displace_atoms it move " + shift + " 0 0 units box\nrun 0");
    return simulation.value("c_thermo_pe");
  };
  const double ahead = energy_after("1e-5");
  return force * 2e-5 / (energy_after("-2e-5") - ahead);
}

TEST(Polarizable, TheSoftEwaldForceIsTheGradientOfItsEnergy) {
  const std::string note = "unlike in stock, the Coulomb force of lj/cut/coul/long/soft";
  const std::string springless =
      soft_chains + "bond_style none\nangle_style none\ndihedral_style none\nimproper_style none\n";
  // The last has too few atoms for a GPU, and so runs on the host's code.
  for (const std::string settings : {"resident auto", "resident off", "device auto"}) {
    SCOPED_TRACE(settings);
    Simulation simulation(resident);
    simulation.run("gale " + settings);
    EXPECT_NEAR(force_over_slope(simulation, springless, 5), 1, 1e-5);
    EXPECT_THAT(simulation.log(), HasSubstr(note));
  }
  Simulation left_alone(resident);
  const double faulty = force_over_slope(left_alone, "gale device stock\n" + springless, 5);
  EXPECT_GT(std::abs(faulty - 1), 1e-3);
  EXPECT_THAT(left_alone.log(), Not(HasSubstr(note)));
  Simulation stock;
  EXPECT_EQ(force_over_slope(stock, springless, 5), faulty);
}

TEST(Polarizable, TheShiftOfASoftClass2TermFadesWithLambda) {
  const auto energy = [](Simulation &&simulation, const std::string &style) {
    simulation.run(system_of("chains") + "pair_style " + style + R"(
      pair_coeff * * 1.0 1.0 0.6
      pair_modify shift yes
      thermo_style custom step evdwl
      fix 1 all nve
    )");
    if (contains(style, "long")) simulation.run("kspace_style ewald 1e-3");
    return simulation.run("run 0").value("evdwl");
  };
  const std::string style = "lj/class2/coul/long/soft 2 0.5 0 2.5";
  const double right = energy(Simulation(), "lj/class2/soft 2 0.5 2.5");
  EXPECT_NEAR(energy(Simulation(resident), style), right, 1e-10);
  EXPECT_GT(std::abs(energy(Simulation(), style) - right), 1e-3);
}

TEST(Polarizable, TheSoftForceInFourSiteWaterIsTheGradientToo) {
  if (ranks() > 1) GTEST_SKIP() << "outside resident steps, several ranks have stock's code";
  Simulation simulation(resident);
  const std::string water = system_of("tip4p") + R"(
    pair_style lj/cut/tip4p/long/soft 1 2 1 1 0.1546 1 0.5 10.0 6.5 6.0
    pair_coeff * * 0.0 1.0 1.0
    pair_coeff 1 1 0.1852 3.1589 1.0
    pair_coeff 1*2 3 0.1 2.6 0.5
    kspace_style pppm/tip4p 1e-6
    fix 1 all nve
  )";
  EXPECT_NEAR(force_over_slope(simulation, water, 1), 1, 1e-3);
}

// Stock crashes here.
TEST(Polarizable, ComputeFepNeedsNoKSpaceUnderNewtonOff) {
  const std::string script = lennard_jones() + R"(
    variable step equal 0.05
    compute p all fep 1.0 pair lj/cut epsilon 1 2 v_step
    thermo_style custom step pe c_p[1]
    fix 1 all nve
    run 4
  )";
  const double expected = Simulation().run(script).value("c_p[1]");
  for (const Mode &mode : {resident, offloaded}) {
    EXPECT_NEAR(Simulation(mode).run("newton off\n" + script).value("c_p[1]"), expected,
                double_tolerance * std::abs(expected));
  }
}

TEST(Polarizable, ComputeFepChangesNoBit) {
  const std::string sampled = R"(
    variable step equal 0.05
    compute p all fep 1.0 pair lj/cut/coul/long/soft lambda 1 2 v_step atom charge 1 v_step
    fix 2 all ave/time 3 1 3 c_p[1]
  )";
  for (const Mode &mode : on_each_team(mixed_resident)) {
    const std::string system = soft_chains + "kspace_style pppm 1e-3\n";
    Simulation with(mode);
    with.run(system + sampled + "run 30");
    EXPECT_NE(with.value("f_2"), 0);
    EXPECT_EQ(with.per_atom("v", 3), Simulation(mode).run(system + "run 30").per_atom("v", 3));
    EXPECT_THAT(with.log(), HasSubstr("mixed, resident"));
    EXPECT_THAT(with.log(), HasSubstr("30 steps, 0 host visits"));
  }
}

}  // namespace
}  // namespace gale::test
