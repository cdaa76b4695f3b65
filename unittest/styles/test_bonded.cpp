// What the cases in force_fields/ cannot show of the bonded terms.

#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// Chains with CHARMM's styles and fix cmap.
std::string backbones(const std::string &copies) {
  return "variable copies index \"" + copies + "\"\nvariable cases index \"" + test_folder() +
         R"(/cases"
    variable systems index ${cases}/systems
    include ${cases}/force_fields/charmm.lmp
    include ${cases}/force_fields/cross_terms.lmp
  )";
}

std::int64_t launches_of(const std::string &system) {
  Simulation simulation(resident);
  simulation.run(system +
                 "\nfix 1 all nvt temp 1 1 1\nneigh_modify every 2 delay 0 check no\nthermo 3");
  const std::int64_t before = backend().usage().launches;
  simulation.run("run 6");
  return backend().usage().launches - before;
}

// Fix shake turns off what it constrains in the same way, by a negative type.
TEST(Bonded, TermsThatAreAllOffLaunchNothing) {
  const std::string system = chains() + chain_styles;
  const std::int64_t without = launches_of(
      system + "bond_style none\nangle_style none\ndihedral_style none\nimproper_style none");
  EXPECT_EQ(launches_of(system + "delete_bonds all multi"), without);
  EXPECT_GT(launches_of(system), without);
}

TEST(Bonded, TermsEvaluatedOnceGiveTheSameBitsWithAnyOutput) {
  const Shuffling shuffling;
  const std::string system = backbones(on_gpu() ? "6 14 15" : "2 4 4") + "fix 1 all nve";
  const Outcome quiet = gale_outcome({system, "run 20"}, mixed_resident);
  expect_identical(gale_outcome({system, "thermo 1\nrun 20"}, mixed_resident), quiet);
}

// Stock's minimizers do not, so the reference is a new set-up at the end.
TEST(Bonded, CrossTermsFollowTheRebuildsOfAMinimization) {
  Simulation simulation(resident);
  simulation.run(backbones("2 3 3") + "neighbor 0.05 bin\nminimize 0 0 30 300");
  EXPECT_GT(simulation.value("nbuild"), 3);
  const double energy = simulation.value("f_cmap");
  EXPECT_LT(energy, -1);
  EXPECT_NEAR(simulation.run("run 0").value("f_cmap"), energy, 1e-10);
}

// Four maps of zeros come first, so the terms straddle the six that stock's code takes at a time.
TEST(Bonded, FixCmapTakesMoreMapsThanStock) {
  const Script usual{backbones("1 1 1") + "fix 1 all nve\n", "run 10", "f_cmap"};
  std::string grids;
  for (int k = 0; k < 4 * 24 * 24; ++k) grids += "0\n";
  const std::string maps =
      write_file("many.cmap", grids + read_file(potentials_folder() + "/charmm22.cmap"));
  std::string terms;
  for (const auto &line :
       lines_of(read_file(test_folder() + "/cases/force_fields/cross_terms.data"))) {
    std::vector<std::string> words = words_of(line);
    const bool is_term = words.size() == 7 && words[0] != "20001";
    if (is_term) words[1] = std::to_string(std::stoi(words[1]) + 4);
    for (const std::string &word : words) terms += word + ' ';
    terms += '\n';
  }
  const std::string data = write_file("many.data", terms);
  Script many = usual;
  many.system = usual.system.substr(0, usual.system.rfind("include")) + "fix cmap all cmap " +
                maps + "\nread_data " + data +
                " add merge fix cmap crossterm CMAP\nfix 1 all nve\n";
  const Outcome stock = stock_outcome(usual);
  for (const Mode &mode : {resident, offloaded})
    expect_close(gale_outcome(many, mode), stock, trajectory_tolerance);
}

}  // namespace
}  // namespace gale::test
