// RE-squared against stock, and the limits of its mixed precision.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// Two biaxial types, a round one and two of Lennard-Jones spheres.
std::string colloids_in_solvent(
    const std::string &unlike_spheres = "pair_coeff 4 5 0.9 1.7 0 0 0 0 0 0") {
  return Crystal{"block 0 3 0 3 0 3", "atom_style ellipsoid", 5, 0.1}.atoms() + R"(
    set type 1 shape 1.0 1.3 1.8
    set type 2 shape 1.6 0.9 1.1
    set type 3 shape 1.2 1.2 1.2
    group bodies type 1 2 3
    set group bodies quat/random 77
    pair_style resquared 4.5
    pair_coeff 1*3 1*3 40 1.0 0 0 0 0 0 0
    pair_coeff 1 1 45 1.1 1.7 1.0 0.3 1.7 1.0 0.3
    pair_coeff 2 2 30 0.9 0.4 1.1 1.5 0.4 1.1 1.5 4.0
    pair_coeff 3 3 50 1.2 1 1 1 1 1 1 3.5
    pair_coeff 1*3 4 35 1.0 0 0 0 0 0 0
    pair_coeff 1*3 5 25 1.2 0 0 0 0 0 0 3.8
    pair_coeff 4 4 0.6 1.6 0.8 0.7 0.5 0.8 0.7 0.5
    pair_coeff 5 5 1.1 1.9 1 1 1 1 1 1 4.2
    timestep 0.003
  )" + unlike_spheres +
         "\n";
}

TEST(Parity, ReSquaredRods) {
  expect_parity({rods() + R"(
    set type 1 shape 0.7 0.7 2.1
    pair_style resquared 4.0
    pair_coeff 1 1 40 0.7 0.5 0.5 4.5 0.5 0.5 4.5
  )"});
}

TEST(Parity, ReSquaredUnlikeShapesAndSpheres) {
  expect_parity({colloids_in_solvent()});
  expect_parity({colloids_in_solvent() + "pair_modify shift yes"});
}

// Stock's own mixing reads memory that was never set.
TEST(Parity, ReSquaredMixesSpheresAsDocumented) {
  const Outcome mixed =
      gale_outcome({colloids_in_solvent("pair_modify mix arithmetic"), "run 1"}, resident);
  EXPECT_THAT(mixed.log, HasSubstr("GALE note: resquared mixes the spheres of types 4 and 5"));
  const Script given{colloids_in_solvent("pair_coeff 4 5 $(sqrt(0.66)) 1.75 0 0 0 0 0 0 4.35"),
                     "run 1"};
  expect_close(mixed, stock_outcome(given), double_tolerance);
}

TEST(Parity, ReSquaredWithSpheresOfALowerType) {
  expect_parity({colloids_in_solvent() + R"(
    set type 1 shape 0 0 0
    set type 4 shape 1.5 1.0 0.7
    group last type 4
    set group last quat/random 3
    pair_coeff 1 1 1.0 1.5 0 0 0 0 0 0
    pair_coeff 1 5 1.0 1.5 0 0 0 0 0 0
    pair_coeff 4 4*5 30 1.0 0 0 0 0 0 0
  )"});
}

TEST(Parity, ReSquaredWithATypeThatHasNoAtoms) {
  expect_parity({colloids_in_solvent() + "group gone type 2\ndelete_atoms group gone"});
}

TEST(Parity, ReSquaredWithSpecialBonds) {
  for (const char *weights : {"lj 0 0 0 coul 0.5 0.5 0.5", "lj 0.2 0.4 0.7"}) {
    expect_parity({chains("", true) + "special_bonds " + weights + R"(
      set type 1 shape 0.9 0.4 0.5
      group bodies type 1
      set group bodies quat/random 8
      set group all mass 1
      pair_style resquared 3.0
      pair_coeff 1 1 40 0.8 1.5 0.4 0.6 1.5 0.4 0.6
      pair_coeff 1 2 30 0.5 0 0 0 1 1 1
      pair_coeff 2 2 1.0 0.9 0 0 0 0 0 0
      bond_style harmonic
      bond_coeff * 100 1.0
    )"});
  }
}

TEST(Trajectory, ReSquared) {
  expect_same_trajectory({colloids_in_solvent() + R"(
    group solvent subtract all bodies
    fix 1 bodies nve/asphere
    fix 2 solvent nve
  )"});
}

// Ellipsoids tilted alike, which is hardest on float, with about `gap` between tips and sides.
std::string stacked(double a, double b, double c, const std::string &wells, double gap = 0.45) {
  std::string script;
  for (const auto &[name, value] : {std::pair{"a", a}, {"b", b}, {"c", c}, {"gap", gap}}) {
    script += std::string("variable ") + name + " equal " + std::to_string(value) + "\n";
  }
  return script + R"(
    atom_style ellipsoid
    boundary s s s
    lattice custom $(1/(v_a+v_gap)/(v_b+v_gap)/(v_c+v_gap)) a1 $(v_a+v_gap) 0 0 a2 0 $(v_b+v_gap) 0 a3 0 0 $(v_c+v_gap) basis 0.5 0.5 0.5
    region box block 0 5 0 5 0 4
    create_box 1 box
    create_atoms 1 box
    set type 1 shape $a $b $c
    set type 1 mass 1000
    displace_atoms all random $(v_gap/8) $(v_gap/8) $(v_gap/8) 7 units box
    displace_atoms all rotate 0 0 0 1 -1 0.3 55 units box
    neighbor 0.3 nsq
    pair_style resquared $(v_c+1.5)
    pair_coeff 1 1 40 1 )" +
         wells + " " + wells + "\n";
}

TEST(Precision, ExtremeColloids) {
  const std::string rod = stacked(1, 1, 3, "1 1 9");
  for (const std::string &system :
       {stacked(5.5, 5.5, 6, "1 1 2"), stacked(1, 5, 5, "1 9 9"), stacked(0.3, 0.3, 1.5, "1 1 9"),
        stacked(1, 1, 3, "1 1 100"), stacked(1, 1, 3, "1e15 1e15 2e15"),
        rod + "pair_coeff 1 1 1e-30 1 0 0 0 0 0 0", rod + "neighbor 20 nsq",
        stacked(1, 1, 3, "1 1 9", 0.1) + "pair_coeff 1 1 1e-4 1 0 0 0 0 0 0"}) {
    expect_within_limit(system);
  }
}

TEST(Precision, UsualColloidsStayMixed) {
  for (const std::string &system :
       {stacked(1, 1, 4, "0.5 0.5 8"), stacked(1, 4, 4, "0.125 2 2"), stacked(1, 1, 3, "1 1 32"),
        stacked(1.8, 1.8, 5.4, "1 1 1"), stacked(4.6, 5, 5.4, "0.2 0.25 0.3"),
        stacked(1, 1, 3, "1 1 9") + "neighbor 15 nsq"}) {
    SCOPED_TRACE(system);
    expect_parity({system});
  }
}

TEST(Precision, ColloidsThatComeTooCloseAreNoticed) {
  Simulation simulation(mixed_resident);
  simulation.run(stacked(1, 1, 3, "1 1 9") + R"(
    pair_coeff 1 1 1e-6 1 0 0 0 0 0 0
    velocity all create 1000 3
    fix 1 all nve/asphere
    run 1
  )");
  EXPECT_THAT(simulation.log(), Not(HasSubstr("double")));
  EXPECT_THAT(simulation.run("run 200").log(),
              testing::ContainsRegex("overlapped by step|from step .*double"));
}

TEST(Check, ReSquaredGivesRoundColloidsNoTorque) {
  Simulation simulation(mixed_resident);
  simulation.run(Crystal{"block 0 3 0 3 0 3", "atom_style ellipsoid", 2, 0.0068}.atoms() + R"(
    set type 1 shape 5.4 5.4 5.4
    group bodies type 1
    set group bodies quat/random 5
    pair_style resquared 8
    pair_coeff 1 1 40 1 0.3 0.3 0.3 0.3 0.3 0.3
    pair_coeff 1 2 40 1 0 0 0 1 1 1
    pair_coeff 2 2 1 1 0 0 0 0 0 0
    fix 1 all nve
    run 1
    gale check
  )");
  EXPECT_THAT(simulation.log(), HasSubstr("resquared (" + device() + ", mixed)"));
  EXPECT_THAT(simulation.log(), HasSubstr("GALE check: PASS"));
}

}  // namespace
}  // namespace gale::test
