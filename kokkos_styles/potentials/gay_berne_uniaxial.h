// Gay-Berne where every particle has an axis of symmetry. A site then needs one vector and not two
// tensors, and a pair half the arithmetic. docs/pair_gayberne.md has the
// formulas.
#pragma once

#include <algorithm>
#include <optional>

#include "potentials/pass.h"
#include "potentials/van_der_waals.h"

namespace gale {

// Both a type's shape and its wells have to be symmetric about the axis. The forces cancel as the
// square of a tensor's anisotropy, which the general kernel bears better.
inline bool suits_uniaxial_kernel(const GayBerneSpec::Shape &shape, int axis) {
  const auto suits = [&](const Vec3d &v) {
    return v[(axis + 1) % 3] == v[(axis + 2) % 3] &&
           std::max({v.x, v.y, v.z}) <= 50 * std::min({v.x, v.y, v.z});
  };
  return suits(shape.axes_sq) && suits(shape.well);
}

template <class Real>
struct alignas(16) Director {
  Vec3<Real> u;
  Real unused;
};

template <class Real>
struct Direct {
  Span<const SiteSource> images;
  Span<const int> type;
  Span<const Quaternion> orientation;
  Span<const int> axis_of_type;  // negative for a sphere
  Span<Director<Real>> directors;

  GALE_INLINE void operator()(int site) const {
    const int atom = images[site].atom;
    const int axis = axis_of_type[type[atom]];
    const Rotation body(axis < 0 ? Quaternion{0, 0, 0, 0} : orientation[atom]);
    directors[site] = {body.axis(axis).as<Real>(), 0};
  }
};

// How two axes u and v lie to each other and to d. The first four decide the rest, but for long
// rods not well enough in float.
template <class Real>
struct Pose {
  Real rsq, du, dv, uv;
  Real off_u_sq, off_v_sq;  // of d's parts across the axes
  Real sine_sq, triple;

  static GALE_INLINE Pose of(const Vec3<Real> &d, Real rsq, const Vec3<Real> &u,
                             const Vec3<Real> &v) {
    const Real du = dot(d, u);
    const Real dv = dot(d, v);
    const Vec3<Real> off_u = mad(u, -du, d);
    const Vec3<Real> off_v = mad(v, -dv, d);
    const Vec3<Real> normal = cross(u, v);
    return {
        rsq,           du, dv, dot(u, v), dot(off_u, off_u), dot(off_v, off_v), dot(normal, normal),
        dot(d, normal)};
  }
};

// The matrix M = 1 + alpha u u^T + beta v v^T.
template <class Real>
struct alignas(16) TwoAxes {
  Real alpha, beta, both, aligned;  // alpha beta, and det M where u = v

  // The sum of two particles' tensors, over `across`, its value across both axes.
  static TwoAxes of(const Vec3d &i, int axis_i, const Vec3d &j, int axis_j, double &across) {
    const double across_i = i[(axis_i + 1) % 3];
    const double across_j = j[(axis_j + 1) % 3];
    across = across_i + across_j;
    const double alpha = (i[axis_i] - across_i) / across;
    const double beta = (j[axis_j] - across_j) / across;
    return {Real(alpha), Real(beta), Real(alpha * beta), Real(1 + alpha + beta)};
  }

  // M^-1 d = d - x u - y v
  struct Solution {
    Real inverse_det, x, y;
  };
  GALE_INLINE Solution solve(const Pose<Real> &p) const {
    const Real inverse_det = 1 / mad(both, p.sine_sq, aligned);
    return {inverse_det, mad(alpha, p.du, both * mad(-p.uv, p.dv, p.du)) * inverse_det,
            mad(beta, p.dv, both * mad(-p.uv, p.du, p.dv)) * inverse_det};
  }

  // d . M^-1 d det M
  GALE_INLINE Real adjugate_form(const Pose<Real> &p) const {
    return mad(both * p.triple, p.triple, mad(alpha, p.off_u_sq, mad(beta, p.off_v_sq, p.rsq)));
  }
};

template <class Real>
struct alignas(16) UniaxialPair {
  TwoAxes<Real> shape, well;
  Real cutoff_sq, sigma, four_epsilon;
  Real measures;  // over the cube of the shape's `across`; 0 for two spheres
  Real per_width_sq, per_well;

  static UniaxialPair of(const GayBerneSpec::Shape &a, int axis_a, const GayBerneSpec::Shape &b,
                         int axis_b, const GayBerneSpec::Pair &pair) {
    double width = 0;
    double depth = 0;
    const auto shape = TwoAxes<Real>::of(a.axes_sq, axis_a, b.axes_sq, axis_b, width);
    const auto well = TwoAxes<Real>::of(a.well, axis_a, b.well, axis_b, depth);
    const double measures = 2 * a.measure * b.measure / (width * width * width);
    return {shape,
            well,
            Real(pair.spheres.cutoff_sq),
            Real(pair.sigma),
            Real(4 * pair.epsilon),
            Real(a.sphere && b.sphere ? 0 : measures),
            Real(0.5 / width),
            Real(2 / depth)};
  }
};

// With `one_type`, which is no sphere, the coefficients are `only` and there is no branch.
template <class Real, bool one_type>
struct UniaxialPass : Pass<Real> {
  static constexpr bool reads_trios = false;
  static constexpr bool light = one_type && std::is_same_v<Real, float>;
  static constexpr bool has_reach = true;
  static constexpr int extras = 3;  // minus the energy's gradient in the atom's axis

  Span<const Director<Real>> directors;
  Span<const UniaxialPair<Real>> table;
  UniaxialPair<Real> only;
  Span<const typename LennardJones<Real>::Coefficients> spheres;
  Span<Vec3d> torque;
  SpecialFactors<Real> special;
  Real gamma, half_upsilon, mu, reach_sq;
  int types;

  struct Center {
    Vec3<Real> u;
    int row;
  };

  GALE_INLINE Center center(int site, int type) const {
    return {directors[site].u, pair_index(types, type, 0)};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const UniaxialPair<Real> c = one_type ? only : table[me.row + other.type];
    const Real factor = special[other.level];
    const bool acts = other.rsq < c.cutoff_sq;
    if (factor == 0 || (!light && !acts)) return;
    if (!one_type && c.measures == 0) {
      return add_lennard_jones(spheres[me.row + other.type], factor, other, sum);
    }

    const Director<Real> theirs = directors[other.site];
    const Vec3<Real> &d = other.d;
    const Vec3<Real> &v = theirs.u;
    const auto pose = Pose<Real>::of(d, other.rsq, me.u, v);
    const auto k = c.shape.solve(pose);
    const auto m = c.well.solve(pose);
    // The contact distance needs the sum that cancels less.
    const Real k_form = c.shape.adjugate_form(pose) * k.inverse_det;
    const Real m_form = mad(-m.x, pose.du, mad(-m.y, pose.dv, other.rsq));

    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real inverse_rsq = inverse_r * inverse_r;
    const Real scale = c.per_width_sq * inverse_rsq;
    const Real contact = inverse_sqrt(k_form * scale);
    const Real gap = mad(other.rsq, inverse_r, mad(gamma, c.sigma, -contact));
    const Real inverse_gap = acts ? 1 / gap : 0;
    const Real rho = c.sigma * inverse_gap;
    const Real rho6 = (rho * rho * rho) * (rho * rho * rho);
    const Real weight =
        factor * c.four_epsilon * rho6 *
        powers(c.measures * k.inverse_det, half_upsilon, c.per_well * inverse_rsq * m_form, mu);
    const Real energy = mad(weight, rho6, -weight);
    const Real slope = weight * inverse_gap * mad(Real(-12), rho6, Real(6));
    const Real g = slope * contact;
    const Real h = 2 * mu * energy;
    const Real g_per_form = g * (contact * contact * scale);
    const Real h_per_form = h * (1 / m_form);

    const Real gx = g_per_form * k.x;
    const Real hx = h_per_form * m.x;
    const Real along_u = gx + hx;
    const Real along_v = mad(g_per_form, k.y, h_per_form * m.y);
    const Real along_d = mad(g + h, inverse_rsq, -mad(slope, inverse_r, g_per_form + h_per_form));
    sum.add_force(mad(d, along_d, mad(me.u, along_u, v * along_v)), d);
    sum.add_pair_energy(van_der_waals, energy);

    const Real turning = 2 * half_upsilon * c.shape.both * energy * (pose.uv * k.inverse_det);
    const Real twist = mad(gx, k.y, mad(hx, m.y, turning));
    sum.extra.set(0, mad(d, along_u, mad(v, -twist, sum.extra.vector(0))));
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    torque[atom] = cross(me.u, sum.extra.vector(0)).template as<double>();
  }

  GALE_INLINE void skip(int /*site*/, int atom) const { torque[atom] = {}; }
};

}  // namespace gale
