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

const std::string beads = "variable cases index " + test_folder() + R"(/cases
  variable systems index ${cases}/systems
  include ${systems}/chains.lmp
  fix 1 all nve
)";
const std::string class2 = "include ${cases}/force_fields/class2.lmp\n";
const std::string tables = "include ${cases}/force_fields/tables.lmp\n";
const std::string no_pair_forces = "pair_style lj/cut 2.5\npair_coeff * * 0 1\n";

// The worst error of the forces after one step in mixed precision, which has the log's `words`.
double error_of_a_step(const std::string &system, const std::string &words) {
  Simulation stock;
  Simulation mixed(mixed_resident);
  for (Simulation *simulation : {&stock, &mixed}) simulation->run(system + "run 1");
  EXPECT_THAT(mixed.log(), HasSubstr(words));
  return worst_error(mixed.per_atom("f", 3), stock.per_atom("f", 3), 3);
}

TEST(Bonded, MixedPrecisionTakesFloat) {
  for (const std::string &styles : {std::string(), class2, tables}) {
    for (const char *copies :
         {"", "replicate 2 1 1\n", "change_box all x final 1e5 100007.8 remap units box\n"}) {
      std::string system = beads + styles;
      system += no_pair_forces + copies;
      const double error = error_of_a_step(system, "mixed, resident");
      EXPECT_GT(error, 1e-8) << styles;
      EXPECT_LT(error, 1e-5) << styles;
    }
  }
}

TEST(Bonded, TheLargerKernelGivesTheSameBitsWithAnyOutput) {
  const Shuffling shuffling;
  for (const std::string &styles : {class2, tables, class2 + "replicate 2 1 1\n"}) {
    const Outcome quiet = gale_outcome({beads + styles, "run 20"}, mixed_resident);
    expect_identical(gale_outcome({beads + styles, "thermo 1\nrun 20"}, mixed_resident), quiet);
  }
}

// The net forces of a minimized structure are far below the error of its bonds in float.
TEST(Bonded, StiffTermsTakeDoubleUntilTheyAreWarm) {
  const std::string relaxed = beads + no_pair_forces + R"(
    bond_coeff * 1e4 1.0
    dihedral_style none
    improper_style none
    timestep 0.0005
    gale precision double
    minimize 0 1e-3 2000 20000
    gale precision mixed
    velocity all set 0 0 0
    fix heat all langevin 1 1 0.1 7
    run 150)";
  Simulation simulation(mixed_resident);
  simulation.run(relaxed);
  EXPECT_THAT(simulation.log(), HasSubstr("mixed, with double for bonded terms"));
  EXPECT_THAT(simulation.log(), HasSubstr(", in mixed precision"));
  EXPECT_THAT(simulation.log(), Not(HasSubstr("in double:")));
}

// A measurement would not catch the rare step on which three atoms are nearly in line.
TEST(Bonded, NearlyStraightTermsKeepTheirDigitsInFloat) {
  const std::string system =
      R"(
    atom_style molecular
    region box block -9 9 -9 9 -9 9
    create_box 1 box bond/types 1 angle/types 1 dihedral/types 1 extra/bond/per/atom 1 )"
      R"(extra/angle/per/atom 1 extra/dihedral/per/atom 1 extra/special/per/atom 3
    create_atoms 1 single -0.571 -0.612 -0.533
    create_atoms 1 single 0 0 0
    create_atoms 1 single 0.573 0.611 0.531
    create_atoms 1 single 1.4 0.3 0.9
    mass 1 1e9
    bond_style zero
    bond_coeff *
    angle_style harmonic
    dihedral_style fourier
    fix 1 all nve
  )" + no_pair_forces;
  for (const char *term : {"angle_coeff 1 10 120\ndihedral_coeff 1 1 0 1 0\n",
                           "angle_coeff 1 0 120\ndihedral_coeff 1 1 1 1 30\n"}) {
    const double error = error_of_a_step(system + term + R"(
      create_bonds single/angle 1 1 2 3 special no
      create_bonds single/dihedral 1 1 2 3 4 special no
    )",
                                         "mixed, resident");
    EXPECT_GT(error, 1e-9) << term;
    EXPECT_LT(error, contains(term, "1 10 120") ? 5e-5 : 2e-6) << term;
  }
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
