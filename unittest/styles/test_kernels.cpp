// A few steps of the kernels for lists, forces and integration, at sizes that leave the last block
// partly filled. tools/sanitize-gpu runs these by default, and the cases for all other kernels.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// Steps with and without tallies, a rebuild, and a trip to the host and back.
void expect_both_ways_agree(const std::string &system, const std::string &why_offloaded = "") {
  const Script script{system +
                          "\nneigh_modify every 2 delay 0 check no\n"
                          "variable each atom 0.01\nfix host all heat 3 v_each",
                      "run 4", "", why_offloaded};
  for (const Mode &mode : {resident, mixed_resident}) {
    const Outcome found = gale_outcome(script, mode);
    if (why_offloaded.empty() && first_rank()) {
      EXPECT_THAT(found.log, HasSubstr("fix host heat"));
    }
    expect_close(found, gale_outcome(script, {mode.precision, false}),
                 mode.precision == "mixed" ? mixed_tolerance : double_tolerance);
  }
}

const std::string odd = "group odd id 1:5\ndelete_atoms group odd\n";

TEST(Kernels, LennardJones) {
  expect_both_ways_agree(lennard_jones({"block 0 3 0 3 0 3", "", 1}) + odd +
                         "fix 1 all nvt temp 1 1 0.1");
  expect_both_ways_agree(lennard_jones({"prism 0 13 0 13 0 13 1 1 1"}) + odd +
                         "fix 1 all npt temp 1 1 0.1 tri 1 1 1");
}

TEST(Kernels, Leaps) {
  const Script script{
      lennard_jones({"block 0 3 0 3 0 3", "", 1}) + odd +
          "fix 1 all nve\nneighbor 0.05 bin\nneigh_modify every 1 delay 0 check yes",
      "run 8"};
  expect_close(gale_outcome(script, resident), gale_outcome(script, offloaded), double_tolerance);
}

TEST(Kernels, GayBerne) {
  expect_both_ways_agree(unlike_ellipsoids() + odd + "fix 1 bodies nve/asphere");
  expect_both_ways_agree(rods(3) + odd +
                         "fix 1 all npt/asphere temp 2 2 0.1 iso 4 4 0.5\nfix 2 all langevin 1 1 1 "
                         "5 angmom 1 zero yes tally yes");
}

TEST(Kernels, CoulombAndBonds) {
  const std::string system = chains("", false, 9, 5) + chain_styles +
                             "fix 1 all nve\nfix 2 all addforce 1 0 0\nneigh_modify exclude "
                             "molecule/inter all\npair_style ";
  const std::string coefficients = "\npair_coeff * * 1 0.9";
  for (const char *style : {"lj/cut/coul/cut 3", "lj/cut/coul/debye 1 3", "lj/cut/coul/dsf 1 3",
                            "lj/cut/coul/wolf 1 3"}) {
    expect_both_ways_agree(std::string(system).append(style).append(coefficients));
  }
  for (const char *style : {"lj/cut/coul/long 3", "lj/charmm/coul/long 2 3"}) {
    expect_both_ways_agree(salt() + "fix 1 all nve\nkspace_style ewald 1e-2\npair_style " + style +
                           coefficients);
  }
}

TEST(Kernels, EamAndMinimization) {
  expect_both_ways_agree(alloy() + odd + eam_fs +
                         "fix 1 all nve\nneighbor 0.01 bin\nminimize 0 0 2 10\nreset_timestep 0");
}

TEST(Kernels, GeneralizedBorn) {
  for (const char *settings : {"none", "none kappa 0.1", "8", "8 kappa 0.1"}) {
    expect_both_ways_agree(solvated("ala2", "gbn2", settings) + "fix 1 all nve");
  }
  // Enough atoms for the kernels of large systems.
  const std::string copies = on_gpu() ? "replicate 5 15 5" : "replicate 3 5 1";
  for (const char *settings : {"none", "none kappa 0.1"}) {
    const Script script{solvated("ala2", "obc2", settings) +
                            "change_box all x final -9 9 y final -9 9 z final -9 9\n" + copies +
                            "\nfix 1 all nve",
                        "run 2"};
    expect_close(gale_outcome(script, mixed_resident), gale_outcome(script, mixed_offloaded),
                 mixed_tolerance);
  }
}

}  // namespace
}  // namespace gale::test
