// A run's set-up leaves on the host what stock's does: the order of the atoms, all that goes with
// them, and their ghosts. It loads and lists the atoms once.

#include <algorithm>
#include <cmath>

#include "library.h"
#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

template <class T>
T *array(Simulation &simulation, const char *name) {
  return static_cast<T *>(lammps_extract_atom(simulation.handle(), name));
}

int setting(Simulation &simulation, const char *name) {
  return lammps_extract_setting(simulation.handle(), name);
}

// This rank's atoms and then its ghosts, in their order.
std::vector<int> ids_in_order(Simulation &simulation) {
  const int *ids = array<int>(simulation, "id");
  return {ids, ids + setting(simulation, "nall")};
}

Values positions_in_order(Simulation &simulation) {
  const double *x = array<double *>(simulation, "x")[0];
  return {x, x + 3L * setting(simulation, "nall")};
}

const std::string shift = "displace_atoms all move 1.7 -2.3 0 units box\n";

// `extras` are the computes' arrays that have to have followed the atoms.
void expect_stocks_order(const std::string &system, const std::vector<std::string> &stages,
                         const std::map<std::string, int> &extras = {}) {
  for (const Mode &mode : {resident, offloaded}) {
    Simulation stock;
    Simulation gale(mode);
    stock.run(system);
    gale.run(system);
    for (const std::string &stage : stages) {
      SCOPED_TRACE(mode.settings() + "\n" + stage);
      EXPECT_EQ(ids_in_order(gale.run(stage)), ids_in_order(stock.run(stage)));
      EXPECT_LT(worst_error(positions_in_order(gale), positions_in_order(stock), 3),
                trajectory_tolerance);
      std::map<std::string, int> arrays{{"v", 3}, {"f", 3}};
      arrays.insert(extras.begin(), extras.end());
      for (const auto &[name, width] : arrays) {
        EXPECT_LT(worst_error(gale.per_atom(name, width), stock.per_atom(name, width), width),
                  trajectory_tolerance)
            << name;
      }
    }
    const std::vector<int> ids = ids_in_order(gale);
    EXPECT_FALSE(std::is_sorted(ids.begin(), ids.begin() + setting(gale, "nlocal")));
  }
}

// On several ranks a rebuild on the device leaves the atoms in an order of its own.
std::vector<std::string> usual_stages() {
  const std::string steps = ranks() == 1 ? "run 25" : "run 1";
  return {steps, steps, "run 0", shift + steps, "atom_modify sort 1000 1.1\n" + steps};
}

const std::string moving = "neigh_modify every 10 delay 0 check no\nfix 1 all nve\n";

TEST(Trajectory, EachRunStartsFromStocksOrderAndGhosts) {
  for (const Crystal &crystal : {Crystal{}, Crystal{"prism 0 4 0 4 0 4 1 -0.5 0.5"},
                                 Crystal{"block 0 4 0 4 0 4", "boundary p p s"}}) {
    SCOPED_TRACE(crystal.region + crystal.preamble);
    expect_stocks_order(lennard_jones(crystal) + moving, usual_stages());
  }
}

TEST(Trajectory, BondsFollowTheSortedAtoms) {
  expect_stocks_order(chains() + chain_styles + moving, usual_stages());
}

TEST(Trajectory, BonusDataFollowsTheSortedAtoms) {
  expect_stocks_order(rods() + R"(
    neigh_modify every 10 delay 0 check no
    fix 1 all nve/asphere
    compute q all property/atom quatw quati quatj quatk
  )",
                      usual_stages(), {{"torque", 3}, {"c_q", 4}});
}

// Of the last fix GALE does not know how it moves its array, and leaves the whole sort to stock.
TEST(Trajectory, ArraysOfFixesFollowTheSortedAtoms) {
  const std::string system = lennard_jones() + moving + R"(
    fix 2 all spring/self 3
    fix 3 all property/atom d_born
    variable born atom x+y
    set group all d_born v_born
    compute born all property/atom d_born id
    compute moved all displace/atom
  )";
  for (const char *further : {"", "fix 4 all external pf/array 1\n"}) {
    expect_stocks_order(system + further, usual_stages(), {{"c_born", 2}, {"c_moved", 4}});
  }
}

TEST(SetUp, ThreadsKeepStocksOrder) {
  for (const Crystal &crystal :
       {Crystal{"block 0 26 0 26 0 26"}, Crystal{"prism 0 26 0 26 0 26 9 0 0", "boundary p p m"}}) {
    const std::string system = lennard_jones(crystal) + moving + R"(
      pair_style lj/cut 1.3
      pair_coeff * * 1 1
      velocity all scale 30
    )";
    expect_stocks_order(system, {"run 3", "comm_modify cutoff 4 vel yes\nrun 3"});
  }
}

TEST(SetUp, AnAtomBeyondAFixedFaceIsDroppedAsInStock) {
  const std::string system = lennard_jones({"block 0 4 0 4 0 4", "boundary p p f"}) + moving +
                             "thermo_modify lost ignore\n";
  expect_stocks_order(system, {"run 1", "set atom 9 z 50\nrun 1", "set atom 20 x 500\nrun 1"});
}

TEST(SetUp, ACoordinateThatIsNoNumberStopsTheRun) {
  Simulation simulation(resident);
  simulation.run(lennard_jones() + moving + "run 1");
  array<double *>(simulation, "x")[17][1] = std::nan("");
  EXPECT_THAT(simulation.error_of("run 1"), HasSubstr("Non-numeric atom coords"));
}

TEST(SetUp, TheScreenHasStocksHeading) {
  const auto heading = [](std::vector<std::string> options, const std::string &settings,
                          const char *steps) {
    const std::string file = scratch_file("screen.txt");
    options.insert(options.end(), {"-screen", file});
    Simulation(options).run(settings + lennard_jones() + moving + "timer timeout 9:00:00\n" +
                            steps);
    const std::string text = read_file(file);
    const std::size_t start = text.find("Setting up ");
    return text.substr(start, text.find("Walltime left", start) - start);
  };
  for (const auto &[steps, lines] : {std::pair{"run 1", 5}, {"minimize 0 0 1 1", 4}}) {
    const std::string expected = heading({}, "", steps);
    EXPECT_EQ(lines_of(expected).size(), lines);
    EXPECT_EQ(heading({"-sf", "gale"}, resident.command(), steps), expected);
  }
}

// The steps have no use for LAMMPS's bins, and the atoms are far from where they began.
TEST(Trajectory, BalanceCountsThePairsAfterSteps) {
  const auto weights = [](Simulation &&simulation) {
    simulation.run(lennard_jones({"block 0 8 0 4 0 4"}) + moving + R"(
      fix 2 all property/atom d_weight
      compute weight all property/atom d_weight id
      velocity all set 5 0 0 sum yes units box
      run 100
      balance 9 x uniform weight neigh 1 weight store weight
      run 0
    )");
    return simulation.per_atom("c_weight", 2);
  };
  const Values expected = weights(Simulation());
  EXPECT_GT(expected[0], 10);
  for (const Mode &mode : {resident, offloaded})
    EXPECT_LT(worst_error(weights(Simulation(mode)), expected, 2), trajectory_tolerance);
}

// What the same commands add to the back end's counts when they are given again.
Usage used_again(Simulation &simulation, const std::string &commands) {
  simulation.run(commands);
  const Usage before = backend().usage();
  simulation.run(commands);
  Usage used = backend().usage();
  const auto over_ranks = [&](std::int64_t Usage::*count, MPI_Op join) {
    used.*count -= before.*count;
    MPI_Allreduce(MPI_IN_PLACE, &(used.*count), 1, MPI_INT64_T, join, MPI_COMM_WORLD);
  };
  for (const auto count : {&Usage::lists, &Usage::resident_evaluations}) over_ranks(count, MPI_MAX);
  for (const auto count : {&Usage::bytes_to_host, &Usage::bytes_to_device})
    over_ranks(count, MPI_SUM);
  return used;
}

const std::string seldom = "neigh_modify every 50 delay 0 check no\nfix 1 all nve\n";

TEST(FirstForces, ComeFromTheResidentEngineAndItsOneList) {
  for (const std::string &system :
       {lennard_jones(), lennard_jones() + "fix 2 all langevin 1 1 1 5\n",
        lennard_jones() + "fix 2 all lineforce 1 0 0\n", alloy() + eam_fs, chains() + chain_styles,
        water() + "fix 2 all shake 1e-8 50 0 b 1 a 1\n"}) {
    SCOPED_TRACE(system);
    for (const Mode &mode : {mixed_resident, resident}) {
      Simulation simulation(mode);
      const Usage used = used_again(simulation.run(system + seldom), "run 2");
      EXPECT_EQ(used.lists, 1);
      EXPECT_EQ(used.resident_evaluations, 3);
    }
  }
}

TEST(FirstForces, OfAMinimizationTakeNoFurtherList) {
  for (const char *style : {"min_style cg\n", "min_style fire\n"}) {
    Simulation simulation(resident);
    simulation.run(alloy() + eam_fs + style + "min_modify dmax 0.01");
    EXPECT_EQ(used_again(simulation, "minimize 0 0 2 10").lists, 1) << style;
  }
}

TEST(FirstForces, TravelOnlyForAFixThatNeedsThem) {
  constexpr int atoms = 256;
  constexpr int vector = 24;
  constexpr int loaded = 2 * vector + 4 * 4;  // x and v; the ID, type, groups and image
  const auto bytes_of_an_atom = [&](const std::string &fixes, const std::string &run) {
    Simulation simulation(mixed_resident);
    const Usage used = used_again(simulation.run(lennard_jones() + seldom + fixes), run);
    return std::pair<int, int>(used.bytes_to_device / atoms, used.bytes_to_host / atoms);
  };
  // At the end x, v and f come home, and on one rank the positions for which the ghosts are made.
  const int brought = (ranks() == 1 ? 4 : 3) * vector;
  EXPECT_EQ(bytes_of_an_atom("", "run 2"), std::pair(loaded, brought));
  EXPECT_EQ(bytes_of_an_atom("fix 1 all nve\nfix 2 all temp/berendsen 1 1 1\n", "run 2"),
            std::pair(loaded, brought));
  EXPECT_EQ(bytes_of_an_atom("fix 2 all viscous 1\n", "run 2"),
            std::pair(loaded + vector, brought + vector));
  if (ranks() > 1) return;
  // After a rebuild on the last step they are the same positions, and the images are new.
  EXPECT_EQ(bytes_of_an_atom("neigh_modify every 2\n", "run 2"), std::pair(loaded, 3 * vector + 4));
}

// A run that stops at its first line shows what the set-up has left on the host.
TEST(SetUp, TheHostGetsGhostsOnlyForCodeThatMayReadThem) {
  if (ranks() > 1) GTEST_SKIP() << "ranks always have ghosts";
  const auto ghosts_with = [](const std::string &commands) {
    Simulation simulation(resident);
    simulation.run(lennard_jones() + moving + commands + "variable bad equal sqrt(-1)\n" +
                   "thermo_style custom step v_bad");
    EXPECT_THAT(simulation.error_of("run 5"), HasSubstr("Sqrt of negative"));
    return setting(simulation, "nghost");
  };
  EXPECT_EQ(ghosts_with(""), 0);
  EXPECT_EQ(ghosts_with("fix 2 all langevin 1 1 1 5\ncompute m all msd\n"), 0);
  EXPECT_GT(ghosts_with("compute c all coord/atom cutoff 1.5\n"), 0);
  EXPECT_GT(ghosts_with("fix 2 all lineforce 1 0 0\n"), 0);
  EXPECT_GT(ghosts_with("fix 2 all external pf/array 1\n"), 0);
}

// With a rebuild on the last step, before it, and with none.
TEST(Trajectory, EachRunEndsWithStocksGhosts) {
  if (ranks() > 1) GTEST_SKIP() << "a rebuild on the device leaves an order of its own";
  for (const Crystal &crystal : {Crystal{}, Crystal{"prism 0 4 0 4 0 4 1 -0.5 0.5"}}) {
    for (const char *fix : {"", "unfix 1\nfix 1 all nph iso 1 1 1\n"}) {
      expect_stocks_order(
          lennard_jones(crystal) + moving + fix,
          {shift + "run 10", "run 13", "run 4", "run 6 pre no", "minimize 0 0 3 20"});
    }
  }
}

}  // namespace
}  // namespace gale::test
