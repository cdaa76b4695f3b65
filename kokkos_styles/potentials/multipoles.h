// Sums over directions, as symmetric tensors of the second and the third rank.
#pragma once

#include "core/sums.h"
#include "interface/math.h"

namespace gale {

// In the order of Symmetric.
template <class Real>
struct SecondMoment : Sums<Real, 6> {
  GALE_INLINE void add_direction(Real weight, const Vec3<Real> &u) {
    const Vec3<Real> w = u * weight;
    const Vec3<Real> off = this->vector(3);
    this->set(0, this->vector(0) + componentwise(w, u));
    this->set(3, {mad(w.x, u.y, off.x), mad(w.x, u.z, off.y), mad(w.y, u.z, off.z)});
  }
  GALE_INLINE void remove_trace() {
    const Real third = (this->value[0] + this->value[1] + this->value[2]) * Real(1. / 3);
    this->set(0, this->vector(0) - Vec3<Real>{third, third, third});
  }
  GALE_INLINE Real norm_sq() const {
    return dot(this->vector(0), this->vector(0)) + 2 * dot(this->vector(3), this->vector(3));
  }
  GALE_INLINE Vec3<Real> times(const Vec3<Real> &u) const {
    const Real *m = this->value;
    return Symmetric<Real>{m[0], m[1], m[2], m[3], m[4], m[5]} * u;
  }
};

// xxx, yyy, zzz; xyy, yzz, zxx; xzz, yxx, zyy; xyz
template <class Real>
struct ThirdMoment : Sums<Real, 10> {
  GALE_INLINE void add_direction(Real weight, const Vec3<Real> &u) {
    const Vec3<Real> w = u * weight;
    const Vec3<Real> sq = componentwise(u, u);
    this->set(0, this->vector(0) + componentwise(w, sq));
    this->set(3, this->vector(3) + componentwise(w, next(sq)));
    this->set(6, this->vector(6) + componentwise(w, next(next(sq))));
    this->value[9] += w.x * u.y * u.z;
  }
  GALE_INLINE void remove_trace() {
    const Vec3<Real> fifth = (this->vector(0) + this->vector(3) + this->vector(6)) * Real(0.2);
    this->set(0, this->vector(0) - fifth * 3);
    this->set(3, this->vector(3) - fifth);
    this->set(6, this->vector(6) - fifth);
  }
  GALE_INLINE Real norm_sq() const {
    const auto square = [&](int k) { return dot(this->vector(k), this->vector(k)); };
    return square(0) + 3 * (square(3) + square(6)) + 6 * this->value[9] * this->value[9];
  }
  // With two of its indices contracted.
  GALE_INLINE Vec3<Real> times(const Vec3<Real> &u) const {
    const Vec3<Real> sq = componentwise(u, u);
    const Vec3<Real> squares = componentwise(this->vector(0), sq) +
                               componentwise(this->vector(3), next(sq)) +
                               componentwise(this->vector(6), next(next(sq)));
    const Vec3<Real> with_own = componentwise(next(this->vector(6)), next(u)) +
                                componentwise(next(next(this->vector(3))), next(next(u)));
    const Vec3<Real> products =
        mad(componentwise(next(u), next(next(u))), this->value[9], componentwise(u, with_own));
    return mad(products, Real(2), squares);
  }

 private:
  static GALE_INLINE Vec3<Real> next(const Vec3<Real> &v) { return {v.y, v.z, v.x}; }
};

}  // namespace gale
