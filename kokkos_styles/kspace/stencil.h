// The points of a mesh that a charge touches, and their weights.
#pragma once

#include "kspace/solver.h"

namespace gale {

// The cardinal B-spline along one axis, by the recursion in Essmann et al., J. Chem. Phys. 103,
// 8577 (1995). Every loop has the length of the highest order, so that the arrays stay in
// registers.
template <class Real>
struct Spline {
  static constexpr int most = MeshSpec::max_order;

  Real weight[most] = {1};
  Real slope[most] = {};  // of each weight, as the charge moves by one spacing

  GALE_INLINE Spline(Real t, int order) {
    GALE_UNROLL
    for (int degree = 1; degree < most; ++degree) {
      if (degree >= order) break;
      GALE_UNROLL
      for (int k = degree; k >= 0; --k) {
        const Real below = k > 0 ? weight[k > 0 ? k - 1 : 0] : 0;
        slope[k] = below - weight[k];
        weight[k] = mad(t + Real(degree - k), below, (Real(k + 1) - t) * weight[k]) *
                    (Real(1) / Real(degree));
      }
    }
  }

  static GALE_INLINE Real pick(const Real (&values)[most], int which) {
    Real picked = 0;
    GALE_UNROLL
    for (int k = 0; k < most; ++k) picked = k == which ? values[k] : picked;
    return picked;
  }
};

// Calls `body(order)`, with a constant for LAMMPS's default, so that its loops need no tests.
template <class Body>
GALE_INLINE void with_order(int order, const Body &body) {
  constexpr int usual = 5;
  order == usual ? body(usual) : body(order);
}

GALE_INLINE int wrap_point(int point, int count) {
  point += point < 0 ? count : point >= count ? -count : 0;
  if (point >= 0 && point < count) return point;
  return (point % count + count) % count;
}

GALE_INLINE Vec3<int> wrap_point(const Vec3<int> &at, const Vec3<int> &n) {
  return {wrap_point(at.x, n.x), wrap_point(at.y, n.y), wrap_point(at.z, n.z)};
}

// Where a charge stands on the mesh. To find it takes double, so the spreading leaves it for the
// interpolation.
template <class Real>
struct alignas(16) Foothold {
  Vec3<int> corner;   // the stencil's lowest point
  Vec3<Real> within;  // its spacing, from 0 to 1
  Real quanta;        // of charge

  // `corners` are as Transforms::prepare() gives them.
  static GALE_INLINE Foothold of(const Charges &charges, int i, const MeshSpec &mesh,
                                 double per_charge, Span<const char> corners) {
    const Vec3d at = componentwise(charges.cell.fraction(charges.x[i]), mesh.points.as<double>());
    const auto shift = [&](double x) { return clamp(x + (1 - 0.5 * mesh.order), -1e9, 1e9); };
    const Vec3d shifted{shift(at.x), shift(at.y), shift(at.z)};
    const Vec3d whole{std::floor(shifted.x), std::floor(shifted.y), std::floor(shifted.z)};
    const Vec3<int> below = whole.as<int>() - mesh.lowest;
    const Vec3<int> above = mesh.highest - whole.as<int>();
    const Vec3<int> n = mesh.points;
    const Vec3<int> corner = wrap_point(whole.as<int>(), n);
    const bool off_brick = corners && (corners[corner.x] & corners[n.x + corner.y] &
                                       corners[n.x + n.y + corner.z]) == 0;
    if (off_brick || smaller(below.x, smaller(below.y, below.z)) < 0 ||
        smaller(above.x, smaller(above.y, above.z)) < mesh.order - 1)
      raise_flag(charges.out_of_range[0]);
    return {corner, (shifted - whole).as<Real>(), static_cast<Real>(charges.q[i] * per_charge)};
  }
};

// A stencil is worked by one thread for each of its points along x, where memory is contiguous.
template <class Real>
struct Stencil {
  Vec3<int> n;  // the mesh's points
  int order;
  Vec3<int> corner;
  Spline<Real> x, y, z;

  GALE_INLINE Stencil(const Vec3<int> &points, int order, const Foothold<Real> &at)
      : n(points),
        order(order),
        corner(at.corner),
        x(at.within.x, order),
        y(at.within.y, order),
        z(at.within.z, order) {}

  // Calls `visit(point, j, k)` for the points in one column along x.
  template <class Visit>
  GALE_INLINE void for_each_point(int column, const Visit &visit) const {
    const int along_x = wrap_point(corner.x + column, n.x);
    int rows[Spline<Real>::most];
    int along_y = corner.y;
    GALE_UNROLL
    for (int &row : rows) {
      row = along_y * n.x + along_x;
      along_y = along_y + 1 < n.y ? along_y + 1 : 0;
    }
    int along_z = corner.z;
    GALE_UNROLL
    for (int k = 0; k < Spline<Real>::most; ++k) {
      if (k >= order) break;
      const int plane = along_z * n.y * n.x;
      along_z = along_z + 1 < n.z ? along_z + 1 : 0;
      GALE_UNROLL
      for (int j = 0; j < Spline<Real>::most; ++j) {
        if (j < order) visit(plane + rows[j], j, k);
      }
    }
  }
};

}  // namespace gale
