// Conserved quantities over long runs.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// How far the mean of `formula` over the last tenth of a run lies from that over the first.
double drift(Simulation &simulation, const std::string &system, const std::string &formula,
             int steps) {
  const std::string tenth = std::to_string(steps / 10);
  simulation.run(system + "\nvariable kept equal " + formula +
                 "\nthermo_style custom step etotal temp\nfix kept all ave/time 10 " +
                 std::to_string(steps / 100) + " " + tenth + " v_kept\nrun " + tenth);
  const double first = simulation.value("f_kept");
  simulation.run("run " + std::to_string(steps - steps / 10));
  return std::abs(simulation.value("f_kept") - first);
}

const std::string spin_energy = "compute spin all erotate/asphere\n";

// A cluster within one cutoff, since the energy jumps there.
TEST(Conservation, GayBerneWithOddExponents) {
  Simulation simulation(resident);
  const std::string system = unlike_ellipsoids("-0.8 1.7") + R"(
    delete_atoms group points
    change_box all boundary s s s
    pair_style gayberne 1.0 -0.8 1.7 60.0
    neighbor 0.3 nsq
    fix 1 all nve/asphere
    timestep 0.001
  )" + spin_energy;
  EXPECT_LT(drift(simulation, system, "pe+ke+c_spin/atoms", 2000), 2e-5);
}

// Stock's own quantity drifts under `iso` with a barostat chain.
TEST(Conservation, NoseHoover) {
  const std::string liquid = lennard_jones() + "pair_modify shift yes\ntimestep 0.002\nfix 1 all ";
  for (const char *fix : {"nvt temp 1.2 1.2 0.2", "npt temp 1.2 1.2 0.2 aniso 2 2 2"}) {
    Simulation simulation(mixed_resident);
    EXPECT_LT(drift(simulation, liquid + fix, "etotal+f_1/atoms", 5000), 1e-3) << fix;
    EXPECT_THAT(simulation.log(), HasSubstr("mixed, resident"));
  }
}

TEST(Conservation, GeneralizedBorn) {
  for (const char *cutoff : {"none surface ace", "6.0 kappa 0.1"}) {
    for (const Mode &mode : {resident, mixed_resident}) {
      Simulation simulation(mode);
      const std::string system = solvated("ala2", "gbn2", cutoff) +
                                 "velocity all create 300 5\nfix 1 all nve\ntimestep 0.25";
      EXPECT_LT(drift(simulation, system, "etotal", 4000), 5e-3)
          << cutoff;  // of 19 kcal/mol in motion
    }
  }
}

// The molecules start on a lattice, and both codes let them settle first. The mesh is fine, or its
// own error would drown a drift. What remains is a random walk, so long runs take several starts.
TEST(Conservation, RigidWaterDriftsLikeStock) {
  const std::string liquid = water() + R"(
    kspace_style pppm 1e-6
    velocity all create 300 ${seed} loop geom
    pair_modify shift yes
    timestep 2
    fix 1 all nve
    fix 2 all shake 1e-8 50 0 b 1 a 1
    fix 3 all temp/rescale 1 300 300 1 1
    run 50
    unfix 3
    reset_timestep 0)";
  const int steps = on_gpu() ? 2000 : 400;
  const int starts = on_gpu() ? 4 : 1;
  double expected = 0;
  double found = 0;
  for (int seed = 1; seed <= starts; ++seed) {
    std::string system = "variable seed index " + std::to_string(seed) + "\n";
    system += liquid;
    Simulation stock;
    Simulation gale(mixed_resident);
    expected += drift(stock, system, "etotal/atoms", steps) / starts;
    found += drift(gale, system, "etotal/atoms", steps) / starts;
    EXPECT_THAT(gale.log(),
                HasSubstr(std::to_string(steps - steps / 10) + " steps, 0 host visits"));
  }
  std::cout << "Energy drift an atom: stock " << expected << ", GALE " << found << '\n';
  EXPECT_LT(found, std::max(2 * expected, 3e-4));  // of 0.6 kcal/mol in motion
}

// The size of the drift. That of one random walk may end near zero by chance, so it counts as no
// less than its nine steps would take it on average.
double wander(Simulation &simulation, const std::string &system, const std::string &formula,
              int steps) {
  const std::string tenth = std::to_string(steps / 10);
  simulation.run(system + "\nvariable kept equal " + formula +
                 "\nthermo_style custom step etotal temp\nfix kept all ave/time 10 " +
                 std::to_string(steps / 100) + " " + tenth + " v_kept");
  std::vector<double> means;
  double squares = 0;
  for (int k = 0; k < 10; ++k) {
    simulation.run("run " + tenth);
    means.push_back(simulation.value("f_kept"));
    if (k > 0) squares += std::pow(means[k] - means[k - 1], 2);
  }
  return std::max(std::abs(means.back() - means.front()), std::sqrt(squares));
}

// The limit is three times the drift in double, or 1e-3 kT an atom in 100,000 steps. The drift is a
// random walk, so that allowance shrinks with the root of the steps.
TEST(Conservation, EachFamilyOfStylesInMixedPrecision) {
  constexpr int steps = 4000;
  struct Family {
    std::string system;
    const char *kt;
  };
  const std::string beads =
      Crystal{"block 0 3 0 3 0 3"}.atoms() + "timestep 0.002\nfix 1 all nve\n";
  const std::string ions = salt() + "timestep 1\nfix 1 all nve\n";
  const std::string turning =
      spin_energy + "timestep 0.0005\nfix 1 all nve/asphere\nvariable spin equal c_spin\n";
  for (const auto &[system, kt] : std::vector<Family>{
           {beads + "pair_style lj/cut 2.5\npair_coeff * * 1 1\npair_modify shift yes", "temp"},
           {beads + "pair_style lj/gromacs 2 2.5\npair_coeff * * 1 1", "temp"},
           {beads + "pair_style hybrid/overlay lj/cut 2.5 soft 1.5\npair_coeff * * lj/cut 1 "
                    "1\npair_coeff * * soft 2\npair_modify shift yes",
            "temp"},
           {ions +
                "pair_style lj/cut/coul/dsf 0.25 7\npair_coeff * * 0.1 2.7\npair_modify shift yes",
            "0.002*temp"},
           {ions + "pair_style lj/cut/coul/long 7\npair_coeff * * 0.1 2.7\npair_modify shift "
                   "yes\nkspace_style pppm 1e-4",
            "0.002*temp"},
           {alloy() + eam_fs + "timestep 0.001\nfix 1 all nve", "8.6e-5*temp"},
           {chains("", false, 10, 3) + chain_styles +
                "pair_modify shift yes\ntimestep 0.001\nfix 1 all nve",
            "temp"},
           {chains("", false, 10, 3) + chain_styles + "include " + test_folder() +
                "/cases/force_fields/class2.lmp\npair_modify shift yes\ntimestep 0.001\nfix 1 all "
                "nve",
            "temp"},
           {rods(2) + turning, "temp"},
           {rods(2) + turning +
                "change_box all x scale 1.3 y scale 1.3 z scale 1.3 remap\npair_style resquared "
                "4\npair_coeff * * 10 0.6 1 1 0.2 1 1 0.2",
            "temp"},
           {solvated("ala2", "obc2") + "velocity all create 300 5\nfix 1 all nve\ntimestep 0.25",
            "0.002*temp"}}) {
    const std::string script = "variable spin equal 0\n" + system;
    const std::string formula =
        std::string(kt == std::string("temp") ? "etotal" : "etotal/atoms") + "+v_spin/atoms";
    Simulation exact(resident);
    Simulation mixed(mixed_resident);
    const double expected = wander(exact, script, formula, steps);
    const std::int64_t before = backend().usage().mixed_evaluations;
    const double found = wander(mixed, script, formula, steps);
    EXPECT_GE(backend().usage().mixed_evaluations - before, steps) << system;
    EXPECT_LT(found, std::max(3 * expected, 1e-3 * std::sqrt(steps / 1e5) * mixed.value(kt)))
        << system;
  }
}

// The drift is a random walk in both codes, so the bound is a few times stock's or a floor: 0.05%
// of the kinetic energy.
TEST(Conservation, MixedPrecisionDriftsLikeStockOver100000Steps) {
  if (!on_gpu()) GTEST_SKIP() << "takes a GPU";
  const std::string liquid =
      lennard_jones() + "pair_modify shift yes\ntimestep 0.003\nfix 1 all nve";
  Simulation stock;
  Simulation gale(mixed_resident);
  const double expected = drift(stock, liquid, "etotal", 100000);
  const double found = drift(gale, liquid, "etotal", 100000);
  std::cout << "Energy drift an atom: stock " << expected << ", GALE " << found << '\n';
  EXPECT_LT(found, std::max(3 * expected, 1e-3));
  EXPECT_THAT(gale.log(), HasSubstr("mixed, resident"));

  const std::string bodies = rods(2) + spin_energy + "timestep 0.001\nfix 1 all nve/asphere";
  Simulation stock_rods;
  Simulation gale_rods(mixed_resident);
  const double expected_rods = drift(stock_rods, bodies, "etotal+c_spin/atoms", 100000);
  const double found_rods = drift(gale_rods, bodies, "etotal+c_spin/atoms", 100000);
  std::cout << "For ellipsoids: stock " << expected_rods << ", GALE " << found_rods << '\n';
  EXPECT_LT(found_rods, std::max(3 * expected_rods, 1.5e-3));
  EXPECT_THAT(gale_rods.log(), HasSubstr("mixed, resident"));
}

}  // namespace
}  // namespace gale::test
