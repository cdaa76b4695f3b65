// Atoms that come, go, swap or fly away, and callers that evaluate forces themselves.

#include "library.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

TEST(ChangingAtoms, DepositAndEvaporate) {
  const std::string gas = lennard_jones({"block 0 4 0 4 0 4", "", 2, 0.2}) +
                          "fix 1 all nve\ncompute_modify thermo_temp dynamic/dof yes\n";
  expect_same_trajectory(
      {gas + "fix 2 all deposit 15 1 5 9 region box near 1.1 attempt 50", "run 100"});
  expect_same_trajectory({gas + "fix 2 all evaporate 7 3 box 9", "run 100"});
}

// With full_energy, stock's images are wrong after a rejected move (see Corrections).
TEST(ChangingAtoms, GcmcFromAnEmptyBoxAcceptsTheSameMoves) {
  for (const auto &[energy, steps] :
       {std::pair{"", "run 30"}, {" full_energy", "run 30\nset group all image 0 0 0\nrun 1"}}) {
    const Script script{lennard_jones() +
                            "delete_atoms group all\ncompute_modify thermo_temp dynamic/dof "
                            "yes\nfix 2 all gcmc 2 10 10 1 29 1.5 -1.0 0.3" +
                            energy,
                        steps, "f_2[2] f_2[4] f_2[6]"};
    EXPECT_GT(stock_outcome(script).global.at("atoms"), 10);
    expect_same_trajectory(script);
  }
}

TEST(ChangingAtoms, AtomSwapAcceptsTheSameMoves) {
  const Script script{alloy() + eam_fs + "fix 1 all nve\nfix 2 all atom/swap 5 6 17 9000 types 1 2",
                      "run 30", "f_2[2]"};
  EXPECT_GT(stock_outcome(script).global.at("f_2[2]"), 3);
  expect_same_trajectory(script);
}

TEST(ChangingAtoms, AtomsThatWereAllAlikeComeToDiffer) {
  const std::string alike =
      lennard_jones() + "set group all type 1\nneigh_modify every 1 delay 0 check no\n";
  const std::string masses = "fix masses all property/atom rmass ghost yes\nset group all mass 1\n";
  expect_same_trajectory({alike + "fix 1 all nve", "run 5\nset atom 5*40 type 2\nrun 20 pre no"});
  expect_same_trajectory(
      {alike + masses + "fix 1 all nve", "run 5\nset atom 5*40 mass 3\nrun 20 pre no"});
}

TEST(ChangingAtoms, DifferencesAreTakenInDoubleByDefault) {
  const std::string system =
      lennard_jones({"block 0 2 0 2 0 2"}) + "fix 1 all nve\nfix diff all numdiff 5 1e-4\n";
  Simulation simulation(Mode{"auto"});
  simulation.run(system + "run 5");
  EXPECT_THAT(simulation.log(), HasSubstr("double, offload: fix diff (numdiff)"));
  EXPECT_LT(worst_error(simulation.per_atom("f_diff", 3), simulation.per_atom("f", 3), 3), 1e-5);

  Script born{lennard_jones() +
                  "fix 1 all nve\ncompute v all pressure NULL virial\ncompute b all born/matrix "
                  "numdiff 1e-4 v",
              "run 5", "c_b[1] c_b[4]", "compute b (born/matrix)"};
  expect_same_trajectory(born);
}

TEST(ChangingAtoms, Rerun) {
  const std::string dump = scratch_file("rerun.dump");
  Simulation().run(lennard_jones() + "fix 1 all nve\ndump 1 all custom 40 " + dump +
                   " id x y z\nrun 120");
  const Script script{lennard_jones(), "rerun " + dump + " dump x y z"};
  const auto launches = backend().usage().launches;
  Simulation simulation(resident);
  expect_close(observe(simulation, script), stock_outcome(script), double_tolerance);
  EXPECT_GT(backend().usage().launches, launches);
}

TEST(ChangingAtoms, PositionsSetThroughTheLibraryBeforeRunPreNo) {
  const auto nudge_and_run = [](Simulation &simulation) {
    simulation.run(lennard_jones() + "fix 1 all nve\nrun 10");
    Values x = simulation.per_atom("x", 3);
    for (std::size_t k = 0; k < x.size(); k += 3)
      x[k] += 0.4 + 0.01 * std::sin(static_cast<double>(k));
    lammps_scatter_atoms(simulation.handle(), "x", 1, 3, x.data());
    return simulation.run("run 20 pre no").per_atom("f", 3);
  };
  Simulation stock;
  const Values expected = nudge_and_run(stock);
  for (const Mode &mode : {resident, offloaded}) {
    Simulation simulation(mode);
    EXPECT_LE(worst_error(nudge_and_run(simulation), expected, 3), trajectory_tolerance);
  }
}

TEST(ChangingAtoms, RunPreNoSurvivesChangesOfMode) {
  const std::string start = lennard_jones() + "fix 1 all nve\nrun 30\n";
  const Values expected = Simulation().run(start + "run 90").per_atom("f", 3);
  Simulation simulation(resident);
  simulation.run(
      start +
      "gale resident off\nrun 30 pre no\ngale resident auto\nrun 30 pre no\nwrite_restart " +
      scratch_file("between") + "\nrun 30 pre no");
  EXPECT_LE(worst_error(simulation.per_atom("f", 3), expected, 3), trajectory_tolerance);
}

const std::string thrown =
    "fix 1 all nve\ngroup one id 7\nvelocity one set 70000 100 0 units box\n";

TEST(Explosions, AThrownAtomIsLostAsUsual) {
  for (const Mode &mode : {resident, offloaded, mixed_resident}) {
    EXPECT_THAT(Simulation(mode).error_of(lennard_jones() + thrown + "run 10"),
                HasSubstr("Lost atoms"));
  }
  expect_same_trajectory({lennard_jones() + thrown, "thermo_modify lost ignore\nrun 50"});
}

TEST(Explosions, ANanCoordinateIsAnUnstableSimulation) {
  for (const std::string &system : {lennard_jones(), rods(3), alloy() + eam_fs}) {
    for (const Mode &mode : {resident, offloaded, mixed_resident, mixed_offloaded}) {
      Simulation simulation(mode);
      simulation.run(system + "fix 1 all nve\nneigh_modify every 5 delay 0 check no\nrun 1");
      static_cast<double **>(lammps_extract_atom(simulation.handle(), "v"))[3][1] = std::nan("");
      EXPECT_THAT(simulation.error_of("run 20 pre no"), HasSubstr("simulation unstable"));
    }
  }
}

TEST(Explosions, ATimestepFarTooLongEndsInALammpsError) {
  for (const std::string &system : {lennard_jones(), rods(3), chains() + chain_styles}) {
    Simulation simulation(mixed_resident);
    EXPECT_THAT(simulation.error_of(system + "fix 1 all nve\ntimestep 0.5\nthermo 5\nrun 200"),
                testing::AnyOf(HasSubstr("Lost atoms"), HasSubstr("simulation unstable"),
                               HasSubstr("missing on proc")));
  }
}

TEST(Explosions, AnOverstretchedFeneBondIsReported) {
  const std::string system = chains() + chain_styles + "bond_style fene\nfix 1 all nve\n";
  Simulation warned(resident);
  warned.run(system + "bond_coeff * 0.001 1.35 1 1\nrun 150");
  EXPECT_THAT(warned.log(), HasSubstr("FENE bond too long by step"));
  EXPECT_THAT(Simulation(resident).error_of(
                  system + "bond_coeff * 0.001 1.25 1 1\nvelocity all scale 50\nrun 300"),
              HasSubstr("Bad FENE bond by step"));
}

}  // namespace
}  // namespace gale::test
