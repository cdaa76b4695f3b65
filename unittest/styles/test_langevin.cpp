#include <numeric>

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// Free biaxial bodies, whose kinetic energies are sums of 3 N independent squares.
TEST(Langevin, GivesCanonicalKineticEnergies) {
  constexpr double temperature = 1.7;
  constexpr double squares = 3 * 32;
  for (const Mode &mode : {resident, offloaded}) {
    Simulation simulation(mode);
    simulation.run(Crystal{"block 0 2 0 2 0 2", "atom_style ellipsoid", 2, 0.01}.atoms() + R"(
      set group all shape 1 1.5 2
      pair_style lj/cut 0.5
      pair_coeff * * 0 0.1
      neighbor 2 bin
      timestep 0.02
      fix 1 all nve/asphere
      fix 2 all langevin 1.7 1.7 1.0 42 angmom 1.0 scale 2 1.5
      run 500
      compute moving all ke
      compute turning all erotate/asphere
      variable moving equal c_moving^2
      variable turning equal c_turning^2
      reset_timestep 0
      fix sums all ave/time 25 2000 50000 c_moving v_moving c_turning v_turning
      run 50000
    )");
    for (const int k : {1, 3}) {
      const double mean = simulation.value("f_sums[" + std::to_string(k) + "]");
      const double variance =
          simulation.value("f_sums[" + std::to_string(k + 1) + "]") - mean * mean;
      // Four standard errors of about 800 independent samples.
      EXPECT_NEAR(mean / (squares * temperature / 2), 1, 0.02);
      EXPECT_NEAR(variance / (squares * temperature * temperature / 2), 1, 0.2);
    }
  }
}

// On several ranks, the reference is the same run on one.
TEST(Trajectory, LangevinIsTheSameHoweverItIsStepped) {
  Script script{
      rods(3) + "fix 1 all nve/asphere\nfix 2 all langevin 2 1 0.5 7 angmom 3.0 zero yes tally yes",
      "run 60\nrun 40 pre no", "f_2"};
  script.arrays = {{"x", 3}};
  Simulation alone({"-sf", "gale"}, MPI_COMM_SELF);
  alone.run(resident.command());
  const Outcome expected = observe(alone, script);
  EXPECT_THAT(expected.log, HasSubstr("resident"));
  expect_close(gale_outcome(script, offloaded), expected, trajectory_tolerance);
}

TEST(Langevin, DragAndScaleAreStocks) {
  expect_same_trajectory({unlike_ellipsoids() + "fix 1 bodies nve/asphere\nfix 2 bodies langevin 0 "
                                                "0 0.4 7 angmom 2.0 scale 2 3.0 tally yes",
                          "run 100", "f_2"});
}

TEST(Langevin, ZeroKeepsTheMomentumAndTallyTheEnergy) {
  Simulation simulation(resident);
  simulation.run(lennard_jones({"block 0 4 0 4 0 4", "", 1}) + R"(
    pair_modify shift yes
    timestep 0.001
    fix 1 all nve
    fix 2 all langevin 3 3 0.2 7 zero yes tally yes
    thermo_style custom step etotal
    run 0)");
  const double start = simulation.value("etotal");
  simulation.run("run 500");
  EXPECT_GT(simulation.value("etotal") - start, 1);
  EXPECT_NEAR(simulation.value("etotal+f_2/atoms"), start, 0.02);
  EXPECT_NEAR(simulation.value("vcm(all,x)"), 0, 1e-12);
}

TEST(Langevin, DoesNotReplayAfterResetTimestep) {
  Simulation simulation(resident);
  simulation.run(lennard_jones() + "pair_coeff * * 0 1\nfix 1 all nve\nfix 2 all langevin 1 1 1 7");
  const std::string again = "velocity all set 0 0 0\nreset_timestep 0\nrun 10";
  const Values first = simulation.run(again).per_atom("v", 3);
  const Values second = simulation.run(again).per_atom("v", 3);
  const auto product = [](const Values &a, const Values &b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  EXPECT_LT(std::abs(product(first, second)), 0.2 * product(first, first));
}

TEST(Trajectory, LangevinWithABiasOrSpinIsTheSameHoweverItIsStepped) {
  // Ranks divide it along z, and then give the atoms the IDs that one rank does.
  const std::string tall = "block 0 3 0 3 0 6";
  const std::string warming = "variable t equal 1+0.01*step\n";
  for (const std::string &system :
       {lennard_jones({tall}) + warming +
            "compute t all temp/partial 1 0 1\nfix 1 all nve\nfix 2 all langevin v_t 1 0.5 7 zero "
            "yes\nfix_modify 2 temp t",
        lennard_jones({tall, "atom_style hybrid sphere ellipsoid"}) +
            "variable t atom 1+sin(z)^2+0.01*step\nfix 1 all nve/sphere\nfix 2 all langevin v_t 1 "
            "0.5 7 "
            "omega yes zero yes\ncompute t all temp/sphere",
        lennard_jones({tall, "atom_style hybrid sphere ellipsoid"}) +
            "fix 1 all nve/sphere\nfix 2 all langevin 1 1 0.5 7 omega yes\ncompute t all "
            "temp/sphere"}) {
    const Script script{system, "run 40", "c_t"};
    Simulation alone({"-sf", "gale"}, MPI_COMM_SELF);
    alone.run(resident.command());
    expect_close(gale_outcome(script, offloaded), observe(alone, script), trajectory_tolerance);
  }
}

TEST(Langevin, WarmsTheSpinOfSpheresToItsTemperature) {
  Simulation simulation(resident);
  simulation.run(R"(
    atom_style sphere
    lattice sc 0.01
    region box block 0 8 0 8 0 8
    create_box 1 box
    create_atoms 1 box
    pair_style lj/cut 0.5
    pair_coeff * * 0 0.1
    neighbor 2 bin
    fix 1 all nve/sphere
    fix 2 all langevin 1.7 1.7 0.5 42 omega yes
    compute turning all temp/sphere dof rotate
    fix mean all ave/time 20 60 1500 c_turning
    run 1500)");
  EXPECT_NEAR(simulation.value("f_mean"), 1.7, 0.05);  // five standard errors
}

TEST(Langevin, EachAtomMayHaveItsOwnTemperature) {
  Simulation simulation(mixed_resident);
  simulation.run(lennard_jones() + R"(
    pair_coeff * * 0 1
    group cold type 1
    group hot type 2
    variable t atom ternary(type==1,0.5,3)
    fix 1 all nve
    fix 2 all langevin v_t 0 0.05 7
    compute cold cold temp
    compute hot hot temp
    compute_modify cold extra/dof 0
    compute_modify hot extra/dof 0
    fix means all ave/time 10 400 5000 c_cold c_hot
    run 5000
  )");
  // Four standard errors of 400 samples of about 128 atoms.
  EXPECT_NEAR(simulation.value("f_means[1]") / 0.5, 1, 0.016);
  EXPECT_NEAR(simulation.value("f_means[2]") / 3, 1, 0.016);
  EXPECT_THAT(simulation.log(), HasSubstr("5000 steps, 0 host visits"));
  EXPECT_THAT(simulation.error_of("variable t atom 5004.5-step+0*x\nrun 20"),
              HasSubstr("Fix langevin variable returned negative temperature (step 5005)"));
}

}  // namespace
}  // namespace gale::test
