// What a program does between runs reaches the device, and what it reads is current.

#include <cmath>
#include <functional>

#include "library.h"
#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

using Program = std::function<void(Simulation &)>;

// Runs it with stock and resident, and compares the atoms and the formulas afterwards.
void expect_stocks_result(const Program &program, int steps,
                          const std::vector<std::string> &formulas) {
  Simulation stock;
  program(stock);
  const auto before = backend().usage().resident_evaluations;
  Simulation gale(resident);
  program(gale);
  EXPECT_GE(backend().usage().resident_evaluations - before, steps);
  for (const char *name : {"x", "v", "f"}) {
    EXPECT_LE(worst_error(gale.per_atom(name, 3), stock.per_atom(name, 3), 3), trajectory_tolerance)
        << name;
  }
  for (const std::string &formula : formulas) {
    const double expected = stock.value(formula);
    EXPECT_NEAR(gale.value(formula), expected, trajectory_tolerance * std::abs(expected))
        << formula;
  }
}

template <class T>
T *array(void *lammps, const char *name) {
  return static_cast<T *>(lammps_extract_atom(lammps, name));
}

TEST(StaleState, WritesThroughTheLibraryReachTheDevice) {
  const auto fifth = [](void *lammps) {
    const int id = 5;
    return lammps_map_atom(lammps, &id);
  };
  const std::map<std::string, std::function<void(void *)>> writes{
      {"mass", [](void *lammps) { array<double>(lammps, "mass")[1] = 3; }},
      {"dt",
       [](void *lammps) { *static_cast<double *>(lammps_extract_global(lammps, "dt")) /= 2; }},
      {"x", [&](void *lammps) { array<double *>(lammps, "x")[fifth(lammps)][1] += 0.05; }},
      {"v", [&](void *lammps) { array<double *>(lammps, "v")[fifth(lammps)][1] = 4; }},
      {"f", [&](void *lammps) { array<double *>(lammps, "f")[fifth(lammps)][1] = 400; }},
      {"q", [&](void *lammps) { array<double>(lammps, "q")[fifth(lammps)] = 2; }},
      {"scatter", [](void *lammps) {
         Values v(3 * static_cast<std::size_t>(lammps_get_natoms(lammps)), 0.5);
         lammps_scatter_atoms(lammps, "v", 1, 3, v.data());
       }}};
  for (const auto &write : writes) {
    SCOPED_TRACE(write.first);
    expect_stocks_result(
        [&](Simulation &simulation) {
          // Stock's ghosts learn of a new charge only at a rebuild.
          simulation.run(
              chains() + chain_styles +
              "neigh_modify every 1 delay 0 check no\nfix 1 all nvt temp 1 1 0.2\nrun 5");
          write.second(simulation.handle());
          simulation.run("run 5 pre no");
        },
        10, {"pe", "temp", "press"});
  }
}

TEST(StaleState, ACallbackSeesAndPushesThePresentAtoms) {
  const FixExternalFnPtr pull = [](void *, int64_t, int count, int *, double **x, double **f) {
    for (int i = 0; i < count; ++i) {
      for (int k = 0; k < 3; ++k) f[i][k] = std::sin(x[i][k]);
    }
  };
  expect_stocks_result(
      [&](Simulation &simulation) {
        simulation.run(lennard_jones() + "fix 1 all nve\nfix 2 all external pf/callback 2 1");
        // LAMMPS 4 Jul 2026 ignores a callback whose caller is null.
        lammps_set_fix_external_callback(simulation.handle(), "2", pull, &simulation);
        simulation.run("run 20\nminimize 0 0 3 30");
      },
      23, {"pe"});
}

const std::string pushed = "fix 1 all nve\nfix push all addforce 0.5 0 0\n";

TEST(StaleState, ACaughtErrorLeavesTheAtomsOfItsStep) {
  const std::map<std::string, std::string> failures{
      {"Fix halt condition", "variable now equal step\nfix 3 all halt 1 v_now == 13 error hard"},
      {"Divide by 0", "variable bad equal 1/(13-step)\nfix 3 all ave/time 1 1 1 v_bad"}};
  for (const auto &failure : failures) {
    const Program stop = [&](Simulation &simulation) {
      simulation.run(lennard_jones() + pushed + failure.second);
      EXPECT_THAT(simulation.error_of("run 20"), HasSubstr(failure.first));
    };
    expect_stocks_result(stop, 13, {"step", "f_push", "xcm(all,x)"});
    expect_stocks_result(
        [&](Simulation &simulation) {
          stop(simulation);
          simulation.run("unfix 3\nvelocity all scale 2\nrun 10");
        },
        23, {"step", "f_push", "pe"});
  }
}

TEST(StaleState, ATimeoutLeavesTheSumsOfItsStep) {
  Simulation simulation(resident);
  simulation.run(lennard_jones({"block 0 3 0 3 0 3", "", 1}) + pushed +
                 "timer timeout 1 every 7\nrun 100000000\ntimer timeout off");
  EXPECT_GT(simulation.value("step"), 0);
  const double expected = simulation.value("-0.5*xcm(all,x)*atoms");
  EXPECT_NEAR(simulation.value("f_push"), expected, 1e-10 * std::abs(expected));
}

// The number of pairs in the pair style's list, or -1 if there is none to be had.
int listed_pairs(Simulation &simulation) {
  const int list = lammps_find_pair_neighlist(simulation.handle(), "^lj/cut", 0, 0, 0);
  if (list < 0) return -1;
  int pairs = 0;
  for (int row = 0; row < lammps_neighlist_num_elements(simulation.handle(), list); ++row) {
    int atom = 0;
    int count = 0;
    int *neighbors = nullptr;
    lammps_neighlist_element_neighbors(simulation.handle(), list, row, &atom, &count, &neighbors);
    pairs += count;
  }
  return pairs;
}

TEST(StaleState, AKeptListIsStocksAndNoOtherIsHandedOut) {
  Simulation stock;
  Simulation keeping(resident);
  Simulation parking(resident);
  keeping.run("gale lists keep");
  for (const std::string &stage :
       {lennard_jones() + "fix 1 all nve\nrun 0", std::string("run 25"),
        std::string("run 15 pre no"), std::string("minimize 0 0 8 80")}) {
    SCOPED_TRACE(stage);
    EXPECT_GT(listed_pairs(stock.run(stage)), 0);
    EXPECT_EQ(listed_pairs(keeping.run(stage)), listed_pairs(stock));
    EXPECT_EQ(listed_pairs(parking.run(stage)), -1);
  }
  EXPECT_EQ(visits_of_runs(keeping.log()), Counts(3, 0));
}

// It replaces the pair style in the middle of a run.
TEST(Lifetimes, TuneKspace) {
  Simulation simulation(resident);
  simulation.run(salt() + R"(
    pair_style lj/cut/coul/long 6
    pair_coeff * * 0.1 2.5
    kspace_style pppm 1e-2
    fix 1 all nve
    fix 2 all tune/kspace 2
    run 12)");
  EXPECT_THAT(simulation.log(), HasSubstr("fix 2 (tune/kspace) takes control of the run"));
  EXPECT_EQ(simulation.value("step"), 12);
  EXPECT_LT(simulation.value("pe"), 0);
}

}  // namespace
}  // namespace gale::test
