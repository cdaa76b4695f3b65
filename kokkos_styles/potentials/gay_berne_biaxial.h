// Gay-Berne for any ellipsoids. docs/pair_gayberne.md has the formulas and their symbols.
#pragma once

#include "potentials/pass.h"
#include "potentials/van_der_waals.h"

namespace gale {

// A particle's axes but for its shortest, so that they only add to its shape.
template <class Real>
struct alignas(16) TwoLongAxes {
  Vec3<Real> a;
  Real unused;
  Vec3<Real> b;
};

inline int shortest_axis(const GayBerneSpec::Shape &shape) {
  const Vec3d &s = shape.axes_sq;
  return s.x <= s.y && s.x <= s.z ? 0 : s.y <= s.z ? 1 : 2;
}

template <class Real>
struct FindLongAxes {
  Span<const SiteSource> images;
  Span<const int> type;
  Span<const Quaternion> orientation;
  Span<const int> shortest_of_type;  // negative for a sphere
  Span<TwoLongAxes<Real>> axes;

  GALE_INLINE void operator()(int site) const {
    const int atom = images[site].atom;
    const int shortest = shortest_of_type[type[atom]];
    const Rotation body(shortest < 0 ? Quaternion{0, 0, 0, 0} : orientation[atom]);
    axes[site] = {body.axis((shortest + 1) % 3).as<Real>(), 0,
                  body.axis((shortest + 2) % 3).as<Real>()};
  }
};

// The sum of two particles' tensors is base + own_a a a^T + own_b b b^T, and so on for the other.
template <class Real>
struct TensorWeights {
  Real base, own_a, own_b, other_a, other_b;

  static TensorWeights of(const Vec3d &own, int own_shortest, const Vec3d &other,
                          int other_shortest) {
    const auto excess = [](const Vec3d &v, int shortest, int k) {
      return Real(v[(shortest + k) % 3] - v[shortest]);
    };
    return {Real(own[own_shortest] + other[other_shortest]), excess(own, own_shortest, 1),
            excess(own, own_shortest, 2), excess(other, other_shortest, 1),
            excess(other, other_shortest, 2)};
  }

  GALE_INLINE Symmetric<Real> tensor(const TwoLongAxes<Real> &own,
                                     const TwoLongAxes<Real> &other) const {
    const Symmetric<Real> plain{base, base, base, 0, 0, 0};
    return plain.plus_dyad(own_a, own.a)
        .plus_dyad(own_b, own.b)
        .plus_dyad(other_a, other.a)
        .plus_dyad(other_b, other.b);
  }
};

template <class Real>
struct alignas(16) BiaxialPair {
  Real cutoff_sq, sigma, four_epsilon;
  Real measures;  // 2 s_i s_j; 0 for two spheres, which are a Lennard-Jones pair
  TensorWeights<Real> shape, well;

  static BiaxialPair of(const GayBerneSpec::Shape &a, const GayBerneSpec::Shape &b,
                        const GayBerneSpec::Pair &pair) {
    return {Real(pair.spheres.cutoff_sq),
            Real(pair.sigma),
            Real(4 * pair.epsilon),
            Real(a.sphere && b.sphere ? 0 : 2 * a.measure * b.measure),
            TensorWeights<Real>::of(a.axes_sq, shortest_axis(a), b.axes_sq, shortest_axis(b)),
            TensorWeights<Real>::of(a.well, shortest_axis(a), b.well, shortest_axis(b))};
  }
};

// With `one_type`, which is no sphere, the coefficients are `only`.
template <class Real, bool one_type>
struct BiaxialPass : Pass<Real> {
  static constexpr bool reads_trios = false;
  static constexpr bool light = false;
  static constexpr int blocks_with_tally = std::is_same_v<Real, float> ? 5 : 0;
  // The torque's first two terms, then the sum of U / G.
  static constexpr int extras = 9;

  Span<const TwoLongAxes<Real>> axes;
  Span<const BiaxialPair<Real>> table;
  BiaxialPair<Real> only;
  Span<const typename LennardJones<Real>::Coefficients> spheres;
  Span<Vec3d> torque;
  SpecialFactors<Real> special;
  Real gamma, half_upsilon, mu;
  int types;

  struct Center {
    TwoLongAxes<Real> own;
    int row, type;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {axes[site], pair_index(types, type, 0), type};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const BiaxialPair<Real> c = one_type ? only : table[me.row + other.type];
    const Real factor = special[other.level];
    if (!(other.rsq < c.cutoff_sq) || factor == 0) return;
    if (!one_type && c.measures == 0)
      return add_lennard_jones(spheres[me.row + other.type], factor, other, sum);

    // k and m are kept without their scalar factors, so that the divisions and roots overlap.
    const TwoLongAxes<Real> theirs = axes[other.site];
    const Vec3<Real> &d = other.d;
    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real inverse_rsq = inverse_r * inverse_r;

    const Symmetric<Real> shape = c.shape.tensor(me.own, theirs);
    const Symmetric<Real> shape_adjugate = shape.adjugate();
    const Real inverse_det = 1 / dot(shape.column(0), shape_adjugate.column(0));
    const Vec3<Real> k = shape_adjugate * d;
    const Real per_k = 1 / dot(d, k);
    // The contact distance is stationary in k, and this form of it has no terms that cancel.
    const Real along_a = dot(me.own.a, k);
    const Real along_b = dot(me.own.b, k);
    const auto square = [](Real x) { return x * x; };
    const Real breadth =
        mad(c.shape.own_a, square(along_a),
            mad(c.shape.own_b, square(along_b),
                mad(c.shape.other_a, square(dot(theirs.a, k)),
                    mad(c.shape.other_b, square(dot(theirs.b, k)), c.shape.base * dot(k, k)))));
    const Real reach = std::sqrt(2 * breadth) * per_k;  // the contact distance over r
    const Real r = other.rsq * inverse_r;

    const Symmetric<Real> well = c.well.tensor(me.own, theirs);
    const Symmetric<Real> well_adjugate = well.adjugate();
    const Vec3<Real> m = well_adjugate * d;
    const Real along_m = dot(d, m);
    const Real inverse_well = 1 / dot(well.column(0), well_adjugate.column(0));
    const Real p = along_m * inverse_rsq * inverse_well;

    const Real inverse_gap = 1 / mad(r, 1 - reach, gamma * c.sigma);
    const Real rho = c.sigma * inverse_gap;
    const Real rho6 = (rho * rho * rho) * (rho * rho * rho);
    const Real weight =
        factor * c.four_epsilon * rho6 * powers(c.measures * inverse_det, half_upsilon, 2 * p, mu);
    const Real energy = weight * (rho6 - 1);
    const Real slope = weight * inverse_gap * mad(Real(-12), rho6, Real(6));
    const Real g = slope * (r * reach);
    const Real h = 2 * mu * energy;

    const Vec3<Real> gk = k * (g * per_k);
    const Vec3<Real> hm = m * (h * (1 / along_m));
    sum.add_force(mad(d, mad(g + h, inverse_rsq, -slope * inverse_r), -(gk + hm)), d);
    sum.add_pair_energy(van_der_waals, energy);

    const Vec3<Real> own_k =
        mad(me.own.a, c.shape.own_a * along_a, me.own.b * (c.shape.own_b * along_b));
    const Vec3<Real> own_m = mad(me.own.a, c.well.own_a * dot(me.own.a, m),
                                 me.own.b * (c.well.own_b * dot(me.own.b, m)));
    sum.extra.set(0, mad(cross(own_k, gk), inverse_det,
                         mad(cross(own_m, hm), inverse_well, sum.extra.vector(0))));
    const Real scale = energy * inverse_det;
    const Symmetric<Real> &a = shape_adjugate;
    sum.extra.set(3, mad(Vec3<Real>{a.xx, a.yy, a.zz}, scale, sum.extra.vector(3)));
    sum.extra.set(6, mad(Vec3<Real>{a.xy, a.xz, a.yz}, scale, sum.extra.vector(6)));
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    const auto &e = sum.extra;
    const Symmetric<Real> weighted{e[3], e[4], e[5], e[6], e[7], e[8]};
    const TensorWeights<Real> c = one_type ? only.shape : table[me.row + me.type].shape;
    const Vec3<Real> turning = mad(cross(me.own.a, weighted * me.own.a), c.own_a,
                                   cross(me.own.b, weighted * me.own.b) * c.own_b);
    torque[atom] = mad(turning, 2 * half_upsilon, e.vector(0)).template as<double>();
  }

  GALE_INLINE void skip(int /*site*/, int atom) const { torque[atom] = {}; }
};

}  // namespace gale
