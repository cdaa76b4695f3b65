// Neighbor lists and periodic ghosts against a brute-force search.

#include <gtest/gtest.h>

#include <algorithm>

#include "engine/cluster.h"

namespace gale::test {
namespace {

using Row = std::vector<std::pair<int, int>>;  // atoms with their levels

bool excluded(const Cluster &c, const ListRules &rules, int i, int j) {
  const auto in = [&](int atom, int bit) { return (c.mask[atom] & bit) != 0; };
  if (rules.include_bit != 0 && !(in(i, rules.include_bit) && in(j, rules.include_bit)))
    return true;
  return std::any_of(rules.exclusions.begin(), rules.exclusions.end(), [&](const auto &rule) {
    if (rule.kind == ListRules::Exclusion::groups) {
      return (in(i, rule.first_bit) && in(j, rule.second_bit)) ||
             (in(j, rule.first_bit) && in(i, rule.second_bit));
    }
    const bool same = c.molecule[i] == c.molecule[j];
    return in(i, rule.first_bit) && in(j, rule.first_bit) &&
           (rule.kind == ListRules::Exclusion::same_molecule ? same : !same);
  });
}

int level_of(const Specials &specials, int i, int tag) {
  if (specials.start.empty()) return 0;
  for (int k = specials.start[i]; k < specials.start[i + 1]; ++k) {
    if (specials.partners[k].tag == tag) return specials.partners[k].level;
  }
  return 0;
}

// With up to `images` periodic images on each side.
Row brute_force(const Cluster &c, const ListRules &rules, const Specials &specials, int i,
                int images) {
  Row row;
  const int width = 2 * images + 1;
  for (int image = 0; image < width * width * width; ++image) {
    const Vec3<int> n{image % width - images, image / width % width - images,
                      image / width / width - images};
    if ((n.x != 0 && !c.box.periodic.x) || (n.y != 0 && !c.box.periodic.y) ||
        (n.z != 0 && !c.box.periodic.z))
      continue;
    for (int j = 0; j < c.size(); ++j) {
      const Vec3d d = c.x[j] + c.box.edges * n.as<double>() - c.x[i];
      const double cutoff = rules.cutoff[pair_index(c.types, c.type[i], c.type[j])];
      if (dot(d, d) == 0 || dot(d, d) > cutoff * cutoff || excluded(c, rules, i, j)) continue;
      const int level = level_of(specials, i, c.tag[j]);
      if (rules.special[level] == ListRules::Special::drop) continue;
      row.emplace_back(j, rules.special[level] == ListRules::Special::mark ? level : 0);
    }
  }
  std::sort(row.begin(), row.end());
  return row;
}

// A pair within a hundred-thousandth beyond its cutoff may be listed as well.
template <class Lister>
void expect_lists(Lister &engine, const Cluster &c, const ListRules &rules,
                  const Specials &specials = {}, int images = 0) {
  ListRules generous = rules;
  for (double &cutoff : generous.cutoff) cutoff *= 1 + 1e-5;
  const auto lists = engine.list();
  ASSERT_EQ(static_cast<int>(lists.size()), c.size() - c.ghosts);
  for (int i = 0; i < c.size() - c.ghosts; ++i) {
    Row found;
    for (const ListEntry &entry : lists[i]) found.emplace_back(entry.atom, entry.special_level);
    std::sort(found.begin(), found.end());
    const Row least = brute_force(c, rules, specials, i, images);
    const Row most = brute_force(c, generous, specials, i, images);
    ASSERT_TRUE(std::includes(found.begin(), found.end(), least.begin(), least.end()))
        << "atom " << i << " lacks a neighbor";
    ASSERT_TRUE(std::includes(most.begin(), most.end(), found.begin(), found.end()))
        << "atom " << i << " has a false neighbor";
  }
}

std::unique_ptr<Engine> engine_for(const Cluster &c) {
  auto engine = backend().make_engine();
  engine->set_potential(c.types, plain_lennard_jones(c.types, 1));
  return engine;
}

void add_random_rules(const Cluster &c, Random &random, ListRules &rules, Specials &specials) {
  for (int i = 1; i <= c.types; ++i) {
    for (int j = i; j <= c.types; ++j) {
      const double cutoff = random.integer(0, 5) == 0 ? 0 : random.real(1, 3);
      rules.cutoff[pair_index(c.types, i, j)] = rules.cutoff[pair_index(c.types, j, i)] = cutoff;
    }
  }
  rules.exclusions.push_back({static_cast<ListRules::Exclusion::Kind>(random.integer(0, 2)), 2, 4});
  if (random.integer(0, 3) == 0) rules.include_bit = 4;
  for (int level = 1; level <= 3; ++level)
    rules.special[level] = static_cast<ListRules::Special>(random.integer(0, 2));
  specials.start.push_back(0);
  for (int i = 0; i < c.size() - c.ghosts; ++i) {
    for (int k = random.integer(0, 20); k > 0; --k)
      specials.partners.push_back({random.integer(1, c.size()), random.integer(1, 3)});
    specials.start.push_back(static_cast<int>(specials.partners.size()));
  }
}

TEST(Lists, AFewLargeParticlesDoNotMultiplyTheMemory) {
  Random random(5);
  Cluster c;
  c.types = 2;
  for (int k = 0; k < 6000; ++k) c.add(random.vector(0, 16), random);
  ListRules rules = c.rules(1.5);
  rules.cutoff[pair_index(2, 1, 2)] = rules.cutoff[pair_index(2, 2, 1)] = 9;
  const auto bytes_with = [&](int large) {
    for (int i = 0; i < c.size(); ++i) c.type[i] = i < large ? 2 : 1;
    const std::size_t before = backend().usage().device_bytes;
    const auto engine = engine_for(c);
    for (int build = 0; build < 2; ++build) engine->build_list(c.atoms(), {}, c.box, rules, {});
    expect_lists(*engine, c, rules);
    return backend().usage().device_bytes - before;
  };
  const std::size_t solvent = bytes_with(0);
  for (const double shell : {0.0, 2.0}) {
    rules.outer_shell = shell;
    EXPECT_LT(bytes_with(3), 2 * solvent) << "room for the longest row in all takes 25 times";
  }
}

TEST(Lists, TheOuterShellComesLastWhateverTheRoom) {
  Random random(6);
  Cluster c;
  for (int k = 0; k < 700; ++k) c.add(random.vector(0, 8), random);
  ListRules rules = c.rules(2.5);
  rules.outer_shell = 0.5;
  const auto atoms_listed = [&](Engine &engine) {
    engine.build_list(c.atoms(), {}, c.box, rules, {});
    std::vector<std::vector<int>> rows;
    for (const auto &row : engine.list()) {
      rows.emplace_back();
      for (const ListEntry &entry : row) rows.back().push_back(entry.atom);
    }
    return rows;
  };
  const auto rows = atoms_listed(*engine_for(c));
  for (int i = 0; i < c.size(); ++i) {
    const auto is_inner = [&](int j) { return dot(c.x[i] - c.x[j], c.x[i] - c.x[j]) < 4; };
    int strands = 1;  // each begins anew with inner neighbors
    for (std::size_t k = 1; k < rows[i].size(); ++k) {
      if (is_inner(rows[i][k]) && !is_inner(rows[i][k - 1])) ++strands;
    }
    EXPECT_LE(strands, on_gpu() ? 8 : 1) << i;
  }
  const auto roomy = engine_for(c);
  roomy->build_list(c.atoms(), {}, c.box, c.rules(2.8), {});
  EXPECT_EQ(atoms_listed(*roomy), rows);
}

TEST(Lists, MatchBruteForceForRandomAtomsAndRules) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Cluster c;
    c.types = random.integer(1, 4);
    const Vec3d size = random.vector(0.1, 14);
    const Vec3d origin = random.vector(-1e4, 1e4);
    for (int k = random.integer(1, 900); k > 0; --k)
      c.add(origin + componentwise(size, random.vector(0, 1)), random);
    c.ghosts = random.integer(0, c.size() / 2);
    ListRules rules = c.rules(random.real(1, 3));
    Specials specials;
    if (seed % 2 == 1) add_random_rules(c, random, rules, specials);
    if (seed % 3 == 0) rules.outer_shell = random.real(0, 1);
    const auto engine = engine_for(c);
    engine->build_list(c.atoms(), specials, c.box, rules, {});
    expect_lists(*engine, c, rules, specials);
  }
}

TEST(Lists, ResidentGhostsMatchBruteForceInRandomBoxes) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Cluster c;
    const Vec3d size = random.vector(2.5, 8);
    const Vec3d tilt = componentwise(random.vector(-0.7, 0.7), {size.y, size.x, size.x});
    c.box.lo = random.vector(-50, 50);
    c.box.hi = c.box.lo + size;
    c.box.edges = {size.x, size.y, size.z, tilt.x, tilt.y, tilt.z};
    c.box.periodic = {seed % 5 != 0, seed % 3 != 0, seed % 7 != 0};
    c.box.triclinic = true;
    for (int k = random.integer(1, 40); k > 0; --k)
      c.add(c.box.lo + c.box.edges * random.vector(0, 1), random);
    const ListRules rules = c.rules(random.real(1, 4));

    const auto dynamics = backend().make_dynamics(no_peers());
    std::vector<int> image(c.size());
    Atoms atoms = c.atoms();
    atoms.image = image.data();
    atoms.mass = c.charge.data();
    dynamics->transfer().load(atoms, 0);
    dynamics->integrator().wrap(c.box, {});
    dynamics->forces().rebuild(c.box, rules);
    expect_lists(dynamics->forces(), c, rules, {}, 5);
  }
}

// Molecules of one to nine atoms, each bonded to an earlier one, with shuffled IDs.
Specials add_molecules(Cluster &c, int atoms, Random &random) {
  std::vector<std::vector<std::pair<int, int>>> partners;  // atoms with their levels
  while (c.size() < atoms) {
    const int first = c.size();
    c.add(c.box.lo + c.box.edges * random.vector(0, 1), random);
    partners.emplace_back();
    for (int more = random.integer(0, 8); more > 0; --more) {
      const int atom = c.size();
      const int parent = random.integer(first, atom - 1);
      c.add(c.x[parent] + random.vector(-0.25, 0.25), random);
      partners.push_back({{parent, 1}});
      for (const auto &[other, level] : partners[parent]) {
        if (level < 3) partners[atom].emplace_back(other, level + 1);
      }
      for (const auto &[other, level] : partners[atom]) partners[other].emplace_back(atom, level);
    }
  }
  for (int i = 1; i < c.size(); ++i) std::swap(c.tag[i], c.tag[random.integer(0, i)]);
  Specials specials{{0}, {}};
  for (const auto &own : partners) {
    for (const auto &[other, level] : own) specials.partners.push_back({c.tag[other], level});
    specials.start.push_back(static_cast<int>(specials.partners.size()));
  }
  return specials;
}

TEST(Lists, TriosHoldJustThePairsOfTheirMembers) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Cluster c;
    c.types = 3;
    const Vec3d size = random.vector(6.2, 7);
    c.box.lo = random.vector(-50, 50);
    c.box.hi = c.box.lo + size;
    c.box.edges = {size.x, size.y, size.z, 0, 0, seed % 3 == 0 ? 0.3 : 0};
    c.box.periodic = {true, true, true};
    c.box.triclinic = true;
    const Specials specials = add_molecules(c, 900, random);
    ListRules rules = c.rules(3);
    Specials unused;
    if (seed % 2 == 1) add_random_rules(c, random, rules, unused);
    if (seed % 4 == 0) rules.special[1] = rules.special[3] = ListRules::Special::mark;
    rules.cutoff[pair_index(c.types, 1, 1)] = 3;
    rules.outer_shell = random.real(0, 1);

    std::vector<int> image(c.size());
    rules.in_trios = true;
    Atoms atoms = c.atoms();
    atoms.image = image.data();
    atoms.mass = c.charge.data();
    const std::int64_t before = backend().usage().trio_lists;
    const auto dynamics = backend().make_dynamics(no_peers());
    dynamics->transfer().load(atoms, 0);
    dynamics->integrator().wrap(c.box, {});
    dynamics->forces().set_specials(atoms, specials, rules);
    dynamics->forces().rebuild(c.box, rules);
    EXPECT_EQ(backend().usage().trio_lists, before + 1);
    expect_lists(dynamics->forces(), c, rules, specials, 1);
  }
}

// The droplets lie a multiple of the fixed-point range apart, where they would seem to overlap.
TEST(Lists, DistantDropletsTakeMemoryByAtomsAndStayApart) {
  Random random(1);
  Cluster c;
  for (const double offset : {0.0, 128.0, 1048576.0, -4294967296.0}) {
    for (int k = 0; k < 200; ++k)
      c.add(random.vector(0, 6) + Vec3d{offset, offset, offset}, random);
  }
  const ListRules rules = c.rules(2.5);
  const std::size_t before = backend().usage().device_bytes;
  const auto engine = engine_for(c);
  engine->build_list(c.atoms(), {}, c.box, rules, {});
  expect_lists(*engine, c, rules);
  EXPECT_LT(backend().usage().device_bytes - before, 2000U * c.size());
}

// Two sheets of `side` squared atoms, one above the other. Between an atom's neighbors in one and
// in the other lie all the sites of a sheet.
std::size_t bytes_for_sheets(int side) {
  Random random(4);
  Cluster c;
  for (int k = 0; k < 2 * side * side; ++k) {
    c.add(Vec3<int>{k % side, k / side % side, k / side / side}.as<double>(), random);
  }
  const auto engine = engine_for(c);
  const ListRules rules = c.rules(1.005);
  engine->build_list(c.atoms(), {}, c.box, rules, {});
  const auto lists = engine->list();
  for (int i = 0; i < c.size(); ++i) {
    std::vector<int> found;
    for (const ListEntry &entry : lists[i])
      found.push_back(entry.special_level == 0 ? entry.atom : -1);
    std::sort(found.begin(), found.end());
    std::vector<int> expected;
    for (const int step : {-side * side, -side, -1, 1, side, side * side}) {
      const int j = i + step;
      if (j >= 0 && j < c.size() && dot(c.x[i] - c.x[j], c.x[i] - c.x[j]) == 1)
        expected.push_back(j);
    }
    if (found == expected) continue;
    ADD_FAILURE() << "atom " << i << " in sheets of " << side;
    break;
  }
  return backend().usage().device_bytes / c.size();
}

// The first three have gaps on both sides of the longest step, and the fourth of twice that.
TEST(Lists, StayNarrowAcrossWideGaps) {
  const std::size_t wide = bytes_for_sheets(900);  // it would take too many hops
  for (const int side : {255, 256, 257}) EXPECT_GT(wide, bytes_for_sheets(side) + 8) << side;
  EXPECT_GE(wide, bytes_for_sheets(363) + 6);  // its two hops take one more chunk
}

TEST(Lists, GrowWhenTheAtomsCrowd) {
  Random random(2);
  Cluster c;
  c.fill(8, 3, random);
  const ListRules rules = c.rules(2.5);
  const auto engine = engine_for(c);
  for (int squeeze = 0; squeeze < 6; ++squeeze) {
    engine->build_list(c.atoms(), {}, c.box, rules, {});
    expect_lists(*engine, c, rules);
    for (Vec3d &x : c.x) x = x * 0.6;
  }
}

TEST(Lists, RefuseMoreNeighborsThanTheLimit) {
  Random random(3);
  Cluster c;
  c.fill(65, 0.5, random);
  std::swap(c.x.front(), c.x[c.size() / 2]);
  c.ghosts = c.size() - 1;
  const auto engine = engine_for(c);
  ASSERT_GT(c.ghosts, max_neighbors);
  try {
    engine->build_list(c.atoms(), {}, c.box, c.rules(30), {});
    FAIL() << "no refusal";
  } catch (const std::runtime_error &refusal) {
    EXPECT_NE(std::string(refusal.what()).find("and the limit is 262144"), std::string::npos);
  }
}

}  // namespace
}  // namespace gale::test
