// pair_style lj/coul/gbsa, against closed forms and OpenMM.

#include <cmath>
#include <sstream>

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

constexpr double lammps_coulomb = 332.06371;
constexpr double reference_coulomb = 332.0637786806883;
const std::string parts =
    "\ncompute parts all pair lj/coul/gbsa\nthermo_style custom step pe press c_parts[1] "
    "c_parts[2]\n";

std::string ions(const std::string &style, const std::string &units = "real") {
  return "units " + units + R"(
    atom_style charge
    atom_modify map array
    boundary f f f
    region box block -3000 3000 -30 30 -30 30
    create_box 2 box
    mass * 20
    create_atoms 1 single 0 0 0
    set atom 1 charge 2
    pair_style lj/coul/gbsa )" +
         style + "\npair_coeff * * 0 1 1.5 0.8\n";
}

// The given columns of a table of numbers, row by row.
Values columns_of(const std::string &path, int first, int count) {
  Values values;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line[0] == '#') continue;
    std::istringstream words(line);
    double number = 0;
    for (int k = 0; k < first + count && words >> number; ++k) {
      if (k >= first) values.push_back(number);
    }
  }
  return values;
}

TEST(Born, OneIonHasBornsEnergy) {
  const double radius = 1.5 - 0.09;
  const double polar = -0.5 * 4 / radius * (1 / 2.0 - std::exp(-0.1 * radius) / 60);
  const double nonpolar = 4 * M_PI * 0.0054 * 2.9 * 2.9 * std::pow(1.5 / radius, 6);
  for (const std::string model : {"hct none", "obc1 none", "obc2 12"}) {
    const std::string style = model + " solvent 60 solute 2 kappa 0.1 surface ace";
    Simulation real(resident);
    real.run(ions(style) + parts + "run 1");
    EXPECT_NEAR(real.value("c_parts[1]"), lammps_coulomb * polar, 1e-10);
    EXPECT_NEAR(real.value("c_parts[2]"), nonpolar, 1e-8);
    Simulation metal(resident);
    metal.run(ions(style, "metal") + parts + "run 1");
    EXPECT_NEAR(metal.value("pe") / real.value("pe"), 0.04336410, 1e-8);
  }
}

TEST(Born, AnAtomInsideAnotherGetsTheExactIntegral) {
  Simulation simulation(offloaded);
  simulation.run(ions("hct none") + R"(
    create_atoms 2 single 0.5 0 0
    pair_coeff 2 2 0 1 4.09 1.0
    fix radii all pair 1 lj/coul/gbsa born_radius 0
    run 0)");
  // Seen from a point a off the middle of a sphere of radius s, all outside it integrates to this.
  const double a = 0.5;
  const double s = 4;
  const double outside = s / (2 * (s * s - a * a)) + std::log((s + a) / (s - a)) / (4 * a);
  EXPECT_NEAR(simulation.per_atom("f_radii", 1)[0], 1 / outside, 1e-12);
}

// A charged carbon beside a sulfur, with their GBn2 parameters.
std::string carbon_and_sulfur(const std::string &cutoff) {
  return ions("gbn2 " + cutoff) + R"(
    create_atoms 2 single 2 0 0
    set atom 1 charge 1
    pair_coeff 1 1 0 1 1.7 1.058554 0.733756 0.506378 0.205844
    pair_coeff 2 2 0 1 1.8 -0.703469 0.867814 0.876635 0.387882
    neighbor 2 nsq
  )";
}

// The closed form would jump by 1.36 kcal/mol between the last two distances.
TEST(Born, SulfurFollowsSandersSeriesWithNoJump) {
  for (const char *cutoff : {"none", "12"}) {
    for (const Mode &mode : {resident, mixed_resident}) {
      Simulation simulation(mode);
      simulation.run(carbon_and_sulfur(cutoff));
      const auto energy_at = [&](double distance) {
        return simulation.run("set atom 2 x " + std::to_string(distance) + "\nrun 1").value("pe");
      };
      EXPECT_NEAR(energy_at(1.81), -117.982, 1e-3);
      EXPECT_NEAR(energy_at(2.6338), -109.833, 1e-3);
      EXPECT_NEAR(energy_at(2.6339), -109.833, 1e-3);
      if (mode.precision == "mixed") continue;
      for (const double distance : {1.3, 1.81, 2.63385, 4.5, 9.9}) {
        const double slope = (energy_at(distance + 1e-4) - energy_at(distance - 1e-4)) / 2e-4;
        energy_at(distance);
        EXPECT_NEAR(simulation.per_atom("f", 3)[3], -slope, 1e-8 + 1e-6 * std::abs(slope));
      }
    }
  }
}

// Through the tiles of a small system, the near and far sweeps of a large one, and a list.
TEST(Parity, BornWithSulfurInMixedPrecision) {
  const std::string sulfurous = "pair_coeff 2 2 0.1 3.4 1.8 -0.703469 0.867814 0.876635 0.387882\n";
  for (const std::string &system : {solvated("ala2", "gbn2") + sulfurous + "replicate 3 3 1\n",
                                    large_solvated("gbn2", "none") + sulfurous,
                                    solvated("trpcage", "gbn2", "14") + sulfurous}) {
    const Script script{system + "change_box all boundary s s s", "run 1"};
    expect_close(gale_outcome(script, mixed_resident), gale_outcome(script, resident),
                 mixed_tolerance);
  }
}

void expect_reference_case(const std::string &molecule, const std::string &line) {
  std::string model;
  std::string kappa;
  std::string surface;
  double salt = 0;
  double polar = 0;
  double nonpolar = 0;
  std::istringstream(line) >> model >> salt >> kappa >> surface >> polar >> nonpolar;
  const std::string settings = "none kappa " + kappa + " surface " + surface;
  const Values forces =
      columns_of(born_data(molecule) + "/" + model + (salt > 0 ? "_salt" : "_nosalt") +
                     (surface == "ace" ? "_ace" : "_nosa") + ".forces",
                 1, 3);

  for (const char *action : {"run 0", "run 1"}) {
    Simulation vacuum(resident);
    vacuum.run(solvated(molecule, model, "none solvent 1") + action);
    Simulation solution(resident);
    solution.run(solvated(molecule, model, settings) + parts + action);
    EXPECT_NEAR(solution.value("c_parts[1]"), polar * lammps_coulomb / reference_coulomb,
                1e-9 * std::abs(polar));
    EXPECT_NEAR(solution.value("c_parts[2]"), nonpolar, 1e-9 * nonpolar);
    if (forces.empty()) continue;
    Values solvation = solution.per_atom("f", 3);
    const Values dry = vacuum.per_atom("f", 3);
    for (std::size_t k = 0; k < dry.size(); ++k) solvation[k] -= dry[k];
    EXPECT_LT(worst_error(solvation, forces, 3), 1e-5);
  }
}

TEST(Parity, BornMatchesOpenMm) {
  for (const char *molecule : {"ions", "ala2", "trpcage"}) {
    std::istringstream lines(read_file(born_data(molecule) + "/energies.txt"));
    int cases = 0;
    for (std::string line; std::getline(lines, line);) {
      if (line.empty() || line[0] == '#') continue;
      SCOPED_TRACE(molecule + (": " + line));
      expect_reference_case(molecule, line);
      ++cases;
    }
    EXPECT_EQ(cases, 16);
  }
}

TEST(Parity, BornRadiiMatchOpenMm) {
  int column = 1;
  for (const char *model : {"hct", "obc1", "obc2", "gbn2"}) {
    Simulation simulation(offloaded);
    simulation.run(solvated("trpcage", model) +
                   "fix radii all pair 1 lj/coul/gbsa born_radius 0\nrun 0");
    EXPECT_LT(worst_error(simulation.per_atom("f_radii", 1),
                          columns_of(born_data("trpcage") + "/born_radii.txt", column++, 1), 1),
              1e-9);
  }
}

TEST(Parity, BornInVacuumIsStocksLennardJonesAndCoulomb) {
  const std::string system = solvated("trpcage", "obc2", "none solvent 1");
  const std::string stock_style = R"(
    units real
    atom_style full
    boundary f f f
    pair_style lj/cut/coul/cut 100
    pair_modify mix arithmetic
    bond_style harmonic
    angle_style harmonic
    dihedral_style fourier
    special_bonds amber
    read_data )" + born_data("trpcage") +
                                  "/trpcage.data";
  expect_close(gale_outcome({system, "run 1"}, resident), stock_outcome({stock_style, "run 1"}),
               double_tolerance);
}

TEST(Parity, BornInMixedPrecision) {
  for (const std::string &system :
       {solvated("ala2", "hct"), solvated("ala2", "gbn2", "none kappa 0.1"),
        solvated("trpcage", "obc2"), large_solvated("obc2", "none surface ace"),
        large_solvated("gbn2", "none kappa 0.1"),
        solvated("trpcage", "gbn2", "9 kappa 0.1 surface ace")}) {
    const Script script{system + "change_box all boundary s s s", "run 1"};
    expect_close(gale_outcome(script, mixed_resident), gale_outcome(script, resident),
                 mixed_tolerance);
  }
}

// Beyond 32,768 atoms, a warp takes several blocks of columns.
TEST(Parity, BornInMixedPrecisionWithLongSpans) {
  if (!on_gpu()) GTEST_SKIP() << "takes a GPU";
  const Script script{solvated("trpcage", "obc2", "none surface ace") +
                          "replicate 5 5 5\nchange_box all boundary s s s",
                      "run 1"};
  expect_close(gale_outcome(script, mixed_resident), gale_outcome(script, resident),
               mixed_tolerance);
}

// One atom is torn off, and stays the special partner of atoms that are far from it.
TEST(Parity, BornInMixedPrecisionWithDistantSpecialPairs) {
  const Script script{large_solvated("obc2", "none") + R"(
    bond_style none
    angle_style none
    dihedral_style none
    change_box all boundary s s s
    group torn id 304
    displace_atoms torn move -25 0 0)",
                      "run 1"};
  expect_close(gale_outcome(script, mixed_resident), gale_outcome(script, resident),
               mixed_tolerance);
}

TEST(Parity, BornWithAWideCutoffIsBornWithout) {
  const std::string quick = "neighbor 2 nsq";
  expect_close(
      gale_outcome({solvated("ala2", "gbn2", "30 surface ace") + quick, "run 1"}, resident),
      gale_outcome({solvated("ala2", "gbn2", "none surface ace"), "run 1"}, resident),
      double_tolerance);
}

TEST(Trajectory, BornIsTheSameHoweverItIsStepped) {
  const std::string dynamics =
      "velocity all create 300 5 loop geom\nfix 1 all nve\nfix 2 all langevin 300 300 500 3\n";
  const std::string periodic =
      solvated("ala2", "obc1", "9", "") +
      "change_box all x final -7 7 y final -7 7 z final -7 7\nreplicate 2 1 1\n";
  for (const std::string &system :
       {solvated("ala2", "gbn2") + "change_box all boundary s s s\n", periodic}) {
    const Script script{system + dynamics, "minimize 0 0 5 50\nrun 100"};
    Simulation alone({"-sf", "gale"}, MPI_COMM_SELF);
    alone.run(resident.command());
    expect_close(gale_outcome(script, offloaded), observe(alone, script), trajectory_tolerance);
  }
}

TEST(Born, EnergyIsContinuousAtTheCutoff) {
  const auto energy = [](const char *distance) {
    return Simulation(resident)
        .run(ions("obc2 8") + "pair_coeff * * 0.5 3\ncreate_atoms 2 single " + distance +
             " 0 0\nset atom 2 charge -1\nrun 0")
        .value("pe");
  };
  EXPECT_NEAR(energy("7.9999"), energy("8.0001"), 1e-10);
  EXPECT_GT(std::abs(energy("7") - energy("8")), 0.1);
}

TEST(Born, PerAtomValuesAddUpAndTheVirialIsForceTimesPosition) {
  const Outcome outcome = gale_outcome(
      {solvated("ala2", "gbn2", "none surface ace kappa 0.1"), "run 1", "c_wanted[1] vol"},
      resident);
  EXPECT_NEAR(outcome.global.at("c_wanted[1]"), outcome.global.at("pe"), 1e-10);
  const Values &x = outcome.per_atom.at("c_unwrapped").second;
  const Values &f = outcome.per_atom.at("f").second;
  double virial = 0;
  for (std::size_t k = 0; k < x.size(); k += 3) virial += x[k] * f[k + 1];
  EXPECT_NEAR(outcome.global.at("pxy") * outcome.global.at("vol") / 68568.415, virial, 1e-9);
}

TEST(Born, EveryMinimizerWorks) {
  double lowest = 0;
  for (const std::string style : {"cg", "hftn", "fire", "sd", "quickmin"}) {
    Simulation simulation(resident);
    simulation.run(solvated("ions", "obc2") + "timestep 10\nmin_style " + style +
                   "\nthermo_style custom step pe fnorm\nminimize 0 1e-6 20000 40000");
    if (style == "cg") lowest = simulation.value("pe");
    EXPECT_LT(simulation.value("fnorm"), 1e-5) << style;
    EXPECT_NEAR(simulation.value("pe"), lowest, 1e-8) << style;
  }
}

TEST(Born, NeedsNoSuffixAndTakesStockToMeanHost) {
  for (const std::string name : {"lj/coul/gbsa", "lj/coul/gbsa/gale"}) {
    Simulation simulation;
    simulation.run("gale device stock\n" + ions("obc2 none") + "pair_style " + name +
                   " hct none\npair_coeff * * 0 1 1.5 0.8\nrun 0");
    EXPECT_THAT(simulation.log(), HasSubstr("GALE: lj/coul/gbsa on host, double"));
  }
}

TEST(Born, BadInputIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"pair_style lj/coul/gbsa obc3 none", "Unknown lj/coul/gbsa model 'obc3'"},
      {"pair_style lj/coul/gbsa obc2", "needs a model and a cutoff"},
      {"pair_style lj/coul/gbsa obc2 -3", "cutoff of lj/coul/gbsa must be positive"},
      {"pair_style lj/coul/gbsa obc2 none kappa", "needs a value"},
      {"pair_style lj/coul/gbsa obc2 none surface lcpo", "surface lcpo"},
      {"pair_coeff 1 2 0 1 1.5 0.8", "belongs to I = J"},
      {"pair_coeff 1 1 0 1 1.5", "takes: I J epsilon sigma"},
      {"pair_coeff 2 2 -0.1 3", "types 2 2 have a negative epsilon: -0.1"},
      {"pair_coeff 1 2 0.1 -3", "types 1 2 have a negative sigma: -3"},
      {"variable e equal 1.5-step\nfix 1 all adapt 1 pair lj/coul/gbsa epsilon 1 1 v_e\nrun 3",
       "types 1 1 have a negative epsilon: -0.5"},
      {"pair_coeff 2 2 0 1 0.05 0.8\nrun 0", "type 2 needs a radius above"},
      {"pair_style zero 1\npair_style lj/coul/gbsa obc2 none\npair_coeff * * 0 1\npair_coeff 1 1 0 "
       "1 1.5 0.8\nrun 0",
       "type 2 has no radius"},
      {"pair_style lj/coul/gbsa gbn2 none\nrun 0", "needs alpha, beta and gamma"},
      {"pair_style lj/coul/gbsa gbn2 none\npair_coeff * * 0 1 2.2 0.8 1 1 1\nrun 0",
       "tabulated from 1 to 2"},
      {"change_box all boundary p f f\nrun 0", "not periodic"},
      {"neigh_modify exclude type 1 2\nrun 0", "solvates all pairs"},
      {"dielectric 4\nrun 0", "'solute' and 'solvent'"}};
  for (const auto &[commands, message] : cases) {
    EXPECT_THAT(Simulation(resident).run(ions("obc2 none")).error_of(commands), HasSubstr(message));
  }
  EXPECT_THAT(Simulation(resident).error_of(ions("obc2 none", "lj") + "run 0"),
              HasSubstr("real or metal units"));
}

}  // namespace
}  // namespace gale::test
