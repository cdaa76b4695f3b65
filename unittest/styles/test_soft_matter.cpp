// The styles with noise against theory, and those that LAMMPS lacks against what defines them.

#include <array>
#include <cmath>
#include <sstream>

#include "library.h"
#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// The fluid of Groot and Warren.
std::string dpd_fluid(const std::string &style = "dpd 1 1 77",
                      const std::string &coefficients = "25 4.5") {
  return R"(
    comm_modify vel yes
    atom_modify map array
    lattice fcc 3
    region box block 0 5 0 5 0 5
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    displace_atoms all random 0.2 0.2 0.2 3
    neighbor 0.3 bin
    velocity all create 1 3 loop geom
    timestep 0.01
    fix 1 all nve
    pair_style )" +
         style + "\npair_coeff 1 1 " + coefficients + "\n";
}

const std::string averaging = R"(
  replicate 2 2 1
  run 200
  reset_timestep 0
  variable pressure equal press
  compute moved all msd
  fix mean all ave/time 2 750 1500 c_thermo_temp v_pressure
  thermo_style custom step temp press c_moved[4]
  run 1500
)";

void expect_resident(Simulation &simulation) {
  EXPECT_THAT(simulation.log(), HasSubstr(", resident"));
  EXPECT_THAT(simulation.log(), Not(HasSubstr("to the host")));
}

TEST(Noisy, DpdHasTheTemperaturePressureAndDiffusionOfStock) {
  Simulation stock;
  stock.run(dpd_fluid() + averaging);
  Simulation simulation(mixed_resident);
  simulation.run(dpd_fluid() + averaging);
  expect_resident(simulation);
  EXPECT_NEAR(simulation.value("f_mean[1]"), 1.005, 0.02);
  EXPECT_NEAR(simulation.value("f_mean[2]"), 23.68, 0.1);
  EXPECT_NEAR(simulation.value("f_mean[2]"), stock.value("f_mean[2]"), 0.12);
  EXPECT_NEAR(simulation.value("c_moved[4]") / stock.value("c_moved[4]"), 1, 0.15);
  EXPECT_LT(std::abs(simulation.value("vcm(all,x)")), 1e-6);
}

TEST(Noisy, TheDpdThermostatFollowsItsRamp) {
  const std::string script =
      dpd_fluid("dpd/tstat 1 3 1 77", "4.5") +
      "replicate 2 2 2\ntimestep 0.005\nfix mean all ave/time 2 100 1000 c_thermo_temp\nrun 1000";
  EXPECT_NEAR(Simulation(mixed_resident).run(script).value("f_mean"),
              Simulation().run(script).value("f_mean"), 0.12);
}

TEST(SoftMatter, DpdNoiseIsTheSameInEveryWayToRun) {
  const Script script{dpd_fluid(), "run 10\nrun 10"};
  const Outcome first = gale_outcome(script, offloaded);
  for (const Mode &mode : on_each_team(resident))
    expect_close(gale_outcome(script, mode), first, trajectory_tolerance);
  const Values &v = first.per_atom.at("v").second;
  double momentum = 0;
  for (std::size_t k = 0; k < v.size(); k += 3) momentum += v[k];
  EXPECT_LT(std::abs(momentum), 1e-11);
  const Outcome other = gale_outcome({dpd_fluid("dpd 1 1 78"), script.action}, resident);
  EXPECT_GT(worst_error(other.per_atom.at("v").second, v, 3), 0.1);
}

TEST(SoftMatter, ACheckLeavesOutTheNoise) {
  for (const std::string &fluid : {dpd_fluid(), dpd_fluid("dpd/tstat 1 3 1 77", "4.5")}) {
    Simulation simulation(mixed_resident);
    EXPECT_THAT(simulation.run(fluid + "gale check").log(), HasSubstr("GALE check: PASS"));
  }
}

// 2,197 particles that do not meet, all along z.
const std::string ideal_gas = R"(
  atom_style hybrid ellipsoid dipole
  atom_modify map array
  lattice sc 0.1
  region box block 0 13 0 13 0 13
  create_box 1 box
  create_atoms 1 box
  mass 1 2
  set group all shape 1 1 2 mass 2 dipole 0 0 1
  pair_style lj/cut 0.5
  pair_coeff 1 1 0 1
  timestep 0.005
  compute moved all msd
  compute mu all property/atom muz
  compute memory all reduce ave c_mu
  thermo_style custom step temp c_moved[*] c_memory
)";

// After a time t, the mean square is 2 kT t / gamma along each axis, and the mean cosine e^(-2 kT t
// / gamma_r).
TEST(Noisy, BrownianParticlesDiffuseAsEinsteinHasIt) {
  const std::vector<std::tuple<std::string, double, double>> fixes{
      {"brownian 1.5 9 gamma_t 3", 1, 1},
      {"brownian 1.5 9 gamma_t 3 rng gaussian", 1, 1},
      {"brownian/sphere 1.5 9 gamma_t 3 gamma_r 4 rotation_temp 2", 1, std::exp(-1)},
      {"brownian/asphere 1.5 9 gamma_t_eigen 3 3 3 gamma_r_eigen 3 3 1 dipole 0 0 1 rng gaussian",
       1, std::exp(-1)}};
  for (const auto &[fix, square, cosine] : fixes) {
    SCOPED_TRACE(fix);
    Simulation simulation(resident);
    simulation.run(ideal_gas).run("fix 1 all " + fix).run("run 200");
    expect_resident(simulation);
    for (const char *axis : {"1", "2", "3"})
      EXPECT_NEAR(simulation.value(std::string("c_moved[") + axis + "]"), square, 0.12);
    EXPECT_NEAR(simulation.value("c_memory"), cosine, 0.04);
  }
}

// The method has the exact diffusion constant, and its half steps the exact temperature, at any
// step.
TEST(Noisy, GjfIsExactAtALongStep) {
  Simulation simulation(resident);
  const bool has_fix = lammps_has_style(simulation.handle(), "fix", "gjf") == 1;
  simulation.run(
      ideal_gas + "timestep 0.05\nfix 1 all " +
      (has_fix ? "gjf 1.5 1.5 0.1 9" : "langevin 1.5 1.5 0.1 9 gjf vhalf\nfix 2 all nve") +
      "\nfix mean all ave/time 2 50 200 c_thermo_temp\nrun 200");
  expect_resident(simulation);
  EXPECT_NEAR(simulation.value("f_mean"), 1.5, 0.02);
  EXPECT_NEAR(simulation.value("c_moved[4]"), 6 * 1.5 * 0.1 / 2 * 9.9, 0.3);
}

TEST(SoftMatter, TheAligningTorqueIsTheEnergysGradient) {
  const std::string system = rods(2) +
                             "set group all quat/random 5\npair_coeff 1 1 0 1 1 1 1 1 1 1\n" +
                             "set atom 1 quat 0.48 0.6 0.64 ";
  const std::string field =
      "\ngroup one id 1\nfix field one align 1.7 2 1 2\nthermo_style custom step f_field\nrun 1";
  const auto energy_at = [&](double degrees) {
    return Simulation(resident).run(system + std::to_string(degrees) + field).value("f_field");
  };
  Simulation simulation(resident);
  const Values torque = simulation.run(system + "40" + field).per_atom("torque", 3);
  const double about_axis = 0.48 * torque[0] + 0.6 * torque[1] + 0.64 * torque[2];
  EXPECT_GT(std::abs(about_axis), 0.05);
  EXPECT_NEAR(about_axis, -(energy_at(40.01) - energy_at(39.99)) / (0.02 * M_PI / 180), 1e-6);
  EXPECT_NEAR(energy_at(0), -1.7 * 4 / 9, 1e-12);
  EXPECT_NEAR(simulation.value("f_field[2]"), torque[1], 1e-12);
}

TEST(SoftMatter, BadAlignmentIsRefused) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"1 0 0", "missing argument"},
      {"1 0 0 0", "a direction that is not zero"},
      {"1 0 0 1 axis w", "auto, x, y or z"},
      {"1 0 0 1 region none", "Region none for fix align does not exist"},
      {"1 0 0 1 strength 3", "Unknown fix align keyword: strength"},
      {"v_none 0 0 1\nrun 0", "Variable none for fix align does not exist"}};
  for (const auto &[words, message] : mistakes)
    EXPECT_THAT(Simulation(resident).run(rods(2)).error_of("fix 2 all align " + words),
                HasSubstr(message));
}

TEST(SoftMatter, WellsOfAPairAreThoseOfAStockSubStyleForIt) {
  const auto coefficients = [](const std::string &like, const std::string &unlike) {
    return "pair_coeff 1 1 " + like + " 1.0 0.8 1 1 0.2 0 0 0\npair_coeff 2 2 " + like +
           " 0.7 0.9 1 1 0.5 0 0 0\n" + "pair_coeff 1 2 " + unlike + " 0.9 0.8 0.3 0.3 1 1 1 2\n";
  };
  const std::string restart = scratch_file("wells.restart");
  const std::string data = scratch_file("wells.data");
  const std::string stores = "write_restart " + restart + "\nwrite_data " + data + " pair ij";
  for (const std::string shapes :
       {"set type * shape 0.8 0.8 1.4\n",
        "set type 1 shape 0.7 0.9 1.3\nset type 2 shape 1.2 0.8 0.9\n"}) {
    const std::string atoms = Crystal{"block 0 3 0 3 0 3", "atom_style ellipsoid", 2, 0.2}.atoms() +
                              shapes + "set group all mass 1\nset group all quat/random 5\n";
    const std::string in_hybrid = atoms + "pair_style hybrid gayberne 1 1 2 4 gayberne 1 1 2 4\n" +
                                  coefficients("gayberne 1", "gayberne 2");
    const std::string by_pair = atoms + "pair_style gayberne/pair 1 1 2 4\n" + coefficients("", "");
    const Outcome stock = stock_outcome({in_hybrid, "run 1"});
    expect_close(gale_outcome({by_pair + stores, "run 1"}, resident), stock, double_tolerance);
    expect_close(gale_outcome({by_pair, "run 1"}, mixed_resident), stock, mixed_tolerance);
    for (const std::string &again :
         {"read_restart " + restart,
          "atom_style ellipsoid\npair_style gayberne/pair 1 1 2 4\nread_data " + data})
      expect_close(gale_outcome({"atom_modify map array\n" + again, "run 1"}, resident), stock,
                   double_tolerance);
  }
}

TEST(SoftMatter, StoredWellsOfPairsOpen) {
  Simulation simulation(resident);
  simulation.run("read_restart " + test_folder() + "/data/gayberne-pair-format-1.restart\nrun 0");
  EXPECT_NEAR(simulation.value("pe"), -0.2761185667328386, 1e-12);
}

TEST(SoftMatter, BiaxialBricksAndLongRodsStayMixed) {
  for (const char *shape : {"1.4 0.714 3", "0.7 0.72 6", "3 3.1 0.7"}) {
    SCOPED_TRACE(shape);
    std::istringstream words(shape);
    std::array<double, 3> s{};
    words >> s[0] >> s[1] >> s[2];
    std::ostringstream script;
    script << "atom_style ellipsoid\natom_modify map array\nlattice custom "
           << 1 / (1.33 * s[0] * s[1] * s[2]) << " a1 " << 1.1 * s[0] << " 0 0 a2 0 " << 1.1 * s[1]
           << " 0 a3 0 0 " << 1.1 * s[2]
           << " basis 0.2 0.2 0.2\nregion box block 0 6 0 6 0 6\ncreate_box 1 box\ncreate_atoms 1 "
              "box\n"
           << "set type 1 mass 1 shape " << shape << "\npair_style gayberne 1 1 1 "
           << std::max(s[1], s[2]) + 1
           << "\npair_coeff 1 1 1 0.7 1.7 1 0.2 1.7 1 0.2\nvelocity all create 3.2 3 loop geom\n"
           << "timestep 0.0005\nfix 1 all nve/asphere\nrun 300\n";
    Simulation simulation(mixed_resident);
    simulation.run(script.str()).run("run 100\ngale check");
    EXPECT_THAT(simulation.log(), HasSubstr("gayberne (" + device() + ", mixed)"));
    EXPECT_THAT(simulation.log(), HasSubstr("GALE check: PASS"));
  }
}

// Two bonded dipoles, for which stock's energy lacks a term that its force has.
TEST(SoftMatter, TheForceOnExcludedDipolesIsTheEnergysGradient) {
  const auto at = [](double x) {
    return R"(
      atom_style hybrid sphere dipole bond
      atom_modify map array
      region box block 0 8 0 8 0 8
      create_box 1 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 2
      create_atoms 1 single 3 3 3
      create_atoms 1 single )" +
           std::to_string(x) + R"( 3.4 3
      mass 1 1
      set group all dipole 0.6 0 0.8
      pair_style lj/cut/dipole/long 3
      pair_coeff 1 1 1 1
      bond_style zero
      bond_coeff 1
      create_bonds single/bond 1 1 2
      kspace_style ewald/dipole 1e-5
      kspace_modify gewald 1 kmax/ewald 9 9 9
      run 1)";
  };
  const auto energy = [&](double x) { return Simulation(resident).run(at(x)).value("pe*atoms"); };
  Simulation simulation(resident);
  const double force = simulation.run(at(4)).per_atom("f", 3)[3];
  EXPECT_NEAR(force, Simulation().run(at(4)).per_atom("f", 3)[3], 1e-10);
  EXPECT_NEAR(force, -(energy(4.001) - energy(3.999)) / 0.002, 1e-5);
  EXPECT_THAT(simulation.log(), HasSubstr("excluded pairs"));
}

}  // namespace
}  // namespace gale::test
