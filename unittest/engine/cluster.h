// Atoms for the engine alone, with no LAMMPS.
#pragma once

#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "interface/dynamics.h"
#include "support/backend.h"

namespace gale::test {

class Random {
 public:
  explicit Random(unsigned seed) : bits_(seed) {}
  double real(double lo, double hi) {
    return lo + (hi - lo) * static_cast<double>(bits_()) / 0x1p32;
  }
  int integer(int lo, int hi) { return lo + static_cast<int>(bits_() % (hi - lo + 1)); }
  Vec3d vector(double lo, double hi) { return {real(lo, hi), real(lo, hi), real(lo, hi)}; }

 private:
  std::mt19937 bits_;
};

struct Cluster {
  int types = 1, ghosts = 0;
  std::vector<Vec3d> x;
  std::vector<int> type, tag, mask, molecule;
  std::vector<double> charge;
  std::vector<Quaternion> orientation;
  Box box{{}, {1, 1, 1}, {1, 1, 1, 0, 0, 0}, {}, {}, {}, false, false};

  void add(const Vec3d &at, Random &random) {
    x.push_back(at);
    type.push_back(random.integer(1, types));
    tag.push_back(static_cast<int>(x.size()));
    mask.push_back(1 | random.integer(0, 3) << 1);
    molecule.push_back(random.integer(1, 4));
    charge.push_back(random.real(-1, 1));
    const Vec3d v = random.vector(-1, 1);
    const double norm = std::sqrt(1 + dot(v, v));
    orientation.push_back({1 / norm, v.x / norm, v.y / norm, v.z / norm});
  }

  // A cube of `side` cubed atoms, each off its site by up to a fifth of the spacing.
  void fill(int side, double spacing, Random &random) {
    for (int k = 0; k < side * side * side; ++k) {
      const Vec3d site = Vec3<int>{k % side, k / side % side, k / side / side}.as<double>();
      add((site + random.vector(0.3, 0.7)) * spacing, random);
    }
  }

  int size() const { return static_cast<int>(x.size()); }
  Atoms atoms() {
    Atoms all;
    all.owned = size() - ghosts;
    all.total = size();
    all.x = x.data();
    all.type = type.data();
    all.tag = tag.data();
    all.mask = mask.data();
    all.molecule = molecule.data();
    all.charge = charge.data();
    all.orientation = orientation.data();
    return all;
  }

  ListRules rules(double cutoff) const {
    ListRules rules;
    rules.types = types;
    rules.cutoff.assign(table_size(types), cutoff);
    rules.has_type.assign(types + 1, 1);
    return rules;
  }
};

inline CentralSpec plain_lennard_jones(int types, double cutoff) {
  CentralSpec spec;
  spec.lennard_jones.assign(table_size(types), {cutoff * cutoff, 4, 4, 0});
  return spec;
}

}  // namespace gale::test
