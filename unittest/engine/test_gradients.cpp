// Forces, torques and virials against finite differences of the energy.

#include <gtest/gtest.h>

#include <functional>

#include "engine/cluster.h"

namespace gale::test {
namespace {

constexpr double step = 1e-5;

class Probe {
 public:
  Probe(Cluster &cluster, const PotentialSpec &spec, double cutoff)
      : cluster_(cluster), engine_(backend().make_engine()) {
    engine_->set_potential(cluster.types, spec);
    ListRules rules = cluster.rules(cutoff + 0.3);
    rules.all_pairs = cutoff == 0;
    engine_->build_list(cluster.atoms(), {}, cluster.box, rules, {});
  }

  Results evaluate(Cluster &cluster) {
    Request request;
    request.tally = true;
    engine_->start(cluster.atoms(), request, /*as_listed=*/false);
    return engine_->finish();
  }

  double slope(const std::function<void(Cluster &, double)> &change) {
    const auto energy = [&](double amount) {
      Cluster changed = cluster_;
      change(changed, amount);
      const Totals totals = evaluate(changed).totals;
      return std::accumulate(totals.energy.begin(), totals.energy.end(), 0.0);
    };
    return (8 * (energy(step) - energy(-step)) - (energy(2 * step) - energy(-2 * step))) /
           (12 * step);
  }

 private:
  Cluster &cluster_;
  std::unique_ptr<Engine> engine_;
};

void turn(Quaternion &q, const Vec3d &axis, double angle) {
  const Vec3d v{q.x, q.y, q.z};
  const Vec3d s = axis * std::sin(angle / 2);
  const Vec3d turned = v * std::cos(angle / 2) + s * q.w + cross(s, v);
  q = {q.w * std::cos(angle / 2) - dot(s, v), turned.x, turned.y, turned.z};
}

void expect_gradients(Cluster cluster, const PotentialSpec &spec, double cutoff) {
  Probe probe(cluster, spec, cutoff);
  const Results results = probe.evaluate(cluster);
  const std::vector<Vec3d> forces(results.force, results.force + cluster.size());
  const std::vector<Vec3d> torques(
      results.torque, results.torque + (results.torque != nullptr ? cluster.size() : 0));
  double squares = 0;
  for (const Vec3d &f : forces) squares += dot(f, f);
  const double tolerance = 1e-7 * std::sqrt(squares / cluster.size());
  ASSERT_GT(tolerance, 0);

  Random random(9);
  for (int i = 0; i < cluster.size(); ++i) {
    Vec3d axis = random.vector(-1, 1);
    axis = axis * (1 / std::sqrt(dot(axis, axis)));
    EXPECT_NEAR(dot(forces[i], axis),
                -probe.slope([&](Cluster &c, double h) { c.x[i] += axis * h; }), tolerance)
        << "atom " << i;
    if (torques.empty()) continue;
    EXPECT_NEAR(dot(torques[i], axis),
                -probe.slope([&](Cluster &c, double h) { turn(c.orientation[i], axis, h); }),
                tolerance)
        << "atom " << i;
  }
  const double shear = probe.slope([](Cluster &c, double h) {
    for (Vec3d &x : c.x) x.y += h * x.x;
  });
  EXPECT_NEAR(results.totals.virial[3], -shear, 10 * tolerance);
}

Cluster cube(int types, double spacing) {
  Random random(5);
  Cluster cluster;
  cluster.types = types;
  cluster.fill(3, spacing, random);
  return cluster;
}

TEST(Gradients, CentralTerms) {
  using Coulomb = CentralSpec::Coulomb;
  // Wolf's force is not its energy's gradient, and the polynomial erfc is only good to 1e-7.
  for (const Coulomb kind : {Coulomb::none, Coulomb::cut, Coulomb::debye}) {
    CentralSpec spec = plain_lennard_jones(2, 2.5);
    spec.coulomb = kind;
    spec.coulomb_pairs.assign(table_size(2), {9, 3});
    spec.screening = 0.7;
    expect_gradients(cube(2, 1.3), spec, 3);
  }
}

Elements two_elements() { return {2, {0, 0, 1}, 1, false}; }

// Values that differ from entry to entry.
template <class Make>
auto entries(int count, const Make &make) {
  std::vector<decltype(make(1.0))> table;
  table.reserve(count);
  for (int k = 0; k < count; ++k) table.push_back(make(1 + 0.03 * k));
  return table;
}

Cubics parabola(double height, double length) {
  constexpr int intervals = 40;
  Cubics spline;
  for (int k = 0; k < intervals; ++k) {
    const double left = 1 - k / length;
    spline.push_back(
        {0, height / (length * length), -2 * height * left / length, height * left * left});
  }
  return spline;
}

TEST(Gradients, Tersoff) {
  TersoffSpec spec{two_elements(),
                   entries(4,
                           [](double s) {
                             return TersoffPair<double>{2,       2.2, 40 * s, 2.5, 15 * s, 1.4, 0.1,
                                                        0.8 * s, 0.6, 30,     2,   0.9,    5};
                           }),
                   entries(8,
                           [](double s) {
                             return TersoffAngle<double>{
                                 2, 2.2, s, s > 1.1 ? 3.0 : 1.0, -0.3, 0.2, 2 * s, 0.7, 1.5, 4};
                           }),
                   0.05};
  for (const bool variant : {false, true}) {
    spec.modified = spec.with_nuclei = variant;
    expect_gradients(cube(2, 1.3), spec, 2);
  }
}

TEST(Gradients, AnglesThatBend) {
  BendingSpec spec;
  spec.elements = two_elements();
  spec.arms = entries(4, [](double s) { return BendingArm<double>{4, 2, s}; });
  spec.angles.assign(8, {20, -0.3, 2});
  spec.stillinger_weber = entries(4, [](double s) {
    return StillingerWeberPair<double>{4, 4.5, 7 * s, 0.5, 1};
  });
  expect_gradients(cube(2, 1.3), spec, 2);
  spec.stillinger_weber.clear();
  spec.vashishta.assign(4, {36, 3, 7, -2, 0.3, 1, 0.4, 0.5, 0.01, 0});
  expect_gradients(cube(2, 1.3), spec, 6);
}

TEST(Gradients, Adp) {
  const AdpSpec spec{{parabola(2, 30)},
                     {parabola(1, 25), parabola(1.3, 25)},
                     {parabola(3, 25)},
                     {parabola(1, 25)},
                     {parabola(0.7, 25)},
                     10,
                     4,
                     6.25,
                     {0, 0, 0},
                     {{}, {}, {}, {}, {0, 0, 0, 0}, {1, 0, 0, 0}, {}, {0, 0, 0, 0}, {1, 0, 0, 0}}};
  expect_gradients(cube(2, 1.3), spec, 2.5);
}

TEST(Gradients, Meam) {
  MeamSpec spec{two_elements(),
                entries(2,
                        [](double s) {
                          return MeamElement<double>{
                              {3 * s, 2, 4, 1}, 0.8, s, {2 * s, 1.5, 3 / s}, {s, 1, s * s},
                              {1, s, 1},        4,   6, {0.02, 0, 0.05},     3};
                        }),
                std::vector<MeamScreen<double>>(8, {0.5, 2.8}),
                std::vector<Cubics>(4, parabola(2, 30)),
                std::vector<double>(table_size(2), 1),
                10,
                2.3,
                0.5,
                99,
                1.3};
  for (const double form : {0, 1, 3, -5}) {
    for (MeamElement<double> &element : spec.species) element.form = form;
    expect_gradients(cube(2, 1.3), spec, 2.3);
  }
}

TEST(Gradients, CharmmSwitch) {
  CentralSpec spec = plain_lennard_jones(1, 2.5);
  spec.switch_from_sq = 1.5;
  spec.coulomb = CentralSpec::Coulomb::ewald;
  spec.coulomb_pairs.assign(table_size(1), {0, 0});
  expect_gradients(cube(1, 1.3), spec, 2.5);
}

// Includes spheres at mu other than 1, where stock's torque is not the gradient.
TEST(Gradients, GayBerneWithAnyExponents) {
  for (const auto &[upsilon, mu] :
       {std::pair{1.0, 2.0}, {3.0, 1.0}, {-0.7, 1.5}, {0.4, -1.3}, {0.0, 0.5}}) {
    SCOPED_TRACE(testing::Message() << "upsilon " << upsilon << ", mu " << mu);
    GayBerneSpec spec;
    spec.gamma = 1.1;
    spec.half_upsilon = upsilon / 2;
    spec.mu = mu;
    spec.shapes = {{},
                   {{0.25, 0.4, 0.8}, {0.7, 1, 2.2}, 0.6, false},
                   {{0.6, 0.2, 0.3}, {1.5, 0.9, 0.8}, 0.4, false},
                   {{0.3, 0.3, 0.3}, {1, 1, 1}, 0.33, true}};
    spec.pairs.assign(table_size(3), {1.2, 0.9, {25, 4, 4, 0}});
    expect_gradients(cube(3, 2), spec, 5);
    spec.wells = entries(table_size(3), [](double s) { return Vec3d{s, 2 / s, s * s}; });
    spec.shapes[3].sphere = false;
    expect_gradients(cube(3, 2), spec, 5);
  }
}

TEST(Gradients, ReSquaredWithUnlikeEllipsoidsAndSpheres) {
  for (const double sigma : {0.6, 1.1}) {
    SCOPED_TRACE(testing::Message() << "sigma " << sigma);
    ReSquaredSpec spec;
    spec.shapes = {{},
                   {{0.3, 0.45, 0.7}, {0.7, 1, 2.2}},
                   {{0.6, 0.2, 0.35}, {1.5, 0.9, 0.4}},
                   {{0, 0, 0}, {1, 1, 1}}};
    spec.pairs.assign(table_size(3), {25, 40, sigma, 0});
    spec.pairs[pair_index(3, 3, 3)].energy = 1;
    expect_gradients(cube(3, 2), spec, 5);
    // No pair with a sphere, whose forces might otherwise set the scale.
    spec.pairs.assign(table_size(2), {25, 40, sigma, 0});
    expect_gradients(cube(2, 2), spec, 5);
  }
}

BornSpec born(bool rescale, bool necks, double cutoff) {
  BornSpec spec;
  spec.rescale = rescale;
  // The second type is large enough to hold the first, and the third screens negatively.
  spec.types = {{},
                {1.0, 0.9, 0.7, 1, 0.8, 4.85, 0.4},
                {3.5, 3.4, 3.3, 0.8, 0, 2.9, 0.6},
                {1.8, 1.6, -0.5, 0.7, 0.5, 0.2, 0.5}};
  if (necks) spec.necks.assign(table_size(3), {2.8, 0.02, 100});
  spec.lennard_jones.assign(table_size(3), {0, 30, 10, 0});
  spec.coulomb_constant = 332;
  spec.solute = 2;
  spec.solvent = 78.5;
  spec.kappa = necks ? 0.1 : 0;
  spec.cutoff = cutoff;
  return spec;
}

TEST(Gradients, GeneralizedBornOverAllPairs) {
  expect_gradients(cube(3, 2.2), born(true, false, 0), 0);
  expect_gradients(cube(3, 2.2), born(true, true, 0), 0);
  expect_gradients(cube(3, 4.5), born(false, false, 0), 0);
}

TEST(Gradients, GeneralizedBornAcrossItsCutoff) {
  expect_gradients(cube(3, 2.2), born(true, true, 5), 5);
}

}  // namespace
}  // namespace gale::test
