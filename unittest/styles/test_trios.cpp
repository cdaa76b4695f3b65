// Bonded atoms with long rows share them by threes. These also run on several ranks.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// Off its lattice, so that molecules lie across the faces.
std::string liquid(const std::string &styles = {}) {
  return water() + R"(
    replicate 2 1 1
    displace_atoms all move 0.9 1.3 0.2 units box
    displace_atoms all random 0.1 0.1 0.1 3 units box
  )" + styles +
         "\n";
}

std::string long_chains(const std::string &pair) {
  return chains("", false, 14, 5) + chain_styles + pair +
         "\ncomm_modify cutoff 6\ndisplace_atoms all move 0 1 1 units box\n";
}

// Returns the sweeps that met a neighbor with three atoms at once.
template <class Test>
std::int64_t trio_sweeps_in(const Test &test) {
  const Usage before = backend().usage();
  test();
  std::array<std::int64_t, 2> counts{backend().usage().trio_lists - before.trio_lists,
                                     backend().usage().trio_sweeps - before.trio_sweeps};
  MPI_Allreduce(MPI_IN_PLACE, counts.data(), 2, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
  EXPECT_GT(counts[0], 0) << "no rows were shared";
  return counts[1];
}

void expect_parity_in_trios(const std::string &system) {
  SCOPED_TRACE(system);
  EXPECT_GT(trio_sweeps_in([&] { expect_parity({system}); }), 0);
}

const std::string oxygens = "\npair_coeff * * 0 1\npair_coeff 1 1 0.1553 3.166\n";
const std::string exact_erfc = "pair_modify table 0\n";

TEST(Trios, WaterOfEachKind) {
  const std::vector<std::string> kinds{
      "",
      "pair_coeff 2 2 0.046 0.4\npair_coeff 1 2 0.0836 1.7753",
      "change_box all triclinic xy final 3 yz final -2 remap units box\nkspace_style pppm 1e-4",
      "pair_style lj/charmm/coul/long 6 8" + oxygens + exact_erfc,
      "kspace_style none\npair_style lj/cut/coul/dsf 0.2 8" + oxygens,
      "pair_style buck/coul/long 7\npair_coeff * * 0 1 0\npair_coeff 1 1 5e4 0.3 300\n" +
          exact_erfc,
      "kspace_style none\npair_style lj/cut/coul/cut/soft 2 0.5 10 8\npair_coeff * * 0 1 1\n"
      "pair_coeff 1 1 0.1553 3.166 0.6"};
  for (const std::string &styles : kinds) expect_parity_in_trios(liquid(styles));
}

TEST(Trios, WaterWithFourSites) {
  const Script script{liquid("pair_style lj/cut/tip4p/long 1 2 1 1 0.15 7.1" + oxygens +
                             exact_erfc + "kspace_style pppm/tip4p 1e-4"),
                      "run 1"};
  const Outcome stock = stock_outcome(script);
  const auto compare = [&] {
    for (const Mode &mode : on_each_team(mixed_resident))
      expect_close(gale_outcome(script, mode), stock, mixed_tolerance);
  };
  EXPECT_GT(trio_sweeps_in(compare), 0);
}

TEST(Trios, ChainsWithSpecialPairsAndExclusions) {
  const std::string pair = "pair_style lj/cut/coul/cut 2.5 5\npair_coeff * * 1 0.9\n";
  for (const char *rules : {"", "pair_coeff 1 2 1 0.9 2.5 4", "neigh_modify exclude type 1 1",
                            "group some id 1:200\nneigh_modify exclude molecule/intra some"}) {
    expect_parity_in_trios(long_chains(pair + rules));
  }
}

TEST(Trios, SubStylesOfAHybrid) {
  for (const char *styles :
       {"pair_style hybrid/overlay coul/long 7 morse 4\npair_coeff * * coul/long\n"
        "pair_coeff 1 1 morse 0.2 1.5 3.5\n",
        "pair_style hybrid lj/cut/coul/long 7 coul/long 7\npair_coeff * * coul/long\n"
        "pair_coeff 1 1 lj/cut/coul/long 0.1553 3.166\n"}) {
    expect_parity_in_trios(liquid(styles + exact_erfc));
  }
}

const std::string bath = "neighbor 0.6 bin\nfix 1 all npt temp 400 400 50 iso 1 1 500\n";

TEST(Trios, ComputesReadTheirRows) {
  const std::string computes = R"(
    compute near all coord/atom cutoff 3.3
    compute g all rdf 7
    fix g all ave/time 5 2 10 c_g[2] mode vector
    compute mean all reduce ave c_near
  )";
  trio_sweeps_in([&] {
    expect_same_trajectory({liquid(bath + computes), "run 40", "c_mean f_g[3] f_g[7]"});
  });
}

TEST(Trios, FollowTheAtomsThroughRebuilds) {
  const Script script{liquid(bath), "run 30"};
  const Outcome stock = stock_outcome(script);
  for (const Mode &mode : on_each_team(mixed_resident)) {
    const std::int64_t lists = backend().usage().trio_lists;
    EXPECT_GE(
        trio_sweeps_in([&] { expect_close(gale_outcome(script, mode), stock, mixed_tolerance); }),
        30);
    if (!first_rank()) continue;
    EXPECT_GT(backend().usage().trio_lists, lists + 2);
  }
}

TEST(Trios, OutputChangesNoBit) {
  const auto outcome = [&](const std::string &output) {
    const Shuffling shuffling;
    return gale_outcome({liquid(bath + output), "run 30"}, mixed_resident);
  };
  const std::string often = R"(
    thermo 1
    compute own all stress/atom NULL
    compute sum all reduce sum c_own[1]
    fix seen all ave/time 3 1 3 c_sum
  )";
  EXPECT_GE(trio_sweeps_in([&] { expect_identical(outcome(often), outcome("")); }), 60);
}

TEST(Trios, TakeFarLessMemory) {
  if (ranks() > 1) GTEST_SKIP() << "it counts one process's memory";
  const auto bytes = [&] {
    const std::size_t before = backend().usage().device_bytes;
    Simulation simulation(mixed_resident);
    simulation.run(liquid("kspace_style none\npair_style lj/cut/coul/cut 12" + oxygens) + "run 2");
    return backend().usage().device_bytes - before;
  };
  const std::size_t shared = bytes();
  const Sabotaging apart(&Sabotage::never_shares_rows);
  EXPECT_LT(3 * shared, 2 * bytes());
}

}  // namespace
}  // namespace gale::test
