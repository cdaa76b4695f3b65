// Where stock's code has a known fault, GALE gives the right value and one note, and `gale device
// stock` gives the fault. These also run on several ranks.

#include <cmath>

#include "scripts/release.h"
#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"
#include "version.h"

namespace gale::test {
namespace {

const std::string folders = "variable cases index " + test_folder() + "/cases\n" +
                            "variable systems index ${cases}/systems\n";

int notes_in(const std::string &log) {
  const std::vector<std::string> lines = lines_of(log);
  return static_cast<int>(std::count_if(lines.begin(), lines.end(), [](const std::string &line) {
    return starts_with(line, "GALE note: unlike in stock");
  }));
}

// Stock itself finds the `right` value, in another way. It is compared at set-up and after steps.
void expect_right(const std::string &system, const std::string &asked, const std::string &found,
                  const std::string &otherwise, const std::string &right, int notes = 1) {
  SCOPED_TRACE(asked);
  const auto values = [&](Simulation &simulation, const std::string &commands,
                          const std::string &formula) {
    simulation.run(folders + system + commands + "\nvariable it equal " + formula +
                   "\nthermo_style custom step temp pe press v_it");
    Values all;
    for (const char *run : {"run 0", "run 10", "run 10"})
      all.push_back(simulation.run(run).value("v_it"));
    return all;
  };
  Simulation stock;
  const Values expected = values(stock, otherwise, right);
  std::vector<Mode> modes = on_each_team(resident);
  modes.push_back(offloaded);
  for (const Mode &mode : modes) {
    SCOPED_TRACE(mode.settings());
    const Usage before = backend().usage();
    Simulation simulation(mode);
    EXPECT_LT(worst_error(values(simulation, asked, found), expected, 1), trajectory_tolerance);
    EXPECT_EQ(notes_in(simulation.log()), notes);
    if (!first_rank()) continue;
    EXPECT_EQ(backend().usage().resident_evaluations - before.resident_evaluations >= 20,
              mode.resident);
  }
  // Here stock reads what it has not set, or divides by zero.
  for (const char *word :
       {"sumabs", "v_alpha", "nnn NULL", "open 3", "temp/chunk", "store/state", "region turned"}) {
    if (contains(asked, word)) return;
  }
  Simulation left_alone(resident);
  left_alone.run("gale device stock");
  const Values faulty = values(left_alone, asked, found);
  EXPECT_EQ(notes_in(left_alone.log()), 0);
  Simulation plain;
  EXPECT_EQ(faulty, values(plain, asked, found));
}

const std::string liquid = "include ${systems}/lj.lmp\nfix 1 all nve\n";
const std::string slit = "include ${systems}/lj_walls.lmp\nfix 1 all nve\n";

TEST(Corrections, TheSpringsOfChunks) {
  const std::string pulled = "variable sum atom fx*vx+fy\ncompute sum all reduce sum v_sum\n";
  expect_right(liquid + pulled,
               "compute chunks one chunk/atom type\ncompute centers all com/chunk chunks\n"
               "fix 2 all spring/chunk 5000 chunks centers",
               "c_sum+f_2",
               "fix 2 one spring tether 5000 $(xcm(one,x)) $(xcm(one,y)) $(xcm(one,z)) 0",
               "c_sum+f_2");
}

// Stock leaves them unset, so there is no note.
TEST(Corrections, TheFreedomOfChunks) {
  const std::string heated = "\nfix 2 all temp/berendsen 3 3 0.1\nfix_modify 2 temp t";
  expect_right(liquid,
               "compute chunks all chunk/atom type\ncompute t all temp/chunk chunks" + heated,
               "c_t", "compute t all temp\ncompute_modify t extra/dof 0" + heated, "c_t", 0);
}

TEST(Corrections, TheStoredStateOfACompute) {
  const std::string system =
      liquid + "compute near all coord/atom cutoff 1.4\ncompute pe all pe/atom\n";
  const std::string sum = "\ncompute sum all reduce sumsq f_2";
  expect_right(system, "fix 2 all store/state 5 c_near" + sum, "c_sum",
               "fix 2 all ave/atom 5 1 5 c_near" + sum, "c_sum");
}

TEST(Corrections, HexaticOrderOfAllNeighbors) {
  const std::string plane = "include ${systems}/lj_2d.lmp\nfix 1 all nve\nfix 2 all enforce2d\n";
  const std::string most = "\ncompute most all reduce max c_c[*]";
  expect_right(plane, "compute c all hexorder/atom nnn NULL cutoff 1.65" + most,
               "c_most[1]+c_most[2]", "compute c all hexorder/atom nnn 6 cutoff 1.65" + most,
               "c_most[1]+c_most[2]");
}

TEST(Corrections, SolidNeighborsAfterTheThirdOrder) {
  const std::string order = "compute q all orientorder/atom degrees 2 4 6 cutoff 1.9 components 6";
  const std::string count =
      "\ncompute c all coord/atom orientorder q 0.9\ncompute sum all reduce sum c_c";
  expect_right(liquid, order + " wl yes" + count, "c_sum", order + count, "c_sum");
}

TEST(Corrections, ATernaryWhoseConditionIsTheSameForAllAtoms) {
  const std::string uses = "\nfix 2 all addforce v_a 0 0\ncompute sum all reduce sumsq v_a";
  const std::string system = liquid + "variable late atom step>15\n";
  expect_right(
      system, "variable a atom 1+ternary(step>5,ternary(v_late,vy,2),ternary(1,vx,0))" + uses,
      "c_sum", "variable a atom 1+(step<=5)*vx+(step>5)*(v_late*vy+2*!v_late)" + uses, "c_sum");
}

TEST(Corrections, ReductionsOfAbsoluteValues) {
  const std::string system = liquid + R"(
    variable vx atom vx
    variable ax atom abs(vx)
    variable ay atom abs(vy)
    compute speed all property/atom vx vy
    compute right )";
  expect_right(system + "odd reduce min v_ax v_ay\n", "compute c odd reduce minabs v_vx c_speed[2]",
               "c_c[1]+3*c_c[2]", "", "c_right[1]+3*c_right[2]");
  expect_right(system + "odd reduce min v_ax\n", "compute c odd reduce minabs vx", "c_c", "",
               "c_right");
  expect_right(system + "odd reduce/region lower min v_ax\n",
               "compute c odd reduce/region lower minabs vx", "c_c", "", "c_right");
  expect_right(system + "odd reduce sum v_ax v_ay\n", "compute c odd reduce sumabs vx vy",
               "c_c[1]+3*c_c[2]", "", "c_right[1]+3*c_right[2]");
  expect_right(system + "odd reduce ave v_ax v_ay\n", "compute c odd reduce aveabs vx vy",
               "c_c[1]+3*c_c[2]", "", "c_right[1]+3*c_right[2]");
  expect_right(liquid + "compute far all pair/local dist\n",
               "compute c all reduce minabs c_far inputs local", "c_c",
               "compute c all reduce min c_far inputs local", "c_c");
}

TEST(Corrections, TheBinsOfRdfSpanItsCutoff) {
  const int notes = LAMMPS_VERSION == std::string("4 Feb 2025") ? 1 : 0;
  expect_right(liquid + "pair_coeff * * 1 1 2.5\n", "compute c all rdf 5 cutoff 1.25",
               "c_c[5][1]+c_c[5][2]+c_c[5][3]", "compute c all rdf 10",
               "c_c[5][1]+c_c[5][2]+c_c[5][3]", notes);
}

TEST(Corrections, TheAverageOfMsdInATriclinicBox) {
  expect_right(liquid, "change_box all triclinic\ncompute c all msd average yes com yes",
               "c_c[2]+3*c_c[3]", "compute c all msd average yes com yes", "c_c[2]+3*c_c[3]");
}

TEST(Corrections, TheAlphaOfAMorseWall) {
  expect_right(slit + "variable alpha equal 1.5+(step>30)\n",
               "fix 2 all wall/morse zlo EDGE 0.5 v_alpha 1 2.5", "f_2+f_2[1]",
               "fix 2 all wall/morse zlo EDGE 0.5 1.5 1 2.5", "f_2+f_2[1]");
}

TEST(Corrections, TheEnergyOfACone) {
  const std::string cone = "fix 2 all indent 5 cone z 3.3 3.4 1 2 1 5 units box";
  expect_right(liquid, cone, "f_2", cone, "abs(f_2)");
}

TEST(Corrections, TheVirialOfAWallForEllipsoids) {
  const std::string system = R"(
    include ${systems}/rods.lmp
    fix 1 all nve/asphere
    variable z equal $(zlo-2.2)
    fix 2 all wall/ees zlo v_z 1 1 5 pbc yes units box
    group near region lower
  )";
  expect_right(system + "pair_coeff * * 0 1 1 1 1 1 1 1\n",
               "fix_modify 2 virial yes\ncompute p all pressure NULL fix", "c_p[3]*vol",
               "variable w atom fz*(z-v_z)\ncompute w all reduce sum v_w", "c_w");
}

// The formula of the manual, and its slope by a central difference.
// Each is set against a region that stock has right, with the same surface.
TEST(Corrections, TheSurfacesOfRegions) {
  const std::string system = R"(
    variable cells index 6
    include ${systems}/lj.lmp
    displace_atoms all random 0.2 0.2 0.2 77 units box
    lattice none 1
    variable quarter equal -PI/2
    region a sphere 3 3.5 4 3
    region b sphere 6.5 6 5 3
    region not_a sphere 3 3.5 4 3 side out
    region not_b sphere 6.5 6 5 3 side out
    region pipe cylinder z 5 4 2 1 9 open 1 open 2
  )";
  const auto expect_alike = [&](const std::string &faulty, const std::string &sound,
                                const std::string &holder = "it") {
    const std::string wall =
        "\ngroup held region " + holder + "\nfix 2 held wall/region it harmonic 3 0 1.4";
    const std::string all = "f_2+f_2[1]+2*f_2[2]+3*f_2[3]";
    expect_right(system, faulty + wall, all, sound + wall, all);
  };
  expect_alike("region it cone y 5 5 1 4 1 9",
               "region it cone z 5 5 1 4 1 9 rotate v_quarter 5 5 5 1 0 0");
  expect_alike("region it cone x 5 5 0 4 1 9 side out",
               "region it cone x 5 5 1e-12 4 1 9 side out");
  expect_alike("region it cone z 5 5 3 3 INF INF", "region it cylinder z 5 5 3 INF INF");
  expect_alike("region it union 2 a b side out", "region it intersect 2 not_a not_b");
  expect_alike("region it intersect 2 a pipe side out", "region it union 2 not_a pipe", "not_a");
  expect_alike("region it cylinder x 5 5 2.5 2 7 open 3", R"(
    region lower_disc cylinder x 5 5 2.5 2 $(2+1e-12) side out
    region upper_disc cylinder x 5 5 2.5 7 $(7+1e-12) side out
    region it intersect 2 lower_disc upper_disc)");
  expect_alike(
      "region turned block 2 7 3 6 1 8 rotate v_quarter 5 5 5 1 0 0\nregion it union 2 turned b",
      "region plain block 2 7 1 8 4 7\nregion it union 2 plain b", "b");
  expect_alike("region it ellipsoid 3 3.5 4 3 3 3", "region it sphere 3 3.5 4 3");
}

// Stock finds the nearest point too, if the cutoff is long enough for its test of who is near.
TEST(Corrections, AnEllipsoidReachesAsFarAsItsCutoff) {
  struct Probe {
    std::string place, side;
  };
  for (const Probe &probe :
       {Probe{"6.4 1.9 0.1", "out"}, {"4 0.5 0.3", "in"}, {"0 2.9 0", "out"}}) {
    const std::string system = R"(
      atom_modify map array
      region box block -9 9 -9 9 -9 9
      create_box 1 box
      mass 1 1
      pair_style lj/cut 1
      pair_coeff * * 0 1
      region it ellipsoid 0 0 0 8 2 3 side )" +
                               probe.side + "\ncreate_atoms 1 single " + probe.place + "\n";
    const std::string force = "f_2[1]+2*f_2[2]+3*f_2[3]";
    const std::string wall = "fix 2 all wall/region it lj93 1 1 ";
    expect_right(system, wall + (probe.side == "in" ? "1.3" : "1"), force, wall + "1.9", force);
  }
}

TEST(Corrections, TheColloidWallOfARegion) {
  const std::string system = R"(
    atom_style sphere
    atom_modify map array
    boundary p p f
    region box block 0 9 0 9 0 9
    create_box 1 box
    create_atoms 1 single 4 4 1.6
    set atom 1 diameter 2.2
    velocity all set 0 0 -1
    pair_style lj/cut 1
    pair_coeff * * 0 1
    fix 1 all nve/noforce
    region above plane 0 0 0 0 0 1
  )";
  const auto energy = [](const std::string &r) {
    const std::string d = "(" + r + "-1.1)";
    return "2*(0.9^6/7560*((6.6-" + d + ")/" + d + "^7+(" + d + "+8.8)/(" + d + "+2.2)^7)-(2.2*(" +
           d + "+1.1)/" + d + "/(" + d + "+2.2)+ln(" + d + "/(" + d + "+2.2)))/6)";
  };
  const std::string wall = "fix 2 all wall/region above colloid 2 0.9 3";
  const std::string z = "xcm(all,z)";
  expect_right(system, wall, "f_2", "", energy(z) + "-" + energy("3"));
  expect_right(system, wall, "fcm(all,z)", "",
               "(" + energy(z + "-2e-6") + "-" + energy(z + "+2e-6") + ")/4e-6");
}

TEST(Corrections, ElectronStoppingFollowsItsRegion) {
  const std::string system = R"(
    include ${systems}/alloy.lmp
    velocity all scale 1e5
    fix 1 all nve/limit 0.01
    variable shift equal 0.3*step
    region hot block 0 5 INF INF INF INF move v_shift NULL NULL units box
  )";
  const std::string stopping =
      "fix 2 all electron/stopping 0.1 ${cases}/forces/stopping.txt region hot";
  // Another fix keeps the region up to date.
  expect_right(system, stopping, "f_2", "fix 3 all addforce 0 0 0 region hot\n" + stopping, "f_2");
}

TEST(Corrections, TheForceOfCosineDelta) {
  const std::string system = "include ${cases}/constraints/clusters.lmp\nfix 1 all nve\n";
  // 1 - cos(theta - theta0) is 1 - sin theta for a right angle, which is tabulated here.
  std::string table = "SINE\nN 3601\n\n";
  for (int k = 0; k <= 3600; ++k) {
    const double theta = k * M_PI / 3600;
    std::array<char, 99> row{};
    std::snprintf(row.data(), row.size(), "%d %.17g %.17g %.17g\n", k + 1, k / 20.0,
                  30 * (1 - std::sin(theta)), 30 * std::cos(theta) * M_PI / 180);
    table += row.data();
  }
  expect_right(
      system, "angle_style cosine/delta\nangle_coeff 1 30 90", "eangle+press+fnorm",
      "angle_style table spline 3601\nangle_coeff 1 " + write_file("sine.table", table) + " SINE",
      "eangle+press+fnorm", LAMMPS_VERSION == std::string("4 Feb 2025") ? 1 : 0);
}

// Where the faces of the box lie must not matter, and stock is right while none cuts a cluster.
TEST(Corrections, RattleAcrossPeriodicFaces) {
  const std::string system = "variable margin index 4\ninclude ${cases}/constraints/clusters.lmp\n";
  const std::string rattle = "fix 1 all nve\nfix 2 all rattle 1e-12 200 0 b 2 3 a 1";
  expect_right(system, "displace_atoms all move 8 8 8 units box\n" + rattle, "temp+1e3*press",
               rattle, "temp+1e3*press");
}

// Stock has the same springs as bonds, with all of their virial.
TEST(Corrections, TheVirialOfShakeInAMinimization) {
  const auto values = [](Simulation &simulation, const std::string &commands) {
    simulation.run(folders + "include ${cases}/constraints/clusters.lmp\n" + commands + R"(
      compute s all stress/atom NULL virial
      compute c all centroid/stress/atom NULL virial
      compute sums odd reduce sumsq c_s[1] c_s[4] c_c[2]
      neighbor 1.5 bin
      fix relax all box/relax aniso 0 vmax 0.001
      thermo_style custom step pe pxx pxy lx c_sums[*])");
    Values all;
    for (const char *run : {"minimize 0 0 0 0", "minimize 0 0 6 60"}) {
      simulation.run(run);
      for (const char *name : {"pe", "pxx", "pxy", "lx"}) all.push_back(simulation.value(name));
      for (const char *sum : {"c_sums[1]", "c_sums[2]", "c_sums[3]"})
        all.push_back(std::log(simulation.value(sum)));
    }
    return all;
  };
  const std::string shake = "fix hold all shake 1e-8 50 0 b 2 3 kbond 300";
  Simulation bonds;
  const Values expected = values(bonds, "");
  std::vector<Mode> modes = on_each_team(resident);
  modes.push_back(offloaded);
  for (const Mode &mode : modes) {
    Simulation simulation(mode);
    EXPECT_LT(worst_error(values(simulation, shake), expected, 1), trajectory_tolerance);
    EXPECT_EQ(notes_in(simulation.log()), 1);
  }
  Simulation plain;
  const Values faulty = values(plain, shake);
  EXPECT_GT(worst_error(faulty, expected, 1), 1e-4);
  Simulation left_alone(resident);
  left_alone.run("gale device stock");
  EXPECT_EQ(values(left_alone, shake), faulty);
}

TEST(Corrections, TheSlabOfFourSiteWater) {
  const std::string system = folders + R"(
    boundary p p f
    include ${systems}/tip4p.lmp
    change_box all z delta -4 4 units box
    kspace_modify slab 3
    group first id 1
    compute each all pe/atom kspace
    compute sum all reduce sum c_each
    thermo_style custom step pe elong c_sum
    thermo_modify norm no
  )";
  for (const std::string charge : {"", "set atom 2 charge 0.9\n"}) {
    for (const Mode &mode : {resident, offloaded}) {
      Simulation simulation(mode);
      simulation.run(system + charge +
                     "kspace_style pppm/tip4p 1e-7\nkspace_modify order 7 slab 3\nrun 1");
      const double force = simulation.per_atom("f", 3).at(2);
      if (charge.empty()) {
        EXPECT_NEAR(simulation.value("c_sum"), simulation.value("elong"), 1e-6);
      }
      const auto energy_after = [&](const std::string &by) {
        return simulation.run("displace_atoms first move 0 0 " + by + " units box\nrun 1")
            .value("pe");
      };
      const double above = energy_after("1e-4");
      EXPECT_NEAR((energy_after("-2e-4") - above) / 2e-4, force, 2e-3) << charge;
      EXPECT_EQ(notes_in(simulation.log()), 1);
    }
  }
}

// A box with room for the atoms gives stock's right answer.
void expect_atoms_are_kept_by(const std::string &fix) {
  SCOPED_TRACE(fix);
  const auto slab = [&](const std::string &boundary) {
    return folders +
           "processors * * 1\ninclude ${systems}/lj.lmp\nchange_box all boundary p p f z " +
           "delta -3 3 units box\nchange_box all boundary p p " + boundary +
           "\natom_modify sort 0 0\nfix 1 all nve\nfix 2 all " + fix + "\nrun 20";
  };
  Simulation stock;
  stock.run(slab("f"));
  for (const Mode &mode : {resident, offloaded}) {
    Simulation simulation(mode);
    simulation.run(slab("s"));
    EXPECT_LT(worst_error(simulation.per_atom("f", 3), stock.per_atom("f", 3), 3),
              trajectory_tolerance);
    EXPECT_EQ(notes_in(simulation.log()), 1);
  }
  EXPECT_THAT(Simulation(resident).error_of("gale device stock\n" + slab("s")),
              HasSubstr("Lost atoms"));
}

TEST(Corrections, MonteCarloKeepsTheAtomsOfAShrinkWrappedBox) {
  expect_atoms_are_kept_by("atom/swap 5 10 5 2.0 types 1 2");
  expect_atoms_are_kept_by("widom 5 10 1 5 2.0 full_energy");
  expect_atoms_are_kept_by("gcmc 5 0 10 1 5 2.0 0 0");
}

// Stock's whole evaluations are right on any number of ranks. Charges take the stock code's sums.
TEST(Corrections, WidomAveragesTheInsertionsOfAllRanks) {
  const std::string widom = "fix 2 all widom 5 100 1 29 20";
  const int notes = ranks() > 1 ? 1 : 0;
  for (const std::string &system :
       {liquid, "atom_style charge\n" + liquid +
                    "set type 1 charge 0.3\nset type 2 charge -0.3\n"
                    "pair_style lj/cut/coul/cut 2.5\npair_coeff * * 1 0.9\n"}) {
    const std::string asked = system == liquid ? widom : widom + " charge 0.3";
    expect_right(system, asked, "1e3*f_2[2]", asked + " full_energy", "1e3*f_2[2]", notes);
  }
}

// At this temperature every move is rejected, and many have crossed a face.
TEST(Corrections, GcmcLeavesNoTraceOfARejectedMove) {
  const std::string crystal = R"(
    units lj
    atom_modify map array
    lattice fcc 1.1
    region box block 0 3 0 3 0 3
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    compute moved all displace/atom
    compute farthest all reduce max c_moved[4]
    thermo_style custom step atoms c_farthest
    fix 2 all gcmc 1 0 100 1 29 1e-9 0 0.3 full_energy
    run 2
  )";
  EXPECT_GT(Simulation().run(crystal).value("c_farthest"), 4);
  for (const Mode &mode : {resident, offloaded}) {
    Simulation simulation(mode);
    EXPECT_LT(simulation.run(crystal).value("c_farthest"), 1e-12);
    EXPECT_THAT(simulation.log(), HasSubstr("leaves no trace of a move that it rejects"));
  }
}

// With short moves far from any face, stock has nothing to leave behind.
TEST(Corrections, GcmcOtherwiseMovesAsInStock) {
  const std::string script = lennard_jones() + R"(
    region around block 0.3 2 0.3 2 0.3 2 units box
    fix 2 all gcmc 2 0 30 1 29 1.0 0 0.1 region around full_energy
    thermo_style custom step pe f_2[2]
    run 6
  )";
  Simulation stock;
  stock.run(script);
  EXPECT_GT(stock.value("f_2[2]"), 20);
  for (const Mode &mode : {resident, offloaded}) {
    Simulation gale(mode);
    EXPECT_EQ(gale.run(script).value("f_2[2]"), stock.value("f_2[2]"));
    EXPECT_NEAR(gale.value("pe"), stock.value("pe"), 1e-10);
  }
}

TEST(Corrections, WidomGoesOnFromARestartFile) {
  const std::string widom = "fix 2 all widom 7 30 1 29 20 full_energy\n";
  const std::string file = scratch_file("widom.restart");
  const double expected = Simulation().run(folders + liquid + widom + "run 25").value("f_2[2]");
  Simulation(resident).run(folders + liquid + widom + "run 10\nwrite_restart " + file);
  Simulation again(resident);
  again.run("read_restart " + file + "\nfix 1 all nve\n" + widom + "run 15");
  EXPECT_NEAR(again.value("f_2[2]"), expected, trajectory_tolerance * expected);
}

// Only 4 Jul 2026 can store them.
TEST(Corrections, TheStoredForcesOfShakeInAMinimization) {
  if (!is_july_2026) GTEST_SKIP() << "takes 'store yes'";
  const std::string start = folders + "include ${cases}/constraints/clusters.lmp\n" +
                            "displace_atoms all random 0.02 0.02 0.02 3 units box\n";
  Simulation bonds;
  Values expected = bonds.run(start + "run 0").per_atom("f", 3);
  const Values others = bonds.run("bond_coeff 2*3 0 0.4\nrun 0").per_atom("f", 3);
  for (std::size_t k = 0; k < expected.size(); ++k) expected[k] -= others[k];
  Simulation simulation(resident);
  simulation.run(start +
                 "fix hold all shake 1e-8 50 0 b 2 3 kbond 300 store yes\nminimize 0 0 0 0");
  EXPECT_LT(worst_error(simulation.per_atom("f_hold", 3), expected, 3), double_tolerance);
}

TEST(Corrections, ShakeInAMinimizationIsStocksUnderDeviceStock) {
  if (ranks() > 1) GTEST_SKIP() << "once atoms change places, stock's outdated indices crash it";
  const std::string script = folders + R"(
    include ${cases}/constraints/clusters.lmp
    neighbor 0.01 bin
    atom_modify sort 0 0
    fix 1 all shake 1e-8 50 0 b 2 3 a 1 kbond 500
    minimize 0 0 10 100)";
  Simulation left_alone(resident);
  Simulation plain;
  EXPECT_EQ(left_alone.error_of("gale device stock\n" + script), plain.error_of(script));
  EXPECT_TRUE(left_alone.per_atom("x", 3) == plain.per_atom("x", 3));
}

}  // namespace
}  // namespace gale::test
