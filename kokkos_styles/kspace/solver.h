// A way to sum over the waves of a periodic cell. Self and slab terms are not its job.
#pragma once

#include <memory>

#include "interface/kspace.h"
#include "potentials/potential.h"

namespace gale {

// The periodic cell: the box, with the gap above a slab.
struct Cell {
  Vec3d lo;
  Triangular to_fraction;
  double volume;

  Cell(const Box &box, double stretch) : lo(box.lo) {
    Triangular edges = box.edges;
    edges.zz *= stretch;
    to_fraction = edges.inverse();
    volume = edges.xx * edges.yy * edges.zz;
  }

  GALE_INLINE Vec3d fraction(const Vec3d &x) const { return to_fraction * (x - lo); }

  // The wave with `n` periods along each edge.
  GALE_INLINE Vec3d wave(const Vec3<int> &n) const {
    const Triangular &m = to_fraction;
    const Vec3d a = n.as<double>() * (2 * M_PI);
    return {m.xx * a.x, mad(m.xy, a.x, m.yy * a.y), mad(m.xz, a.x, mad(m.yz, a.y, m.zz * a.z))};
  }
};

// A wave's virial for each unit of its energy. `width_sq` is 1 / (2 g_ewald)^2.
GALE_INLINE Tensor6 virial_per_energy(const Vec3d &k, double width_sq) {
  const Vec3d t = k * (-2 * (1 / dot(k, k) + width_sq));
  return {{mad(t.x, k.x, 1.0), mad(t.y, k.y, 1.0), mad(t.z, k.z, 1.0), t.x * k.y, t.x * k.z,
           t.y * k.z}};
}

// The charges of one evaluation, and where their results go.
struct Charges {
  int count;
  Span<const Vec3d> x;
  Span<const double> q;
  Cell cell;
  double width_sq, prefactor;
  bool z_force;
  Span<Vec3d> force;          // added to
  Span<BondedTally> tallies;  // set, if they are wanted
  Span<int> out_of_range;
  Peers *peers;  // which have the other charges; each engine finds the whole field
  bool marked;   // whether the positions were final at the last runtime::mark()

  GALE_INLINE void add_force(int i, const Vec3d &f) const {
    force[i] += Vec3d{f.x, f.y, z_force ? f.z : 0};
  }
};

// In the order of a BondedTally.
constexpr int energy_slot = 6;
using KSpaceSums = Reduction<energy_slot + 1>;

class Solver {
 public:
  virtual ~Solver() = default;
  // For each new spec, ahead of solve(). Planning a transform takes as long as many steps.
  virtual void prepare(const KSpaceSpec & /*spec*/) {}
  // `sums` is null on a step without tallies.
  virtual void solve(const KSpaceSpec &spec, const Charges &charges, KSpaceSums *sums) = 0;
};

std::unique_ptr<Solver> make_solver(const MeshSpec &, Precision precision);
std::unique_ptr<Solver> make_solver(const WaveSpec &, Precision precision);

}  // namespace gale
