// Engines in several threads of one process, as LAMMPS instances may be.

#include <gtest/gtest.h>

#include <future>

#include "engine/cluster.h"

namespace gale::test {
namespace {

constexpr int threads = 4;

// Makes, uses and frees engines, so that every call of the runtime meets the other threads'.
std::vector<double> energies(unsigned seed) {
  backend().open(0);
  backend().set_debug(seed % 2 == 0);
  Random random(seed);
  std::vector<double> found;
  for (int round = 0; round < 20; ++round) {
    Cluster c;
    c.fill(2, 1.2, random);
    const auto engine = backend().make_engine();
    engine->set_potential(c.types, plain_lennard_jones(c.types, 2.5));
    engine->build_list(c.atoms(), {}, c.box, c.rules(2.8), {});
    for (int step = 0; step < (on_gpu() ? 10 : 500); ++step) {
      c.x[0].x += 1e-4;
      engine->start(c.atoms(), {{}, /*tally=*/true}, /*as_listed=*/true);
      found.push_back(engine->finish().totals.energy[van_der_waals]);
    }
  }
  backend().set_debug(false);
  return found;
}

TEST(Threads, GiveTheBitsAndTheCountsOfOneAfterAnother) {
  const Usage start = backend().usage();
  std::vector<std::vector<double>> alone(threads);
  for (unsigned seed = 0; seed < threads; ++seed) alone[seed] = energies(seed);
  const Usage middle = backend().usage();
  ASSERT_GT(middle.launches, start.launches);

  std::vector<std::future<std::vector<double>>> together(threads);
  for (unsigned seed = 0; seed < threads; ++seed) {
    together[seed] = std::async(std::launch::async, energies, seed);
  }
  for (unsigned seed = 0; seed < threads; ++seed) EXPECT_EQ(together[seed].get(), alone[seed]);

  const Usage end = backend().usage();
  EXPECT_EQ(end.launches - middle.launches, middle.launches - start.launches);
  EXPECT_EQ(end.allocations - middle.allocations, middle.allocations - start.allocations);
  EXPECT_EQ(end.device_bytes, start.device_bytes);
  EXPECT_EQ(end.pinned_bytes, start.pinned_bytes);
}

TEST(Threads, AnEngineMayMoveToAThreadThatNeverOpenedTheDevice) {
  Random random(1);
  Cluster c;
  c.fill(3, 1.2, random);
  const auto engine = backend().make_engine();
  engine->set_potential(c.types, plain_lennard_jones(c.types, 2.5));
  const auto energy = [&] {
    engine->build_list(c.atoms(), {}, c.box, c.rules(2.8), {});
    engine->start(c.atoms(), {{}, /*tally=*/true}, /*as_listed=*/true);
    return engine->finish().totals.energy[van_der_waals];
  };
  const double here = energy();
  EXPECT_NE(here, 0);
  EXPECT_EQ(std::async(std::launch::async, energy).get(), here);
}

}  // namespace
}  // namespace gale::test
