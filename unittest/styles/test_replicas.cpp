// Commands that run several partitions.

#include <regex>

#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

using Options = std::vector<std::string>;

Options in_partitions(Options sizes, bool with_gale) {
  sizes.insert(sizes.begin(), "-partition");
  sizes.insert(sizes.end(), {"-in", "none", "-plog", "none"});
  if (with_gale) sizes.insert(sizes.end(), {"-sf", "gale"});
  return sizes;
}

Options one_rank_each() { return {std::to_string(ranks()) + "x1"}; }
Options unequal() { return {"1", std::to_string(ranks() - 1)}; }

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

std::int64_t evaluations() { return backend().usage().resident_evaluations; }

// An atom of aluminium hops into a vacancy.
std::string hop(const std::string &settings, const std::string &limits) {
  return R"(
    units metal
    atom_modify map array
    lattice fcc 4.045
    region box block 0 3 0 3 0 3
    create_box 1 box
    create_atoms 1 box
    pair_style eam/fs
    pair_coeff * * Al_mm.eam.fs Al
    neighbor 0.2 bin
    group gone id 1
    delete_atoms group gone compress no
    group near id 2:60
    timestep 0.01
    thermo_style custom step pe
  )" + settings +
         "\nneb " + limits + " final " + write_file("hop.final", "1\n2 0 0 0\n");
}

const std::vector<std::string> bands{
    "min_style fire\natom_modify sort 0 0\nfix 1 all neb 1.0",
    "min_style quickmin\nfix 1 near neb 1.0 parallel ideal perp 0.5",
    "min_style fire\nmin_modify abcfire yes norm max\nfix 1 all neb 1.0 end last 1.0\n"
    "fix 2 near spring/self 0.01\nfix_modify 2 energy yes"};

void expect_stocks_band(const Options &sizes, const std::string &script, const Mode &mode,
                        bool with_gale = true) {
  double energy = 0, steps = 0;
  {
    Simulation stock(in_partitions(sizes, false));
    energy = stock.run(script).value("pe");
    steps = stock.value("step");
  }
  const auto before = evaluations();
  Simulation gale(in_partitions(sizes, with_gale));
  EXPECT_NEAR(gale.run(mode.command() + script).value("pe"), energy, 1e-8);
  EXPECT_EQ(gale.value("step"), steps);
  if (first_rank()) {
    EXPECT_GE(evaluations() - before, steps);
  }
}

TEST(Ranks, NebTakesStocksPath) {
  if (ranks() < 3) GTEST_SKIP() << "takes three ranks";
  for (const std::string &band : bands) {
    SCOPED_TRACE(band);
    const std::string script = hop("gale audit on\n" + band, "0 1e-3 40 40 10");
    expect_stocks_band(one_rank_each(), script, resident);
    for (const Mode &mode : on_each_team(resident)) expect_stocks_band(unequal(), script, mode);
    expect_stocks_band(one_rank_each(), hop(band, "1e-7 0 200 200 25"), resident);
  }
}

TEST(Ranks, NebWithOnlySomeReplicasResident) {
  if (ranks() < 3) GTEST_SKIP() << "takes three ranks";
  for (const std::string &band : bands)
    expect_stocks_band(one_rank_each(), hop(band, "1e-7 1e-2 60 60 20"), resident, first_rank());
}

// Measured ones are near 0.6 eV.
TEST(Ranks, NebFindsTheBarrierOfAVacancy) {
  if (ranks() != 3) GTEST_SKIP() << "takes three ranks";
  std::vector<double> barriers;
  for (const bool with_gale : {false, true}) {
    Simulation band(in_partitions(one_rank_each(), with_gale));
    if (with_gale) band.run(resident.command());
    const double own = band.run(hop(bands[0], "0 1e-5 1000 1000 100")).value("pe");
    std::vector<double> energies(3);
    MPI_Allgather(&own, 1, MPI_DOUBLE, energies.data(), 1, MPI_DOUBLE, MPI_COMM_WORLD);
    barriers.push_back(energies[1] - energies[0]);
  }
  EXPECT_NEAR(barriers[0], 0.6, 0.15);
  EXPECT_NEAR(barriers[1], barriers[0], 1e-8);
}

// Warmer with each rank.
std::string tempered(const std::string &fixes, const std::string &command) {
  return "variable t equal 1+0.1*" + std::to_string(own_rank()) + "\n" +
         lennard_jones({"block 0 3 0 3 0 3"}) + fixes + "\n" + command;
}

TEST(Ranks, TemperSwapsByThePresentEnergies) {
  if (ranks() < 2) GTEST_SKIP() << "takes several ranks";
  const std::string pulled = R"(
    group a id 1:20
    group b id 21:40
    fix 2 a addforce 8 0 0
    fix 3 b addforce -8 0 0
    fix_modify 2 energy yes
    fix_modify 3 energy yes
  )";
  const std::string swaps = "temper 120 8 $t 1 0 5812";
  const std::string twice = swaps + "\n" + swaps;
  for (const std::string &script :
       {tempered("fix 1 all nvt temp $t $t 0.5" + pulled, swaps + "\nrun 5 pre no"),
        tempered("fix 0 all nve\nfix 1 all temp/berendsen $t $t 0.1", twice),
        tempered("fix 1 all npt temp $t $t 0.5 iso 1 1 2", "temper/npt 120 8 $t 1 0 5812 1")}) {
    SCOPED_TRACE(script);
    const auto phases = [&](bool with_gale) {
      Simulation replica(in_partitions(one_rank_each(), with_gale));
      replica.run((with_gale ? resident.command() : "") + script);
      return std::pair{replica.per_atom("x", 3), replica.per_atom("v", 3)};
    };
    const auto expected = phases(false);
    const auto before = evaluations();
    const auto found = phases(true);
    EXPECT_GE(evaluations() - before, 120);
    EXPECT_LE(worst_error(found.first, expected.first, 3), trajectory_tolerance);
    EXPECT_LE(worst_error(found.second, expected.second, 3), trajectory_tolerance);
  }
}

TEST(Ranks, TemperMovesOnlyTheVelocities) {
  if (ranks() < 2) GTEST_SKIP() << "takes several ranks";
  const std::string log = scratch_file("temper" + std::to_string(own_rank()) + ".log");
  Simulation(in_partitions(one_rank_each(), true))
      .run(resident.command() + "log " + log + "\n" +
           tempered("replicate 3 3 3\nfix 1 all nvt temp $t $t 0.5", "temper 200 2 $t 1 0 5812"));
  std::smatch found;
  const std::string text = read_file(log);
  ASSERT_TRUE(std::regex_search(text, found, std::regex("([0-9]+) MB moved"))) << text;
  const double there_and_back = 100 * 27 * 108 * 48e-6;
  EXPECT_NEAR(std::stod(found[1]), there_and_back, 2);
}

TEST(Ranks, PartitionsOfUnequalSizeTemper) {
  if (ranks() < 3) GTEST_SKIP() << "takes three ranks";
  const std::string replicas = lennard_jones() + R"(
    variable t world 1.0 1.02
    fix 1 all nvt temp $t $t 0.2
    temper 60 10 $t 1 0 58728
  )";
  const double expected = Simulation(in_partitions(unequal(), false)).run(replicas).value("ke");
  for (const Mode &mode : on_each_team(resident)) {
    const auto before = evaluations();
    Simulation gale(in_partitions(unequal(), true));
    EXPECT_NEAR(gale.run(mode.command() + replicas).value("ke"), expected, 1e-8);
    if (first_rank()) {
      EXPECT_GE(evaluations() - before, 60);
    }
  }
}

}  // namespace
}  // namespace gale::test
