// Systems in which the forces that matter are small beside the terms that cancel in them. Mixed
// precision has to give double's physics. These also run on several ranks.

#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// Six-rings of sites 1.4 apart, whose own pairs are not excluded.
const std::string rings = R"(
  units real
  atom_style molecular
  lattice custom 7.5 basis 0.6867 0.5 0.5 basis 0.5933 0.6617 0.5 basis 0.4067 0.6617 0.5 basis 0.3133 0.5 0.5 basis 0.4067 0.3383 0.5 basis 0.5933 0.3383 0.5
  region box block 0 3 0 3 0 3
  create_box 1 box
  create_atoms 1 box
  variable cell atom 1+floor(x/7.5)+3*floor(y/7.5)+9*floor(z/7.5)
  set group all mol v_cell
  mass 1 13
  pair_style lj/cut 10
  pair_coeff 1 1 0.1 3.4
  pair_modify shift yes
  velocity all create 100 12 loop geom
  timestep 1
)";

// Argon above a frozen square sheet with sites 1.5 apart.
const std::string sheet = R"(
  units real
  region box block 0 24 0 24 0 24
  create_box 2 box
  lattice sc 1.5 origin 0.1 0.1 0.1
  region floor block INF INF INF INF 0 1 units box
  create_atoms 1 region floor
  lattice sc 6 origin 0.3 0.4 0.7
  region above block INF INF INF INF 3 12 units box
  create_atoms 2 region above
  displace_atoms all random 0.01 0.01 0.01 3 units box
  mass 1 12
  mass 2 40
  group wall type 1
  group gas type 2
  pair_style lj/cut 10
  pair_coeff 1 1 0.07 3.4
  pair_coeff 2 2 0.238 3.4
  velocity gas create 120 12 loop geom
  fix 1 gas nve
)";

// Each ion has a light shell of the opposite charge on a spring, 0.01 from its core.
const std::string shells = R"(
  units real
  atom_style full
  lattice custom 4 basis 0.5 0.5 0.5 basis 0.5025 0.5 0.5
  region box block 0 5 0 5 0 5
  create_box 2 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 2
  create_atoms 1 box basis 2 2
  variable cell atom 1+floor(x/4)+5*floor(y/4)+25*floor(z/4)
  set group all mol v_cell
  variable dx atom 0.4*sin(1.7*mol)
  variable dy atom 0.4*sin(2.9*mol)
  displace_atoms all move v_dx v_dy v_dx units box
  variable q atom (type==1)*(1.7+0.1*(mol>1)*(2*(mol%2)-1))-(type==2)*1.7
  set group all charge v_q
  mass 1 15.6
  mass 2 0.4
  group cores type 1
  group shells type 2
  bond_style harmonic
  bond_coeff 1 500 0
  special_bonds lj/coul 0 1 1
  pair_style zero 2
  pair_coeff * *
  create_bonds many cores shells 1 0 0.5
  timestep 0.5
  fix 1 all nve
  compute shells shells temp
)";

// Runs the script in double and in each mixed way, and hands the results to `compare`.
template <class Compare>
void beside_double(const std::string &script, const Compare &compare) {
  Simulation exact(resident);
  exact.run(script);
  std::vector<Mode> modes = on_each_team(mixed_resident);
  modes.push_back(mixed_offloaded);
  for (const Mode &mode : modes) {
    SCOPED_TRACE(mode.settings());
    Simulation simulation(mode);
    simulation.run(script);
    compare(simulation, exact);
  }
}

void expect_all_mixed(Simulation &simulation) {
  EXPECT_THAT(simulation.log(), HasSubstr(device() + ", mixed, "));
  EXPECT_THAT(simulation.log(), Not(HasSubstr("in double")));
}

// The worst of the last forces against those of stock LAMMPS at the same positions.
double worst_force(Simulation &simulation) {
  const Values found = simulation.per_atom("f", 3);
  simulation.run("gale device stock\nrun 0");
  return worst_error(found, simulation.per_atom("f", 3), 3);
}

TEST(NetForces, RigidBodiesKeepTheirEnergyAndStayMixed) {
  for (const char *style : {"rigid/nve", "rigid/nve/small"}) {
    const std::string script = rings + "fix 1 all " + style + R"( molecule
      compute moving all ke/rigid 1
      compute turning all erotate/rigid 1
      thermo_style custom step pe c_moving c_turning
      run 400)";
    beside_double(script, [](Simulation &mixed, Simulation &exact) {
      expect_all_mixed(mixed);
      const std::string energy = "pe+c_moving+c_turning";
      EXPECT_NEAR(mixed.value(energy), exact.value(energy), 1e-3);  // of 16 kcal/mol in motion
      EXPECT_NEAR(mixed.value("c_turning"), exact.value("c_turning"), 1e-2);
    });
  }
}

TEST(NetForces, AFrozenWallFeelsTheReactionAndStaysMixed) {
  for (const char *hold : {"fix 2 wall setforce 0 0 0\nvariable wall equal f_2[1]\n",
                           "variable wall equal fcm(wall,x)\n"}) {
    beside_double(sheet + hold + "thermo_style custom step v_wall\nrun 300",
                  [](Simulation &mixed, Simulation &exact) {
                    expect_all_mixed(mixed);
                    EXPECT_GT(std::abs(exact.value("v_wall")), 1e-3);
                    EXPECT_NEAR(mixed.value("v_wall"), exact.value("v_wall"), 1e-4);
                    EXPECT_NEAR(mixed.value("v_wall+fcm(gas,x)"), 0, 1e-4);
                  });
  }
}

TEST(NetForces, ShellsStayColdAndMixed) {
  for (const char *style : {"lj/cut/coul/long 9\nkspace_style pppm 1e-4", "lj/cut/coul/dsf 0.2 9",
                            "lj/cut/coul/wolf 0.2 9"}) {
    const std::string script = shells + "pair_style " + style + R"(
      pair_coeff * * 0 1
      pair_coeff 1 1 0.21 3.18
      thermo_style custom step etotal c_shells
      run 150)";
    beside_double(script, [](Simulation &mixed, Simulation &exact) {
      expect_all_mixed(mixed);
      EXPECT_NEAR(mixed.value("c_shells") / exact.value("c_shells"), 1, 1e-3);
      EXPECT_NEAR(mixed.value("etotal"), exact.value("etotal"), 0.02);
    });
  }
}

TEST(NetForces, ShellsMayStartOnTheirCores) {
  const std::string script = shells + R"(
    displace_atoms shells move -0.009999 0 0 units box
    pair_style lj/cut/coul/wolf 0.2 9
    pair_coeff * * 0 1
    pair_coeff 1 1 0.21 3.18
    thermo_style custom step pe c_shells
    run 8)";
  beside_double(script, [](Simulation &mixed, Simulation &exact) {
    EXPECT_THAT(mixed.log(), HasSubstr("with double for special pairs"));
    EXPECT_LT(worst_error(mixed.per_atom("v", 3), exact.per_atom("v", 3), 3), mixed_tolerance);
    EXPECT_NEAR(mixed.value("pe") / exact.value("pe"), 1, 1e-5);
  });
}

// The force between the two goes to Wolf's shift. Stock loses that in its rounding, and gives 0.
TEST(NetForces, AShellOnItsCoreFeelsNoRounding) {
  const double shift = std::erfc(1.8) / 81 + M_2_SQRTPI * 0.2 * std::exp(-1.8 * 1.8) / 9;
  for (const Mode &mode : {resident, offloaded}) {
    Simulation simulation(mode);
    simulation.run(R"(
      atom_style full
      region box block -15 15 -15 15 -15 15
      create_box 1 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
      create_atoms 1 single 1 1 1
      create_atoms 1 single 1.00000001 1 1
      mass 1 1
      set atom 1 charge 1
      set atom 2 charge -1
      bond_style zero
      bond_coeff *
      create_bonds single/bond 1 1 2
      pair_style coul/wolf 0.2 9
      pair_coeff * *
      run 0)");
    EXPECT_THAT(simulation.log(), HasSubstr("coul/wolf on " + device()));
    EXPECT_NEAR(simulation.per_atom("f", 3)[0], -shift, 1e-7);
  }
}

TEST(NetForces, AFaintWaveInAColdCrystalTakesDouble) {
  const std::string script = R"(
    units metal
    lattice fcc 3.615 origin 0.1 0.1 0.1
    region box block 0 3 0 3 0 10
    create_box 1 box
    create_atoms 1 box
    pair_style eam/alloy
    pair_coeff * * Cu_mishin1.eam.alloy Cu
    variable wave atom 1e-5*sin(2*PI*z/lz)
    displace_atoms all move 0 0 v_wave units box
    fix 1 all nve
    thermo_style custom step ke fnorm
    run 100)";
  beside_double(script, [](Simulation &mixed, Simulation &exact) {
    EXPECT_THAT(mixed.log(), HasSubstr("in double: mixed precision is off by"));
    for (const char *what : {"ke", "fnorm"})
      EXPECT_NEAR(mixed.value(what) / exact.value(what), 1, 1e-6);
  });
}

TEST(NetForces, ALatticeThatIsAboutToMoveStaysMixed) {
  const std::string script = R"(
    lattice fcc 0.8442
    region box block 0 5 0 5 0 5
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    velocity all create 1.44 5 loop geom
    pair_style lj/cut 2.5
    pair_coeff 1 1 1 1
    fix 1 all nve
    run 120)";
  beside_double(script, [](Simulation &mixed, Simulation &) {
    expect_all_mixed(mixed);
    EXPECT_LT(worst_force(mixed), mixed_tolerance);
  });
}

TEST(NetForces, MeasuringALatticeTakesNoSecondList) {
  const std::string script = R"(
    lattice fcc 0.85
    region box block 0 10 0 10 0 10
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    velocity all create 1 5 loop geom
    pair_style lj/cut 6
    pair_coeff * * 1 1
    fix 1 all nve
    run 1)";
  const std::size_t before = backend().usage().device_bytes;
  Sabotage tight;
  {
    Simulation exact(offloaded);
    exact.run(script);
    tight.memory_limit = before + (backend().usage().device_bytes - before) * 3 / 2;
  }
  Simulation mixed(mixed_offloaded);
  backend().sabotage(tight);
  EXPECT_EQ(mixed.error_of(script), "");
  backend().sabotage({});
  expect_all_mixed(mixed);
}

TEST(NetForces, WhatShowsOnlyLaterIsCaught) {
  if (ranks() > 1) GTEST_SKIP() << "takes many steps";
  const std::string rough_table = R"(
    units metal
    lattice fcc 5.5
    region box block 0 4 0 4 0 4
    create_box 2 box
    create_atoms 1 box
    set group all type/ratio 2 0.1 12
    pair_style eam/alloy
    pair_coeff * * CoAl.eam.alloy Co Al
    velocity all create 8000 1 loop geom
    fix 1 all nve
    run 300)";
  const std::string colloids = R"(
    lattice sc $(0.5/101^3)
    region box block 0 6 0 6 0 6
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    pair_style lj/expand 1.1225
    pair_coeff * * 1 1 100
    velocity all create 1 12 loop geom
    neighbor 3 bin
    fix 1 all nve
    run 8000)";
  const std::string shrinking = lennard_jones() + R"(
    variable sigma equal 1e-4^(step/10)
    fix 1 all adapt 1 pair lj/cut sigma * * v_sigma
    run 10)";
  for (const std::string &script : {rough_table, colloids, shrinking}) {
    SCOPED_TRACE(script);
    for (const Mode &mode : {mixed_resident, mixed_offloaded}) {
      Simulation simulation(mode);
      simulation.run(script);
      EXPECT_LT(worst_force(simulation), mixed_tolerance);
    }
  }
}

TEST(NetForces, AtomsThatFlyApartUnderOneListNeverMeetAgain) {
  const std::string script = R"(
    region box block -5 300 -5 5 -5 5
    create_box 1 box
    create_atoms 1 single 0 0 0
    create_atoms 1 single 2 1.1 0
    mass 1 1
    pair_style lj/cut 2.5
    pair_coeff 1 1 1 1
    neigh_modify once yes
    group fast id 2
    fix 1 fast move linear 200 0 0 units box
    variable size equal abs(pe)*(step>3)
    fix 2 all ave/time 1 270 270 v_size
    run 270)";
  beside_double(script, [](Simulation &mixed, Simulation &) { EXPECT_EQ(mixed.value("f_2"), 0); });
}

TEST(NetForces, OutputChangesNeitherABitNorAChoice) {
  const std::string run = ranks() > 1 ? "run 120" : "run 1100";
  const std::string output =
      "thermo 1\ndump 1 all custom 7 " + scratch_file("net.dump") + " id x fx\n";
  const std::string cooling =
      lennard_jones() + "fix 1 all nve\nfix 2 all viscous 20\ntimestep 0.01\n";
  for (const std::string &system : {cooling, sheet, rings + "fix 1 all rigid/small molecule\n"}) {
    Simulation quiet(mixed_resident);
    Simulation talkative(mixed_resident);
    quiet.run(system + run);
    talkative.run(system).run(output + run);
    EXPECT_TRUE(quiet.per_atom("v", 3) == talkative.per_atom("v", 3));
  }
}

TEST(NetForces, TheCheckJudgesByThem) {
  const std::string long_range =
      "pair_style lj/cut/coul/long 9\npair_coeff * * 0 1\nkspace_style pppm 1e-4\n";
  for (const std::string &system :
       {rings + "fix 1 all rigid/small molecule\nrun 50\n", rings + "fix 1 all rigid molecule\n",
        sheet, shells + long_range}) {
    for (const Mode &mode : {resident, mixed_resident}) {
      const std::string log = Simulation(mode).run(system + "gale check steps 2").log();
      EXPECT_THAT(log, HasSubstr("(" + device() + ", " + mode.precision + ")"));
      EXPECT_THAT(log, HasSubstr("GALE check: PASS"));
    }
  }
  // Beside the pair forces within the sheet, this is nothing.
  Simulation simulation(resident);
  simulation.run(sheet);
  backend().sabotage({0, "", 0.05});
  simulation.run("gale precision mixed\ngale check steps 2");
  backend().sabotage({});
  EXPECT_THAT(simulation.log(), testing::ContainsRegex("force +stock .* FAIL"));
}

}  // namespace
}  // namespace gale::test
