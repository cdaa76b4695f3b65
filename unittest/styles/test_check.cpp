// `gale check`. These also run on several ranks.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

TEST(Check, PassesOnEveryKindOfSystem) {
  const std::string perfect =
      "units lj\nlattice fcc 1.0\nregion box block 0 4 0 4 0 4\ncreate_box 1 box\ncreate_atoms 1 "
      "box\nmass 1 1\npair_style lj/cut 2.5\npair_coeff 1 1 1 1\nvelocity all create 1 5\n";
  const std::string on_the_cutoff = perfect + "pair_coeff 1 1 1 1 $(xlat)\n";
  const std::string hybrid =
      salt() +
      "pair_style hybrid/overlay lj/cut 8 coul/long 8 morse 3\npair_coeff * * lj/cut 0.1 "
      "2.7\npair_coeff * * coul/long\npair_coeff 1 1 morse 1 1 1\nkspace_style pppm 1e-4\n";
  for (const std::string &system : {perfect, on_the_cutoff, rods(3), alloy() + eam_fs,
                                    chains() + chain_styles, hybrid, solvated("ala2", "gbn2")}) {
    for (const Mode &mode : {resident, mixed_resident}) {
      const std::string log = Simulation(mode).run(system + "gale check steps 6 repeat 2").log();
      EXPECT_THAT(log, HasSubstr("(" + device() + ", " + mode.precision + ")"));
      EXPECT_THAT(log, HasSubstr("GALE check: PASS"));
    }
  }
}

TEST(Check, ComparesTheKSpaceStyleToo) {
  const std::string ions = salt() + "pair_style lj/cut/coul/long 8\npair_coeff * * 0.1 2.7\n";
  const std::string four_site =
      "variable systems index " + test_folder() + "/cases/systems\ninclude ${systems}/tip4p.lmp\n";
  for (const auto &[system, style] : {std::pair{ions + "kspace_style pppm 1e-4\n", "pppm"},
                                      {ions + "kspace_style ewald 1e-4\n", "ewald"},
                                      {four_site, "pppm/tip4p"}}) {
    for (const Mode &mode : {resident, mixed_resident}) {
      const std::string log = Simulation(mode).run(system + "gale check steps 6 repeat 2").log();
      EXPECT_THAT(log, HasSubstr(style + (ranks() == 1 ? " (" + mode.precision + ")"
                                                       : " runs LAMMPS's own code here")));
      EXPECT_THAT(log, HasSubstr("GALE check: PASS"));
    }
  }
}

TEST(Check, FindsAPlantedErrorAndItsAtom) {
  Simulation simulation(mixed_resident);
  simulation.run("atom_modify sort 0 0\n" + lennard_jones());
  backend().sabotage({0, "", 0.05});
  simulation.run("gale check");
  backend().sabotage({});
  EXPECT_THAT(simulation.log(),
              testing::ContainsRegex("force +stock +[-+.e0-9]+ +2e-04 +[0-9]+  FAIL"));
  EXPECT_THAT(simulation.log(), HasSubstr("GALE check: FAIL"));
  if (ranks() == 1) {
    EXPECT_THAT(simulation.log(), HasSubstr("         1  FAIL"));
  }
}

TEST(Check, ExplainsTheTorqueFromASphere) {
  const std::string log =
      Simulation(mixed_resident).run(unlike_ellipsoids("1 2") + "gale check").log();
  EXPECT_THAT(log, HasSubstr("is not the gradient of its energy"));
  EXPECT_THAT(log, HasSubstr("GALE check: PASS"));
}

TEST(Check, LeavesTheSimulationAsItFoundIt) {
  const std::string with_state =
      "compute moved all displace/atom\nfix noise all temp/csvr 1 1 0.5 7\n";
  for (const std::string &system :
       {unlike_ellipsoids() + "fix 1 bodies nvt/asphere temp 1 1 0.1\n",
        chains() + chain_styles + "fix 1 all npt temp 1 1 0.1 iso 1 1 1\n",
        lennard_jones({"prism 0 4 0 4 0 4 1 0 0", "boundary p p s"}) + "fix 1 all nve\n"}) {
    Script script{system + with_state, "run 20\nrun 20"};
    script.arrays = {{"c_moved", 4}};
    const Outcome undisturbed = gale_outcome(script, mixed_resident);
    script.action = "run 20\ngale check\nrun 20";
    expect_identical(gale_outcome(script, mixed_resident), undisturbed);
  }
}

TEST(Check, IsSafeBesideConstraintsChunksAndClashes) {
  const std::string chunks =
      "compute z all chunk/atom bin/1d z lower 1\nfix p all ave/chunk 2 2 4 z vx\n";
  for (const std::string &system :
       {lennard_jones() + chunks + "fix 1 all nve\n",
        water() + "timestep 2\nvelocity all create 300 5\nfix 1 all shake 1e-6 50 0 b 1 a 1\nfix 2 "
                  "all nvt temp 300 300 100\nrun 20\n",
        chains() + chain_styles +
            "fix 1 all rigid/small molecule\nfix 2 all langevin 1 1 1 4\nrun 8\n",
        lennard_jones() +
            "displace_atoms all random 0.7 0.7 0.7 5 units box\nfix 1 all nve/limit 0.01\n"}) {
    Simulation undisturbed(mixed_resident);
    Simulation checked(mixed_resident);
    undisturbed.run(system + "run 8");
    checked.run(system + "gale check\nrun 8");
    EXPECT_THAT(checked.log(), HasSubstr("GALE check: PASS"));
    EXPECT_TRUE(checked.per_atom("v", 3) == undisturbed.per_atom("v", 3));
  }
}

TEST(Check, BadUseIsNamed) {
  Simulation simulation(resident);
  EXPECT_THAT(simulation.error_of("gale check"), HasSubstr("needs a box with atoms"));
  EXPECT_THAT(simulation.error_of(lennard_jones() + "gale check steps"), HasSubstr("'steps N'"));
  EXPECT_THAT(simulation.error_of("gale check repeat 1"), HasSubstr("2 repeats"));
}

}  // namespace
}  // namespace gale::test
