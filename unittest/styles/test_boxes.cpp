// Sizes, boxes and boundaries at their extremes.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

const std::string nve = "\nfix 1 all nve\n";

TEST(Boxes, AwkwardNumbersOfAtomsAndTypes) {
  for (const auto &[atoms, types] : {std::pair{1, 1}, {31, 3}, {33, 40}, {257, 40}, {257, 1}}) {
    SCOPED_TRACE(atoms);
    const std::string system = lennard_jones({"block 0 5 0 4 0 4", "", types}) +
                               "group extra id > " + std::to_string(atoms) +
                               "\ndelete_atoms group extra\n";
    if (atoms > 1) expect_parity({system});  // one has no force to measure mixed precision by
    expect_same_trajectory({system + nve, "run 20"});
  }
}

TEST(Boxes, NoAtoms) {
  for (const std::string &system : {lennard_jones(), rods(2), alloy() + eam_fs}) {
    for (const Mode &mode : {resident, offloaded}) {
      Simulation simulation(mode);
      simulation.run(system).run("delete_atoms group all\nneigh_modify check no" + nve + "run 5");
      EXPECT_EQ(simulation.value("pe"), 0);
      EXPECT_THAT(simulation.log(), HasSubstr(" on " + device()));
    }
  }
}

TEST(Boxes, OneLatticeAtAnyTilt) {
  const auto energy = [](const std::string &tilts, const Mode &mode) {
    Simulation simulation(mode);
    simulation.run("units lj\nlattice fcc 0.9 origin 0.1 0.1 0.1\nregion box prism 0 4 0 4 0 4 " +
                   tilts + R"(
      create_box 1 box
      create_atoms 1 box
      mass 1 1
      pair_style lj/cut 2.5
      pair_coeff 1 1 1 1
      run 1)");
    EXPECT_EQ(simulation.value("atoms"), 256);
    return simulation.value("pe");
  };
  const double upright = energy("0 0 0", resident);
  for (const char *tilts : {"2 2 2", "4 -4 4", "8 0 0", "8 8 -8", "1e-15 0 0"}) {
    for (const Mode &mode : {resident, offloaded})
      EXPECT_NEAR(energy(tilts, mode), upright, 1e-12) << tilts;
  }
}

TEST(Boxes, StronglyTilted) {
  const std::string system = lennard_jones({"prism 0 4 0 4 0 4 8 -3 5"});
  expect_parity({system});
  expect_same_trajectory({system + nve});
}

TEST(Boxes, DeformedThroughAFlip) {
  expect_same_trajectory(
      {lennard_jones({"prism 0 4 0 4 0 4 2 0 0"}) + nve + "fix 2 all deform 1 xy erate 0.4 remap v",
       "run 100"});
}

TEST(Boxes, ShorterThanTheCutoff) {
  const std::string tiny = lennard_jones({"block 0 1 0 1 0 2"});
  expect_parity({tiny});
  expect_same_trajectory({tiny + nve});
  expect_parity(
      {alloy() +
       "region keep block 0 1 0 1 0 1\ngroup keep region keep\ngroup rest subtract all "
       "keep\ndelete_atoms group rest\nchange_box all x final 0 1 y final 0 1 z final 0 1\n" +
       eam_fs});
}

TEST(Boxes, OnlyTheNearestImageOfAPartnerIsSpecial) {
  const std::string system =
      chains("", false, 4, 1) + "pair_style lj/cut/coul/dsf 0.3 2.5 5.0\npair_coeff * * 1 0.8\n";
  expect_parity({system});
  expect_parity({system + "bond_style harmonic\nbond_coeff * 100 1"});
}

TEST(Boxes, EveryKindOfBoundary) {
  for (const char *boundary : {"s s s", "p p s", "m p fs", "f f f"}) {
    for (const char *region : {"block 0 4 0 4 0 4", "prism 0 4 0 4 0 4 1 0 0"}) {
      SCOPED_TRACE(std::string(boundary) + ", " + region);
      Script script{lennard_jones({region, std::string("boundary ") + boundary}) + nve};
      script.action = "thermo_modify lost ignore\nrun 100";
      expect_same_trajectory(script);
    }
  }
}

TEST(Boxes, AFlatSheet) {
  expect_same_trajectory({R"(
    units lj
    boundary p p s
    lattice sc 0.8
    region box block 0 12 0 12 -0.1 0.1
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    velocity all create 0.5 3 loop geom
    velocity all set NULL NULL 0
    neighbor 0.3 nsq
    pair_style lj/cut 2.5
    pair_coeff 1 1 1 1
  )" + nve});
}

TEST(Boxes, ADropletInAHugeBoxTakesLittleMemory) {
  // The droplet straddles a corner, so its atoms span the whole box.
  const std::string system = "atom_modify sort 0 0\n" + lennard_jones() + R"(
    change_box all x final 0 1e4 y final 0 1e4 z final 0 1e4 units box
    displace_atoms all move -3 -3 -3 units box
    neighbor 0.3 nsq
  )";
  expect_parity({system});
  const std::size_t before = backend().usage().device_bytes;
  Simulation simulation(mixed_resident);
  simulation.run(system + nve + "run 50");
  EXPECT_LT(backend().usage().device_bytes - before, 2000000U);
}

TEST(Boxes, FarFromTheOrigin) {
  const std::string system = lennard_jones({"block 6000 6004 -6004 -6000 6000 6004"});
  expect_parity({system});
  expect_same_trajectory({system + nve, "run 30"});
}

TEST(Boxes, LengthsBeyondTheRangeOfFloatSwitchToDouble) {
  const Script argon{R"(
    units si
    lattice fcc 5.4e-10
    region box block 0 4 0 4 0 4
    create_box 1 box
    create_atoms 1 box
    displace_atoms all random 2e-11 2e-11 2e-11 3 units box
    mass 1 6.6e-26
    velocity all create 80 5 loop geom
    pair_style lj/cut 8.5e-10
    pair_coeff 1 1 1.65e-21 3.4e-10
    neighbor 1e-10 bin
    timestep 4e-15
    fix 1 all nve
  )",
                     "run 50"};
  Simulation simulation(mixed_resident);
  const Outcome outcome = observe(simulation, argon);
  EXPECT_THAT(outcome.log,
              HasSubstr(", double, resident\n  in double: mixed precision takes a cutoff"));
  expect_close(outcome, stock_outcome(argon), trajectory_tolerance);
}

// On this mesh, stock's points end 0.59 beyond the box. All atoms move alike, so no list goes
// stale.
TEST(Boxes, AnAtomJustBeyondStocksMeshKeepsItsForce) {
  const auto drifting = [](const std::string &every) {
    return salt() + "neigh_modify delay 0 check no every " + every + R"(
      pair_style lj/cut/coul/long 7
      pair_coeff * * 0.1 2.7
      pair_modify table 0
      kspace_style pppm 1e-4
      kspace_modify mesh 16 16 16
      fix 1 all move linear 0.045 -0.045 0.045 units box
      run 10
    )";
  };
  Simulation stops;
  EXPECT_THAT(stops.error_of(drifting("100")), HasSubstr("Out of range atoms"));
  Simulation stock;
  const Values expected = stock.run(drifting("1")).per_atom("f", 3);
  for (const Mode &mode : {resident, offloaded}) {
    Simulation simulation(mode);
    EXPECT_LT(worst_error(simulation.run(drifting("100")).per_atom("f", 3), expected, 3), 1e-10);
    EXPECT_THAT(simulation.log(), HasSubstr("Neighbor list builds = 0"));
  }
}

TEST(Boxes, AGasCompressedTwentyfold) {
  const std::string gas = lennard_jones({"block 0 4 0 4 0 4", "", 2, 0.04}) + nve +
                          "fix 2 all deform 1 x scale 0.368 y scale 0.368 z scale 0.368\n";
  // The sum over all steps shows a wrong force on any one of them.
  expect_same_trajectory({gas + "fix sum all ave/time 1 300 300 c_thermo_pe", "run 300", "f_sum"});
}

TEST(Boxes, MoreThanTwoBillionListEntries) {
  if (!on_gpu()) GTEST_SKIP() << "takes a GPU with 12 GB";
  const auto lattice = [](int cells, const std::string &style) {
    const std::string n = std::to_string(cells);
    return "units lj\natom_style charge\nlattice fcc 0.9\nregion box block 0 " + n + " 0 " + n +
           " 0 " + n + R"(
      create_box 1 box
      create_atoms 1 box
      mass 1 1
      pair_style )" +
           style + R"( 8.0
      pair_coeff 1 1 1 1
      neigh_modify one 4000
      compute energy all pe/atom
      compute least all reduce min c_energy
      compute most all reduce max c_energy
      thermo_style custom step c_least c_most
      thermo_modify norm no
      run 1)";
  };
  // The first list is narrow.
  for (const auto &[style, entry_bytes] : {std::pair{"lj/cut", 2}, {"lj/cut/coul/cut", 4}}) {
    const double expected = Simulation().run(lattice(3, style)).value("c_least");
    Simulation large(resident);
    large.run(lattice(65, style));
    EXPECT_GT(backend().usage().device_bytes, entry_bytes * (std::size_t{1} << 31));
    EXPECT_NEAR(large.value("c_least"), expected, 1e-10);
    EXPECT_NEAR(large.value("c_most"), expected, 1e-10);
  }
}

}  // namespace
}  // namespace gale::test
