// What the cases in force_fields/ cannot show of the bonded terms.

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

}  // namespace
}  // namespace gale::test
