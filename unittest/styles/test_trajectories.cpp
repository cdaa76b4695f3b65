// Runs of 100 steps against stock, resident and offloaded. These also run on several ranks.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

TEST(Trajectory, LennardJonesRebuildsOnStocksSteps) {
  for (const char *rule : {"every 1 delay 0 check yes", "every 5 delay 10 check yes",
                           "every 7 delay 0 check no", "once yes"}) {
    SCOPED_TRACE(rule);
    Script script{lennard_jones() + "fix 1 all nve\nneigh_modify " + rule, "run 100",
                  "nbuild ndanger"};
    script.arrays = {{"x", 3}};
    expect_same_trajectory(script);
  }
}

TEST(Trajectory, GayBerne) {
  expect_same_trajectory({rods(3) + spinning + "fix 1 all nve/asphere\ncompute t all temp/asphere",
                          "run 100", "c_t c_t[4]"});
  expect_same_trajectory(
      {unlike_ellipsoids() + "set group bodies angmom 0.1 0.2 0.3\nfix 1 bodies nve/asphere\nfix 2 "
                             "points nve\ncompute t bodies temp/asphere dof rotate",
       "run 100", "c_t"});
}

TEST(Trajectory, Coulomb) {
  expect_same_trajectory(
      {salt() + "pair_style lj/cut/coul/dsf 0.2 8\npair_coeff * * 0.1 2.9\nfix 1 all nve"});
}

TEST(Trajectory, Eam) { expect_same_trajectory({alloy() + eam_fs + "fix 1 all nve"}); }

TEST(Trajectory, EveryBondedStyle) {
  expect_same_trajectory({chains() + chain_styles + "fix 1 all nve"});
  expect_same_trajectory({chains("newton off") + chain_styles + R"(
    bond_style fene
    bond_coeff * 30 1.5 1.0 1.0
    angle_style cosine
    angle_coeff * 2.0
    dihedral_style harmonic
    dihedral_coeff 1 1.5 -1 3
    dihedral_coeff 2 0.5 1 2
    improper_style harmonic
    improper_coeff 1 5 0
    improper_coeff 2 3 35
    delete_bonds all angle 2
    fix 1 all nve
  )"});
}

TEST(Trajectory, WaterWithPppmAndShake) {
  expect_same_trajectory(
      {water() + "fix 1 all shake 1e-12 100 0 b 1 a 1\nfix 2 all nvt temp 300 300 50", "run 40"});
}

// These add to the pair style's tallies, while its kernel is still running.
TEST(Trajectory, StockBondedStylesThatTallyPairs) {
  const std::string barostat = "fix 1 all npt temp 1 1 0.2 aniso 0.5 0.5 1\n";
  expect_same_trajectory({chains() + chain_styles + barostat + R"(
    special_bonds charmm
    pair_style lj/charmm/coul/long 2 2.6 3
    pair_modify table 0
    pair_coeff * * 1.0 0.9 0.7 0.8
    kspace_style ewald 1e-3
    dihedral_style charmm
    dihedral_coeff * 0.4 3 0 0.5
  )",
                          "run 30"});
  expect_same_trajectory({chains() + barostat + R"(
    special_bonds lj/coul 1 1 1
    pair_style lj/cut 2.5
    pair_coeff * * 1.0 0.9
    bond_style quartic
    bond_coeff * 1200 -0.55 0.25 1.3 34.6878
  )",
                          "run 30"});
}

TEST(Trajectory, NoseHooverForPoints) {
  const std::string tilted = lennard_jones({"prism 0 4 0 4 0 4 1 0 0"}) + "group half id 1:128\n";
  for (const char *fix : {"all nvt temp 1.5 0.8 0.2 tchain 5 tloop 2 drag 0.3",
                          "half nvt temp 1 1 0.1\nfix 2 all setforce NULL 0 NULL",
                          "all npt temp 1.2 1.2 0.2 iso 1 3 1.0",
                          "all npt temp 1 1 0.2 aniso 2 2 1.0 mtk no pchain 0",
                          "all npt temp 1 1 0.2 tri 2 2 0.7 nreset 30",
                          "all nph x 1 2 1 y 1 2 1 couple xy dilate half",
                          "all nph z 0 0 1 xy 0.5 0.5 1 fixedpoint 1 1 1"}) {
    SCOPED_TRACE(fix);
    expect_same_trajectory({tilted + "fix 1 " + fix, "run 100", "f_1 f_1[1] nbuild"});
  }
}

TEST(Trajectory, NoseHooverForEllipsoids) {
  for (const char *fix : {"nvt/asphere temp 2 1.5 0.1", "npt/asphere temp 2 2 0.1 iso 4 5 0.5",
                          "npt/asphere temp 2 2 0.1 aniso 4 4 0.5", "nph/asphere iso 4 4 0.5"}) {
    SCOPED_TRACE(fix);
    expect_same_trajectory(
        {rods(3) + "fix 1 all " + fix + "\ncompute_modify 1_temp extra/dof 111", "run 100", "f_1"});
  }
}

TEST(Trajectory, NptWithBondsAndATailCorrection) {
  expect_same_trajectory(
      {chains() + chain_styles + "pair_modify tail yes\nfix 1 all npt temp 1 1 0.2 aniso 0.5 0.5 1",
       "run 100", "f_1"});
}

TEST(Trajectory, NptThroughAFlip) {
  const Script script{lennard_jones({"prism 0 4 0 4 0 4 2.3 0 0", "", 1, 0.5}) +
                          "fix 1 all npt temp 1.5 1.5 0.2 xy -0.5 -0.5 0.5",
                      "run 100"};
  EXPECT_LT(stock_outcome(script).global.at("xy"), 0) << "the box did not flip";
  expect_same_trajectory(script);
}

TEST(Trajectory, NoseHooverWithOtherComputes) {
  const std::string npt =
      lennard_jones() + "group half id 1:128\nfix 1 all npt temp 1 1 0.2 iso 1 1 1\n";
  expect_same_trajectory({npt + "compute t half temp\ncompute_modify t dynamic/dof yes\ncompute p "
                                "all pressure t pair\nfix_modify 1 temp t press p"});
  expect_same_trajectory(
      {npt + "compute t all temp/partial 1 1 0\nfix_modify 1 temp t", "run 100"});
}

TEST(Trajectory, SetforceAndAddforce) {
  const std::string system =
      lennard_jones() +
      "group half id 1:128\ngroup few id 1:256:64\nfix 1 all nve\nregion low block 0 2 0 4 0 "
      "4\nvariable push equal 0.01*step\n";
  expect_same_trajectory({system + "fix a half addforce 0.5 0 -1\nfix_modify a energy yes\nfix s "
                                   "few setforce 0.2 NULL 0\nfix e half addforce 0 2 0 every 7",
                          "run 100", "f_a f_a[1] f_s[1] f_s[2] f_e f_e[2]"});
  expect_same_trajectory(
      {system + "fix s all setforce 0 NULL NULL region low", "run 100", "f_s[1]"});
  expect_same_trajectory({system + "fix a half addforce v_push 0 0", "run 100", "f_a[1]"});
  expect_same_trajectory(
      {system + "fix a half addforce 1 0 0\nfix_modify a virial yes", "run 100"});
}

TEST(Trajectory, FixesOnTheHostCombine) {
  const Script script{lennard_jones() + R"(
    group few id 1:30
    fix 1 all nvt temp 1 1 0.2
    fix 2 few drag 1 1 NULL 0.5 0.5
    variable each atom 0.5
    fix 3 all heat 3 v_each
    fix 4 all planeforce 1 1 0
    fix 5 all ave/histo/weight 2 5 10 -3 3 7 vx x mode vector)",
                      "run 100", "f_2[1] f_3"};
  expect_same_trajectory(script);
  const std::string log = gale_outcome(script, resident).log;
  if (ranks() > 1) return;  // which visit for other reasons too
  for (const char *fix : {"2 (drag)", "3 (heat) with an atom-style variable", "4 (planeforce)",
                          "5 (ave/histo/weight)"})
    EXPECT_THAT(log, HasSubstr(std::string("fix ") + fix + " brings "));
  EXPECT_THAT(log, HasSubstr("100 steps, 100 host visits"));
}

TEST(Trajectory, FixesOnTheDeviceCombine) {
  const std::string system = lennard_jones() + "fix 1 all nve\n";
  const std::string chunks =
      "compute c all chunk/atom bin/1d z lower 1.0\nfix 2 all ave/chunk 2 5 10 c vx temp";
  expect_same_trajectory({system + "fix 2 all temp/berendsen 1 0.5 0.1", "run 100", "f_2"});
  expect_same_trajectory(
      {system + "fix 3 all addforce 1 0 0\nfix 2 all momentum 7 linear 1 1 1 angular"});
  expect_same_trajectory(
      {system + "fix 2 all ave/time 5 4 20 c_thermo_temp c_thermo_pe", "run 100", "f_2[1] f_2[2]"});
  expect_same_trajectory({system + chunks, "run 100", "f_2[2][3] f_2[2][4]"});
  expect_same_trajectory(
      {system + "fix 2 all dt/reset 3 1e-4 1e-2 0.01 units box", "run 100", "dt"});
  expect_same_trajectory({lennard_jones({"block 0 4 0 4 0 4", "boundary p p f"}) + R"(
    change_box all z delta -1 1 units box
    fix 1 all nvt temp 1 1 0.2
    fix 2 all wall/lj93 zlo EDGE 1 1 2.5 zhi EDGE 1 1 2.5)",
                          "run 100", "f_2"});
  expect_same_trajectory({chains() + chain_styles +
                              "group stiff molecule 1:8\ngroup soft subtract all stiff\nfix 1 "
                              "stiff rigid molecule\nfix 2 soft nvt temp 1 1 0.2",
                          "run 100"});
}

TEST(Trajectory, PerAtomComputesOnStepsWithoutThermo) {
  Script script{lennard_jones() + R"(
    group half id 1:128
    fix 1 all nve
    compute pe all pe/atom
    compute s all stress/atom thermo_temp
    compute near all coord/atom cutoff 1.4
    compute rdf all rdf 10
    compute between half group/group all
    fix mean all ave/atom 7 3 98 c_pe c_s[1] c_s[4] c_near
    fix g all ave/time 9 5 99 c_rdf[2] mode vector
    fix e all ave/time 11 4 99 c_between
  )",
                "run 100", "f_g[5] f_g[9] f_e"};
  script.arrays = {{"f_mean", 4}};
  expect_same_trajectory(script);
}

TEST(Trajectory, CoefficientsAndChargesChangeWithoutANewList) {
  const std::string ramp =
      "variable s equal 1-0.005*step\nfix 1 all nve\nfix sum all ave/time 1 60 60 c_thermo_pe\n";
  expect_same_trajectory({lennard_jones() + ramp +
                              "pair_modify tail yes\nfix 2 all adapt 1 pair lj/cut epsilon 1 2 v_s",
                          "run 60", "f_sum"});
  expect_same_trajectory({salt() + ramp +
                              "pair_style lj/cut/coul/wolf 0.2 8\npair_coeff * * 0.1 2.9\ngroup na "
                              "type 1\nfix 2 na adapt 3 atom charge v_s",
                          "run 60", "f_sum"});
  expect_same_trajectory(
      {alloy() + eam_fs + ramp + "fix 2 all adapt 1 pair eam/fs scale * * v_s", "run 60", "f_sum"});
}

TEST(Trajectory, ChangesBetweenRuns) {
  expect_same_trajectory({lennard_jones() + "fix 1 all nve", R"(
    run 20
    pair_coeff 1 1 0.5 0.95 3.0
    pair_modify shift yes
    run 20
    group gone id 5:40
    delete_atoms group gone compress no
    run 20
    create_atoms 2 single 0.7 0.7 0.7
    delete_atoms overlap 0.8 all all compress no
    set atom 100*120 type 1
    run 20
    velocity all scale 0.7
    run 20 pre no
  )"});
}

TEST(Trajectory, DynamicGroups) {
  expect_same_trajectory({lennard_jones() + "region low block 0 2 0 4 0 4\ngroup inside dynamic "
                                            "all region low every 5\nfix 1 inside nve",
                          "run 100"});
}

}  // namespace
}  // namespace gale::test
