// Three-vectors for host and device code, in plain C++.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define GALE_INLINE __host__ __device__ __forceinline__
#else
#define GALE_INLINE inline __attribute__((always_inline))
#endif

namespace gale {

// a b + c, fused on a GPU. The compilers' own fusing is turned off, because it can differ between
// the variants of a kernel with and without energies, and then output would change a trajectory.
template <class T>
GALE_INLINE T mad(T a, T b, T c) {
#ifdef __CUDA_ARCH__
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

template <class T>
struct Vec3 {
  T x, y, z;

  GALE_INLINE Vec3 operator+(const Vec3 &b) const { return {x + b.x, y + b.y, z + b.z}; }
  GALE_INLINE Vec3 operator-(const Vec3 &b) const { return {x - b.x, y - b.y, z - b.z}; }
  GALE_INLINE Vec3 operator-() const { return {-x, -y, -z}; }
  GALE_INLINE Vec3 operator*(T s) const { return {x * s, y * s, z * s}; }
  GALE_INLINE void operator+=(const Vec3 &b) { *this = *this + b; }
  GALE_INLINE bool operator!=(const Vec3 &b) const { return x != b.x || y != b.y || z != b.z; }
  GALE_INLINE T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  template <class U>
  GALE_INLINE Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }
};

// Has the layout of a row of LAMMPS's per-atom arrays.
using Vec3d = Vec3<double>;

template <class T>
GALE_INLINE Vec3<T> mad(const Vec3<T> &a, T s, const Vec3<T> &b) {
  return {mad(a.x, s, b.x), mad(a.y, s, b.y), mad(a.z, s, b.z)};
}

template <class T>
GALE_INLINE T dot(const Vec3<T> &a, const Vec3<T> &b) {
  return mad(a.x, b.x, mad(a.y, b.y, a.z * b.z));
}

template <class T>
GALE_INLINE Vec3<T> cross(const Vec3<T> &a, const Vec3<T> &b) {
  return {mad(a.y, b.z, -a.z * b.y), mad(a.z, b.x, -a.x * b.z), mad(a.x, b.y, -a.y * b.x)};
}

template <class T>
GALE_INLINE Vec3<T> componentwise(const Vec3<T> &a, const Vec3<T> &b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

// An upper triangular matrix, in the order of LAMMPS's box matrix.
struct Triangular {
  double xx, yy, zz, yz, xz, xy;

  GALE_INLINE Vec3d operator*(const Vec3d &v) const {
    return {mad(xx, v.x, mad(xy, v.y, xz * v.z)), mad(yy, v.y, yz * v.z), zz * v.z};
  }
  GALE_INLINE Triangular operator*(const Triangular &b) const {
    const Vec3d second = *this * Vec3d{b.xy, b.yy, 0};
    const Vec3d third = *this * Vec3d{b.xz, b.yz, b.zz};
    return {xx * b.xx, second.y, third.z, third.y, third.x, second.x};
  }
  GALE_INLINE bool operator!=(const Triangular &b) const {
    return xx != b.xx || yy != b.yy || zz != b.zz || yz != b.yz || xz != b.xz || xy != b.xy;
  }
  GALE_INLINE Triangular inverse() const {
    const double corner = (yz * xy - yy * xz) / (xx * yy * zz);
    return {1 / xx, 1 / yy, 1 / zz, -yz / (yy * zz), corner, -xy / (xx * yy)};
  }
};

GALE_INLINE double volume_of(const Triangular &edges) { return edges.xx * edges.yy * edges.zz; }

// A virial: xx, yy, zz, xy, xz, yz.
struct Tensor6 {
  double value[6];
};

// A rotation from the body's frame to space.
struct alignas(16) Quaternion {
  double w, x, y, z;
};

}  // namespace gale
