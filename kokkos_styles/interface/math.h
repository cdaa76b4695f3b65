// Elementary functions and small matrices for kernels, in float and double.
#pragma once

#include <cmath>
#include <cstring>
#include <type_traits>

#include "interface/vec3.h"

namespace gale {

template <class T>
GALE_INLINE T inverse_sqrt(T x) {
#ifdef __CUDA_ARCH__
  return rsqrt(x);
#else
  return 1 / std::sqrt(x);
#endif
}

template <class To, class From>
GALE_INLINE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to{};
  memcpy(&to, &from, sizeof to);
  return to;
}

GALE_INLINE int bits_in(unsigned word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}

// A NaN comes out as `lo`, so the result is always safe to use as an index.
template <class T>
GALE_INLINE T clamp(T x, T lo, T hi) {
  return x > lo ? (x < hi ? x : hi) : lo;
}

template <class T>
GALE_INLINE T larger(T a, T b) {
  return a > b ? a : b;
}

template <class T>
GALE_INLINE T smaller(T a, T b) {
  return a < b ? a : b;
}

// x^exponent for positive x, with short cuts for the exponents in common use.
template <class T>
GALE_INLINE T power(T x, T exponent) {
  if (exponent == 1) return x;
  if (exponent == 2) return x * x;
  if (exponent == T(0.5)) return std::sqrt(x);
  if (exponent == T(1.5)) return x * std::sqrt(x);
  return std::exp(exponent * std::log(x));
}

// x^a y^b. In float, a GPU takes less time for the logarithms than for the choice of a short cut.
template <class T>
GALE_INLINE T powers(T x, T a, T y, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) return exp2f(mad(a, log2f(x), b * log2f(y)));
#endif
  return power(x, a) * power(y, b);
}

// c0 + c1 x + c2 x^2 + ...
template <class T>
GALE_INLINE T polynomial(T /*x*/, double c0) {
  return static_cast<T>(c0);
}
template <class T, class... Higher>
GALE_INLINE T polynomial(T x, double c0, Higher... higher) {
  return mad(polynomial(x, higher...), x, static_cast<T>(c0));
}

// A function at some place, with its derivative there.
template <class T>
struct Sloped {
  T value, slope;

  GALE_INLINE Sloped operator+(const Sloped &b) const { return {value + b.value, slope + b.slope}; }
  GALE_INLINE Sloped operator*(T factor) const { return {value * factor, slope * factor}; }
  GALE_INLINE Sloped operator*(const Sloped &b) const {
    return {value * b.value, mad(slope, b.value, value * b.slope)};
  }
};

// factor e^(-rate x)
template <class T>
GALE_INLINE Sloped<T> decay(T factor, T rate, T x) {
  const T value = factor * std::exp(-rate * x);
  return {value, -rate * value};
}

template <class T>
struct Symmetric {
  T xx, yy, zz, xy, xz, yz;

  GALE_INLINE Symmetric operator+(const Symmetric &b) const {
    return {xx + b.xx, yy + b.yy, zz + b.zz, xy + b.xy, xz + b.xz, yz + b.yz};
  }
  // With weight v v^T added.
  GALE_INLINE Symmetric plus_dyad(T weight, const Vec3<T> &v) const {
    const Vec3<T> w = v * weight;
    return {mad(w.x, v.x, xx), mad(w.y, v.y, yy), mad(w.z, v.z, zz),
            mad(w.x, v.y, xy), mad(w.x, v.z, xz), mad(w.y, v.z, yz)};
  }
  GALE_INLINE Vec3<T> column(int c) const {
    return c == 0 ? Vec3<T>{xx, xy, xz} : c == 1 ? Vec3<T>{xy, yy, yz} : Vec3<T>{xz, yz, zz};
  }
  GALE_INLINE Vec3<T> operator*(const Vec3<T> &v) const {
    return {dot(column(0), v), dot(column(1), v), dot(column(2), v)};
  }
  // The inverse times the determinant.
  GALE_INLINE Symmetric adjugate() const {
    return {mad(yy, zz, -yz * yz), mad(xx, zz, -xz * xz), mad(xx, yy, -xy * xy),
            mad(xz, yz, -xy * zz), mad(xy, yz, -xz * yy), mad(xy, xz, -xx * yz)};
  }
};

// The body's axes in space.
struct Rotation {
  Vec3d a, b, c;

  GALE_INLINE explicit Rotation(const Quaternion &q) {
    const double ww = q.w * q.w;
    const double xx = q.x * q.x;
    const double yy = q.y * q.y;
    const double zz = q.z * q.z;
    a = {ww + xx - yy - zz, 2 * mad(q.x, q.y, q.w * q.z), 2 * mad(q.x, q.z, -q.w * q.y)};
    b = {2 * mad(q.x, q.y, -q.w * q.z), ww - xx + yy - zz, 2 * mad(q.y, q.z, q.w * q.x)};
    c = {2 * mad(q.x, q.z, q.w * q.y), 2 * mad(q.y, q.z, -q.w * q.x), ww - xx - yy + zz};
  }

  GALE_INLINE Vec3d axis(int k) const { return k == 0 ? a : k == 1 ? b : c; }
  GALE_INLINE Vec3d to_body(const Vec3d &v) const { return {dot(a, v), dot(b, v), dot(c, v)}; }
  GALE_INLINE Vec3d to_space(const Vec3d &v) const { return mad(a, v.x, mad(b, v.y, c * v.z)); }

  // R diag(principal) R^T
  template <class T>
  GALE_INLINE Symmetric<T> tensor(const Vec3d &principal) const {
    const Vec3d x = to_space(componentwise(principal, {a.x, b.x, c.x}));
    const Vec3d y = to_space(componentwise(principal, {a.y, b.y, c.y}));
    const Vec3d z = to_space(componentwise(principal, {a.z, b.z, c.z}));
    return {T(x.x), T(y.y), T(z.z), T(x.y), T(x.z), T(y.z)};
  }
};

}  // namespace gale
