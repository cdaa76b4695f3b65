// Restart and data files, with the plugin and without it.

#include <regex>

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

std::unique_ptr<Simulation> without_plugin() {
  const std::string folder = plugin_folder();
  unsetenv("LAMMPS_PLUGIN_PATH");
  auto simulation = std::make_unique<Simulation>();
  setenv("LAMMPS_PLUGIN_PATH", folder.c_str(), 1);
  simulation->run("plugin clear");  // newer releases hand their plugins on to a new instance
  EXPECT_THAT(simulation->error_of("gale info"), HasSubstr("Unknown command"));
  return simulation;
}

// The script with /gale written out.
std::string spelled_out(const std::string &script) {
  const std::regex style(R"(((pair|bond|angle|dihedral|improper)_style|fix 1 all) (\S+))");
  return std::regex_replace(script, style, "$1 $3/gale");
}

void expect_restart_continues(const std::string &system, const std::string &fix,
                              const std::string &resume = "") {
  const std::string file = scratch_file("split.restart");
  const std::string first_half = system + fix + "\nrun 40\nwrite_restart " + file + "\n";
  const std::string second_half = "read_restart " + file + "\nneigh_modify every 1 delay 0\n" +
                                  resume + "\n" + fix + "\nrun 40";
  const Values unsplit = Simulation().run(system + fix + "\nrun 80").per_atom("v", 3);
  Simulation().run(first_half);
  const Values by_stock = Simulation().run(second_half).per_atom("v", 3);

  const auto expect_continuation = [&](Simulation &reader, const std::string &commands) {
    const Values found = reader.run(commands).per_atom("v", 3);
    EXPECT_THAT(reader.log(), HasSubstr("Resetting global fix info"));
    EXPECT_LE(worst_error(found, by_stock, 3), trajectory_tolerance);
    EXPECT_LE(worst_error(found, unsplit, 3),
              worst_error(by_stock, unsplit, 3) + trajectory_tolerance);
  };
  for (const bool by_suffix : {true, false}) {
    SCOPED_TRACE(by_suffix ? "-sf gale" : "explicit names");
    const auto gale = [&] {
      auto simulation =
          by_suffix ? std::make_unique<Simulation>(resident) : std::make_unique<Simulation>();
      simulation->run(resident.command());
      return simulation;
    };
    EXPECT_THAT(gale()->run(by_suffix ? first_half : spelled_out(first_half)).log(),
                HasSubstr("double, resident"));
    expect_continuation(*without_plugin(), second_half);
    expect_continuation(*gale(), by_suffix ? second_half : spelled_out(second_half));
  }
}

TEST(Restart, NoseHooverContinuesWithThePluginAndWithout) {
  expect_restart_continues(lennard_jones(), "fix 1 all nvt temp 1 1 0.1");
  expect_restart_continues(rods(3) + spinning, "fix 1 all npt/asphere temp 2 2 0.1 iso 4 4 0.5");
  expect_restart_continues(chains() + chain_styles, "fix 1 all npt temp 1 1 0.1 aniso 1 1 1",
                           "comm_modify cutoff 4");
}

TEST(Restart, PeriodicFilesAndHybridsNameStockStyles) {
  const std::string file = scratch_file("periodic.restart");
  Simulation writer;
  writer.run(resident.command() + chains() + R"(
    pair_style hybrid/overlay lj/cut/gale 2.5 coul/cut/gale 3
    pair_coeff * * lj/cut/gale 1 0.9
    pair_coeff * * coul/cut/gale
    bond_style hybrid harmonic/gale fene/gale
    bond_coeff 1 harmonic/gale 100 1
    bond_coeff 2 fene/gale 30 1.5 1 1
    fix 1 all nve/gale
    restart 5 )" +
             file + "\nrun 5");
  const auto reader = without_plugin();
  reader->run("read_restart " + file + R"(.5
    comm_modify cutoff 4
    pair_coeff * * lj/cut 1 0.9
    pair_coeff * * coul/cut
    bond_coeff 1 harmonic 100 1
    bond_coeff 2 fene 30 1.5 1 1
    run 0)");
  EXPECT_NEAR(reader->value("pe"), writer.value("pe"), 1e-12);
}

const std::string born_settings = "9.5 solvent 60 solute 2 kappa 0.1 surface ace";

TEST(Restart, GeneralizedBornKeepsEverySetting) {
  const std::string file = scratch_file("born");
  Simulation writer(resident);
  writer.run(solvated("ala2", "gbn2", born_settings) + "pair_coeff 1 2 0.3 2.0\nrun 0");
  const double energy = writer.value("pe");
  writer.run("write_restart " + file + ".restart\nwrite_data " + file + ".data pair ij");
  EXPECT_NEAR(Simulation(resident).run("read_restart " + file + ".restart\nrun 0").value("pe"),
              energy, 1e-11);

  std::string script = solvated("ala2", "gbn2", born_settings);
  script = script.substr(0, script.find("read_data")) + "read_data " + file + ".data\nrun 0";
  EXPECT_NEAR(Simulation(resident).run(script).value("pe"), energy,
              1e-4);  // bonded values have 6 digits
}

// The file has no dihedral style, since LAMMPS's own format for `fourier` differs by release.
TEST(Restart, GeneralizedBornFormatOneStillOpens) {
  const double energy =
      Simulation(resident)
          .run(solvated("ala2", "gbn2", born_settings) + "dihedral_style none\nrun 0")
          .value("pe");
  const std::string stored = test_folder() + "/data/gbsa-format-1.restart";
  EXPECT_NEAR(Simulation(resident).run("read_restart " + stored + "\nrun 0").value("pe"), energy,
              1e-11);

  std::string bytes = read_file(stored);
  const std::string name("lj/coul/gbsa\0", 13);
  bytes[bytes.find(name) + name.size()] = 2;
  EXPECT_THAT(Simulation(resident).error_of("read_restart " + write_file("future.restart", bytes)),
              HasSubstr("in format 2"));
}

TEST(Output, DumpsOfAResidentRunAreStocks) {
  const auto dump = [](Simulation &simulation) {
    const std::string file = scratch_file("atoms.dump");
    simulation.run(rods(2) + spinning +
                   "fix 1 all npt/asphere temp 2 2 0.1 iso 4 4 0.5\ncompute q all property/atom "
                   "quatw quati\ndump 1 all custom 25 " +
                   file +
                   " id x y z ix iy iz vx fy tqx angmomy c_q[*]\ndump_modify 1 sort id format "
                   "float %.6f header no\nrun 100\nundump 1");
    return read_file(file);
  };
  Simulation stock;
  Simulation gale(resident);
  const std::string expected = dump(stock);
  EXPECT_GT(expected.size(), 10000U);
  EXPECT_TRUE(dump(gale) == expected);
}

TEST(Output, PlainThermoLeavesTheAtomsOnTheDevice) {
  const auto downloads = [](const std::string &columns) {
    const auto before = backend().usage().downloads;
    Simulation(resident).run(
        rods(2) + spinning +
        "fix 1 all npt/asphere temp 2 2 0.1 iso 4 4 0.5\ncompute t all temp/asphere\ncompute r all "
        "reduce max x\ncompute xs all property/atom xs\ncompute s all reduce max c_xs\n"
        "thermo 10\nthermo_style custom step " +
        columns + "\nrun 50");
    return backend().usage().downloads - before;
  };
  EXPECT_EQ(downloads("temp c_t pe etotal econserve press pxy vol f_1"), 1);
  EXPECT_EQ(downloads("c_r fmax"), 1);
  EXPECT_EQ(downloads("temp c_s"), 5 + 1);  // the positions for each line, and the rest at the end
}

TEST(Output, ThermoFromTheDeviceIsStocks) {
  const auto table = [](Simulation &simulation) {
    simulation.run(chains() + chain_styles + R"(
      compute_modify thermo_temp extra/dof 40
      fix 1 all npt temp 1 1 0.1 aniso 1 1 1
      group some id 1:33
      fix 2 some addforce 0.1 0 0
      thermo_style custom step temp ke epair emol econserve press pyz vol f_2 f_2[2]
      thermo_modify format float %.7f
      thermo 7
      run 50)");
    const std::string log = simulation.log();
    const std::size_t start = log.find("   Step");
    return log.substr(start, log.find("Loop time") - start);
  };
  Simulation stock;
  Simulation gale(resident);
  EXPECT_EQ(table(gale), table(stock));
}

}  // namespace
}  // namespace gale::test
