// A way to sum over the waves of a periodic cell. Self and slab terms are not its job.
#pragma once

#include <memory>

#include "interface/kspace.h"
#include "potentials/potential.h"

namespace gale {

// The wave with `n` periods along each edge of a cell.
template <class Real>
struct WaveBasis {
  Real xx, yy, zz, yz, xz, xy;

  GALE_INLINE explicit WaveBasis(const Triangular &m)
      : xx(m.xx), yy(m.yy), zz(m.zz), yz(m.yz), xz(m.xz), xy(m.xy) {}
  GALE_INLINE Vec3<Real> operator()(const Vec3<int> &n) const {
    const Vec3<Real> a = n.as<Real>() * Real(2 * M_PI);
    return {xx * a.x, mad(xy, a.x, yy * a.y), mad(xz, a.x, mad(yz, a.y, zz * a.z))};
  }
};

// The periodic cell: the box, with the gap above a slab.
struct Cell {
  Vec3d lo;
  Triangular to_fraction;
  double volume, stretch;

  Cell(const Box &box, double stretch) : lo(box.lo), stretch(stretch) {
    Triangular edges = box.edges;
    edges.zz *= stretch;
    to_fraction = edges.inverse();
    volume = edges.xx * edges.yy * edges.zz;
  }

  GALE_INLINE Vec3d fraction(const Vec3d &x) const { return to_fraction * (x - lo); }
  GALE_INLINE Vec3d wave(const Vec3<int> &n) const { return WaveBasis<double>(to_fraction)(n); }
};

// A wave's virial for each unit of its energy. `width_sq` is 1 / (2 g_ewald)^2.
template <class Real>
GALE_INLINE Sums<Real, 6> virial_per_energy(const Vec3<Real> &k, Real width_sq) {
  const Vec3<Real> t = k * (-2 * (1 / dot(k, k) + width_sq));
  return {{mad(t.x, k.x, Real(1)), mad(t.y, k.y, Real(1)), mad(t.z, k.z, Real(1)), t.x * k.y,
           t.x * k.z, t.y * k.z}};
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
  Link *peers;  // which have the other charges
  const Territory *territory;
  bool marked;                  // whether the positions were final at the last runtime::mark()
  bool polar = false;           // whether the dipoles take the charges' place
  bool tallies_wanted = false;  // also on an engine that has no atoms
  Span<const Dipole> dipoles{};
  Span<Vec3d> torque{};  // added to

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
  virtual void prepare(const KSpaceSpec & /*spec*/, Link & /*peers*/) {}
  // Whether the sums are only this engine's share.
  virtual bool shares_modes() const { return false; }
  // `sums` is null on a step without tallies.
  virtual void solve(const KSpaceSpec &spec, const Charges &charges, KSpaceSums *sums) = 0;
};

std::unique_ptr<Solver> make_solver(const MeshSpec &, Precision precision);
std::unique_ptr<Solver> make_solver(const WaveSpec &, Precision precision);

}  // namespace gale
