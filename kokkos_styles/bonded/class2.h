// The class 2 force fields, whose terms couple lengths, angles and torsions: Sun, J. Phys. Chem. B
// 102, 7338 (1998). Each finds its slope by every coordinate, and those give the forces.
#pragma once

#include "bonded/forms.h"
#include "formulas/torsion.h"

namespace gale::class2 {

using bonded::Bend;
using bonded::cubic;
using bonded::Evaluated;
using bonded::Form;
using bonded::Value;

// Where stock has no bound, this keeps a straight angle's force finite.
constexpr double tiny = 1e-7;

// k2 x^2 + k3 x^3 + k4 x^4, and its slope by x.
template <class Real>
GALE_INLINE Value<Real> anharmonic(const Form<Real> &form, Real x) {
  return {x * cubic(x, Real(0), form.b, form.c, form.d),
          cubic(x, Real(0), 2 * form.b, 3 * form.c, 4 * form.d)};
}

// Adds the forces on the ends of the arms, for a slope by the angle that is divided by its sine.
template <class Real>
GALE_INLINE void pull(const Bend<Real> &bend, Real slope_over_sine, Vec3<Real> &f1,
                      Vec3<Real> &f2) {
  f1 = mad(bend.opening1(), -slope_over_sine * bend.inverse1, f1);
  f2 = mad(bend.opening2(), -slope_over_sine * bend.inverse2, f2);
}

template <class Real>
GALE_INLINE Real sine_of(const Bend<Real> &bend) {
  return larger(bend.sine(), Real(tiny));
}

template <class Real>
GALE_INLINE Value<Real> bond(const Form<Real> &form, Real rsq) {
  const Real r = std::sqrt(rsq);
  const Value<Real> value = anharmonic(form, r - form.a);
  return {value.energy, r > 0 ? value.slope / (2 * r) : 0};
}

template <class Real>
GALE_INLINE void angle(const Form<Real> *rows, const Bend<Real> &bend, Evaluated<Real> &e) {
  const Real first = dot(e.r1, bend.u1);
  const Real second = dot(e.r3, bend.u2);
  const Real gap = bend.theta() - rows->a;
  const Value<Real> own = anharmonic(*rows, gap);
  const Form<Real> &bb = rows[bond_bond];
  const Form<Real> &ba = rows[bond_angle];
  const Real stretches = ba.a * (first - ba.c) + ba.b * (second - ba.d);

  e.energy = own.energy + bb.a * (first - bb.b) * (second - bb.c) + stretches * gap;
  e.f1 = bend.u1 * -(bb.a * (second - bb.c) + ba.a * gap);
  e.f3 = bend.u2 * -(bb.a * (first - bb.b) + ba.b * gap);
  pull(bend, (own.slope + stretches) / bend.bounded_sine(), e.f1, e.f3);
}

template <class Real>
GALE_INLINE void dihedral(const Form<Real> *rows, const Torsion<Real> &phi, Evaluated<Real> &e) {
  const Real c = phi.cosine();
  const Real s = phi.sine();
  const Vec3<Real> cos_n{c, c * c - s * s, c * (c * c - 3 * s * s)};
  const Vec3<Real> sin_n{s, 2 * s * c, s * (3 * c * c - s * s)};
  const auto factors = [&](int row) { return Vec3<Real>{rows[row].a, rows[row].b, rows[row].c}; };

  // The couplings add to the factors of the cosines. Each gives the slope by its coordinate.
  Vec3<Real> of_cosines = factors(cosines);
  const auto couple = [&](int row, Real coordinate) {
    of_cosines = mad(factors(row), coordinate - rows[row].d, of_cosines);
    return dot(factors(row), cos_n);
  };
  const Vec3<Real> last_arm = e.r4 - e.r3;
  const Bend<Real> near(e.r1, e.r3);
  const Bend<Real> far(-e.r3, last_arm);
  const Real first = dot(e.r1, near.u1);
  const Real last = dot(last_arm, far.u2);
  const Real near_theta = near.theta();
  const Real far_theta = far.theta();
  const Form<Real> &ends = rows[end_bonds];
  const Real by_first = couple(first_bond, first) + ends.a * (last - ends.c);
  const Real by_middle = couple(middle_bond, dot(e.r3, near.u2));
  const Real by_last = couple(last_bond, last) + ends.a * (first - ends.b);
  const Real by_near = couple(first_angle, near_theta) + rows->a * (far_theta - rows->c) * c;
  const Real by_far = couple(last_angle, far_theta) + rows->a * (near_theta - rows->b) * c;
  of_cosines.x += rows->a * (near_theta - rows->b) * (far_theta - rows->c);

  e.energy = rows[cosines].d + dot(of_cosines, cos_n) + dot(factors(sines), sin_n) +
             ends.a * (first - ends.b) * (last - ends.c);
  const Vec3<Real> by_multiple =
      componentwise(factors(sines), cos_n) - componentwise(of_cosines, sin_n);
  const auto twist = phi.forces(dot(by_multiple, Vec3<Real>{1, 2, 3}));

  // The far arms start at the third atom, which balances the forces on their ends.
  Vec3<Real> on_second{};
  Vec3<Real> on_fourth = far.u2 * -by_last;
  pull(far, by_far / sine_of(far), on_second, on_fourth);
  e.f1 = mad(near.u1, -by_first, twist.f1);
  e.f3 = mad(near.u2, -by_middle, twist.f3 - on_second - on_fourth);
  e.f4 = twist.f4 + on_fourth;
  pull(near, by_near / sine_of(near), e.f1, e.f3);
}

// Wilson's angle between a bond and the plane of the other two, as the mean of all three, and the
// products of the angles between the bonds. Atoms A, C and D are bonded to B.
template <class Real>
GALE_INLINE void improper(const Form<Real> *rows, Evaluated<Real> &e) {
  const Bend<Real> ac(e.r1, e.r3);
  const Bend<Real> ad(e.r1, e.r4);
  const Bend<Real> cd(e.r3, e.r4);
  const Vec3<Real> sines{sine_of(ac), sine_of(ad), sine_of(cd)};
  const Form<Real> &m = rows[angle_pairs];
  const Form<Real> &rest = rows[angles_at_rest];
  const Vec3<Real> gaps{ac.theta() - rest.a, ad.theta() - rest.b, cd.theta() - rest.c};
  Vec3<Real> by_angles{m.a * gaps.z + m.b * gaps.y, m.b * gaps.x + m.c * gaps.z,
                       m.a * gaps.x + m.c * gaps.y};
  e.energy = dot(by_angles, gaps) / 2;

  if (rows->a != 0) {
    const Vec3<Real> a = ac.u1;
    const Vec3<Real> c = ac.u2;
    const Vec3<Real> d = ad.u2;
    const Vec3<Real> normal_a = cross(c, d);
    const Vec3<Real> normal_c = cross(d, a);
    const Vec3<Real> normal_d = cross(a, c);
    // The volume is sin chi, and these are cos chi, times the sine of the plane's angle.
    const Real volume = dot(a, normal_a);
    const auto in_plane = [](const Vec3<Real> &bond, const Vec3<Real> &normal) {
      const Vec3<Real> side = cross(bond, normal);
      return larger(std::sqrt(dot(side, side)), Real(tiny));
    };
    const Vec3<Real> flat{in_plane(d, normal_d), in_plane(c, normal_c), in_plane(a, normal_a)};
    const Real gap =
        (std::atan2(volume, flat.x) + std::atan2(volume, flat.y) + std::atan2(volume, flat.z)) / 3 -
        rows->b;
    e.energy += rows->a * gap * gap;

    const Vec3<Real> shares =
        Vec3<Real>{1 / flat.x, 1 / flat.y, 1 / flat.z} * (2 * rows->a * gap / 3);
    const Vec3<Real> cotangents{ac.cosine / sines.x, ad.cosine / sines.y, cd.cosine / sines.z};
    by_angles = mad(componentwise(shares, cotangents), -volume, by_angles);
    const Real by_volume = shares.x + shares.y + shares.z;
    e.f1 = mad(a, volume, -normal_a) * (by_volume * ac.inverse1);
    e.f3 = mad(c, volume, -normal_c) * (by_volume * ac.inverse2);
    e.f4 = mad(d, volume, -normal_d) * (by_volume * ad.inverse2);
  }
  pull(ac, by_angles.x / sines.x, e.f1, e.f3);
  pull(ad, by_angles.y / sines.y, e.f1, e.f4);
  pull(cd, by_angles.z / sines.z, e.f3, e.f4);
}

}  // namespace gale::class2
