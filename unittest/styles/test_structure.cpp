// What the cases cannot compare with stock: choices among neighbors that tie, and structures whose
// values are published.

#include <cmath>
#include <set>

#include "support/log.h"
#include "support/parity.h"

namespace gale::test {
namespace {

std::string lattice(const std::string &kind, const std::string &settings = "") {
  return settings + "\natom_modify map array\nlattice " + kind + R"( 1.0
    region box block 0 5 0 4 -1 5
    create_box 1 box
    region filled block INF INF INF INF )" +
         (settings.empty() ? "INF INF" : "0 3") + R"(
    create_atoms 1 region filled
    mass 1 1
    pair_style lj/cut 2.5
    pair_coeff 1 1 1 1
  )";
}

// Of the last step, as the device has found them for a fix.
Values on_device(const Mode &mode, const std::string &system, const std::string &columns,
                 int width) {
  Simulation simulation(mode);
  simulation.run(system + "fix kept all ave/atom 1 1 1 " + columns + "\nrun 3");
  EXPECT_THAT(simulation.log(), HasSubstr("3 steps, 0 host visits"));
  return simulation.per_atom("f_kept", width);
}

// Steinhardt, Nelson and Ronchetti, Phys. Rev. B 28, 784 (1983), table I, has the third order.
TEST(Structure, LatticesHaveTheirPublishedOrder) {
  struct Known {
    std::string kind, shell, neighbors;
    Values values;  // the pattern, Q4, Q6 and the normalized W4 and W6
  };
  for (const Known &known :
       {Known{"fcc", "1.35", "12", {1, 0.19094, 0.57452, -0.159317, -0.013161}},
        Known{"hcp", "1.35", "12", {2, 0.09722, 0.48476, 0.134097, -0.012442}},
        Known{"bcc", "1.52", "14", {3, 0.03637, 0.51069, 0.159317, 0.013161}}}) {
    SCOPED_TRACE(known.kind);
    const Values found =
        on_device(mixed_resident,
                  lattice(known.kind) + "compute cna all cna/atom " + known.shell +
                      "\ncompute q all orientorder/atom degrees 2 4 6 wl/hat yes nnn " +
                      known.neighbors + "\n",
                  "c_cna c_q[*]", 5);
    for (std::size_t k = 0; k < found.size(); ++k) ASSERT_NEAR(found[k], known.values[k % 5], 1e-5);
  }
}

// An atom in a (100) surface has 8 nearest neighbors, and 5 at the next distance for the 4 places
// that are left. Stock's choice goes by the order of its list.
TEST(Structure, ATieIsBrokenInOneWayOnAnyTeamAndInAnyOrder) {
  const std::string slab = lattice("fcc", "boundary p p f") + "compute c all centro/atom fcc\n";
  const Values first = on_device(resident, slab, "c_c", 1);
  for (const Mode &mode : on_each_team(mixed_resident)) {
    EXPECT_EQ(on_device(mode, slab + "neighbor 1.1 bin\natom_modify sort 1 1\n", "c_c", 1), first);
  }

  // With all four in the plane or with the one below, in squares of the lattice constant.
  const double square = std::pow(4.0, 2.0 / 3);
  Simulation stock;
  const Values of_stock =
      stock.run(slab + "compute sum all reduce sum c_c\nthermo_style custom step c_sum\nrun 0")
          .per_atom("c_c", 1);
  std::set<long> possible;
  for (const double value : of_stock) possible.insert(std::lround(1e6 * value / square));
  int in_surface = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    EXPECT_EQ(first[i] > 1e-9, of_stock[i] > 1e-9);
    EXPECT_EQ(possible.count(std::lround(1e6 * first[i] / square)), 1) << first[i];
    in_surface += first[i] > 1e-9 ? 1 : 0;
  }
  EXPECT_EQ(in_surface, 80);
}

// The ties show whose code has run.
TEST(Structure, TheSampleOfASetUpIsTheDevices) {
  const std::string slab = lattice("fcc", "boundary p p f") + R"(
    compute c all centro/atom fcc
    variable weighted atom id*c_c
    compute sum all reduce sum v_weighted
    fix first all ave/time 100 1 100 c_sum
    fix last all ave/time 3 1 3 c_sum
    run 3
  )";
  Simulation stock;
  const double of_stock = stock.run(slab).value("f_first");
  for (const Mode &mode : on_each_team(mixed_resident)) {
    Simulation simulation(mode);
    const double found = simulation.run(slab).value("f_first");
    EXPECT_NEAR(found, simulation.value("f_last"), 1e-12 * found);
    EXPECT_GT(std::abs(found - of_stock), 1e-6 * found);
  }
}

TEST(Structure, ACrowdedAtomGetsStocksWarning) {
  Simulation simulation(resident);
  simulation.run(lattice("fcc") +
                 "compute c all cna/atom 1.7\nfix kept all ave/atom 3 1 3 c_c\nrun 3");
  EXPECT_THAT(simulation.log(), HasSubstr("Too many neighbors in CNA for 480 atoms"));
  EXPECT_EQ(simulation.per_atom("f_kept", 1), Values(480, 5));
}

// Stock crashes on this.
TEST(Structure, ChunksAreCompressedOnTheStepThatReleasesThem) {
  Simulation simulation(resident);
  simulation.run(lattice("fcc") + R"(
    variable label atom 1e6*(1+(id>80))
    compute chunks all chunk/atom v_label compress yes nchunk every
    compute counts all property/chunk chunks count
    compute again all property/chunk chunks count
    fix 1 all ave/time 1 2 4 c_counts mode vector
    variable second equal c_again[2]
    fix 2 all ave/time 4 1 4 v_second
    run 4
  )");
  EXPECT_EQ(simulation.value("f_2"), 400);
}

// It winds through every engine's domain many times, and is far longer than it is wide.
TEST(Structure, ALongClusterHasOneID) {
  const std::string snake = R"(
    atom_modify map array
    lattice sc 1
    region box block 0 24 0 24 0 6
    create_box 1 box
    variable x internal 0
    variable y internal 0
    variable z internal 0
    variable on equal v_z==0&&v_x<23&&v_y<23&&(v_y%2==0||v_x==22*(v_y%4==1))
    create_atoms 1 box var on set x x set y y set z z
    mass 1 1
    pair_style lj/cut 1.5
    pair_coeff 1 1 1 1
    compute c all cluster/atom 1.1
  )";
  for (const Mode &mode : on_each_team(resident)) {
    const Values found = on_device(mode, snake, "c_c", 1);
    EXPECT_EQ(found, Values(12 * 23 + 11, 1));
  }
}

}  // namespace
}  // namespace gale::test
