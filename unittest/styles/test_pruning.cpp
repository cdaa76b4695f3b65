// Under a wide skin the sweeps read a pruned list. That must lose no pair, and so change no bit.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// A GPU prunes only lists of some size. Every third atom is of the second type.
std::string hot_crystal(const std::string &pair,
                        const std::string &region = "block 0 $n 0 $n 0 $n") {
  return std::string("variable n index ") + (on_gpu() ? "22" : "5") + R"(
    units metal
    atom_modify map array
    lattice fcc 3.7
    region box )" +
         region + R"(
    create_box 2 box
    create_atoms 1 box
    variable kind atom 1+(id%3==0)
    set group all type v_kind
    mass * 60
    velocity all create 2500 7 loop geom
    timestep 0.002
  )" + pair +
         "\n";
}

const std::string copper_nickel = "pair_style eam/alloy\npair_coeff * * CuNi.eam.alloy Cu Ni";
const std::string nve = "fix 1 all nve\n";

// Returns the fewest evaluations that were pruned in a mode.
std::int64_t expect_same_bits(const Script &script,
                              const std::vector<Mode> &modes = {mixed_resident, resident}) {
  SCOPED_TRACE(script.system + script.action);
  std::int64_t fewest = INT64_MAX;
  for (const Mode &mode : modes) {
    const std::int64_t before = backend().usage().pruned_evaluations;
    const Outcome whole = [&] {
      const Sabotaging unpruned(&Sabotage::never_prunes);
      return gale_outcome(script, mode);
    }();
    EXPECT_EQ(backend().usage().pruned_evaluations, before);
    const Shuffling shuffling;
    expect_identical(gale_outcome(script, mode), whole);
    fewest = std::min(fewest, backend().usage().pruned_evaluations - before);
  }
  return fewest;
}

TEST(Pruning, ChangesNoBitOfAnyKindOfSweep) {
  const std::string springs = "pair_style morse 6\npair_coeff * * 0.34 1.36 2.87\n";
  const std::string table = scratch_file("pruned.table");
  Simulation().run(hot_crystal(springs) + "pair_write 1 1 500 r 1 6 " + table + " M");
  const std::string tabulated = "pair_style table linear 900\npair_coeff * * " + table + " M";
  for (const std::string &pair :
       {copper_nickel, springs,
        std::string("pair_style lj/cut 6\npair_coeff * * 0.4 2.33\npair_coeff 1 2 0.4 2.3 5"),
        tabulated,
        std::string("pair_style hybrid/overlay eam/alloy lj/cut 5\npair_coeff * * eam/alloy "
                    "CuNi.eam.alloy Cu Ni\npair_coeff * * lj/cut 0.01 2.3")}) {
    EXPECT_GE(expect_same_bits({hot_crystal(pair) + nve, "run 60"}), 60);
  }
}

TEST(Pruning, ChangesNoBitOfASweepOverBonds) {
  const std::string meam = "pair_style meam\npair_coeff * * library.meam Ni4 Ni.meam Ni4 Ni4\n";
  EXPECT_GE(expect_same_bits({"variable n index " + std::string(on_gpu() ? "26\n" : "5\n") +
                                  hot_crystal(meam) + nve,
                              "run 30"}),
            30);
}

TEST(Pruning, FollowsWhateverMovesTheAtoms) {
  const std::string crystal = hot_crystal(copper_nickel, "prism 0 $n 0 $n 0 $n 0 0 0");
  for (const char *stages :
       {"fix 1 all npt temp 1200 1200 0.1 tri 3e4 3e4 0.3\nrun 60",
        "fix 1 all nve\nfix 2 all deform 5 x erate -0.8 xy erate 1\nrun 60",
        "fix 1 all nve\nneigh_modify every 50 check no\nrun 60",
        "fix 1 all nve\nrun 30 every 10 \"displace_atoms all random 0.2 0.2 0.2 5 units box\"\nrun "
        "30",
        "displace_atoms all random 0.5 0.5 0.5 5 units box\nminimize 0 0 40 100"}) {
    EXPECT_GE(expect_same_bits({crystal, stages}), 40);
  }
}

TEST(Pruning, ServesOffloadedRunsToo) {
  EXPECT_GE(expect_same_bits({hot_crystal(copper_nickel) + nve, "run 40"}, {mixed_offloaded}), 40);
}

TEST(Pruning, FollowsACutoffThatGrows) {
  const std::string system = hot_crystal("pair_style lj/cut 6\npair_coeff * * 0.4 2.33") + nve;
  EXPECT_GE(expect_same_bits({system, "run 20\npair_coeff * * 0.4 2.33 6.5\nrun 20"}), 40);
}

TEST(Pruning, RestsWhileAnAtomIsTooQuick) {
  const std::string system = hot_crystal("pair_style soft 6\npair_coeff * * 1e-4") + nve +
                             "group one id 1\nvelocity one set 200 0 0 units box\n";
  const std::int64_t pruned = expect_same_bits({system, "run 150"}, {resident});
  EXPECT_GE(pruned, 30);
  EXPECT_LT(pruned, 40);
}

}  // namespace
}  // namespace gale::test
