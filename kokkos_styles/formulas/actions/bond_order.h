// The order in the directions of an atom's bonds.
#pragma once

#include "formulas/neighborhood.h"

namespace gale {

struct Complex {
  double re, im;

  GALE_INLINE Complex operator*(const Complex &b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  GALE_INLINE Complex operator*(double s) const { return {re * s, im * s}; }
  GALE_INLINE void operator+=(const Complex &b) { *this = {re + b.re, im + b.im}; }
};

// The mean of exp(i n theta) in the xy plane. Nelson and Halperin, Phys. Rev. B 19, 2457 (1979).
struct HexaticOrder : NeighborAction {
  static constexpr const char *label = "gale::hexatic_order";
  int neighbors, degree;

  template <class Around>
  GALE_INLINE void operator()(const AtomView &atoms, int i, const Around &around,
                              double * /*share*/) const {
    const Shell<Around> shell(around, neighbors);
    if (shell.count() == 0) return;
    Complex sum{};
    shell.for_each([&](const Vec3d &x) {
      const Vec3d d = atoms.x[i] - x;
      const Complex turn = Complex{d.x, d.y} * (1 / std::sqrt(d.x * d.x + d.y * d.y));
      Complex turns{1, 0};
      for (int k = 0; k < degree; ++k) turns = turns * turn;
      sum += turns;
    });
    result(atoms, i, 0) = sum.re / shell.count();
    result(atoms, i, 1) = sum.im / shell.count();
  }
};

// Steinhardt, Nelson and Ronchetti, Phys. Rev. B 28, 784 (1983).
struct SteinhardtOrder : NeighborAction {
  static constexpr const char *label = "gale::steinhardt_order";
  static constexpr int highest_degree = 16;

  // Where the results of one degree go. A negative column is not wanted.
  struct Degree {
    int l;
    int q_column, w_column, w_hat_column, first_component;
    int first_norm;    // in `tables`: of the spherical harmonics, for m from 0
    int first_symbol;  // Wigner's, for m1 and then m2 from -l
  };
  const Degree *degrees;
  const double *tables;
  int degree_count, neighbors;

  template <class Around>
  GALE_INLINE void operator()(const AtomView &atoms, int i, const Around &around,
                              double * /*share*/) const {
    const Shell<Around> shell(around, neighbors);
    for (int k = 0; k < degree_count && shell.count() > 0; ++k) {
      const Degree degree = degrees[k];
      Complex q[highest_degree + 1];
      for (int m = 0; m <= degree.l; ++m) q[m] = {};
      bool coincides = false;
      shell.for_each([&](const Vec3d &x) {
        const Vec3d d = atoms.x[i] - x;
        const double r = std::sqrt(dot(d, d));
        coincides = coincides || r < 2e-15;
        add_harmonics(degree.l, d * (1 / r), q);
      });
      if (coincides) return;
      for (int m = 0; m <= degree.l; ++m)
        q[m] = q[m] * (tables[degree.first_norm + m] / shell.count());
      put_invariants(atoms, i, degree, q);
    }
  }

 private:
  // Without their norms. The powers of sin(theta) in P_l^m go with the phase, so no pole is
  // special.
  static GALE_INLINE void add_harmonics(int l, const Vec3d &unit, Complex *sums) {
    Complex diagonal{1, 0};
    for (int m = 0; m <= l; ++m) {
      double lower = 0;
      double legendre = 1;
      for (int n = m + 1; n <= l; ++n) {
        const double next = ((2 * n - 1) * unit.z * legendre - (n + m - 1) * lower) / (n - m);
        lower = legendre;
        legendre = next;
      }
      sums[m] += diagonal * legendre;
      diagonal = diagonal * Complex{unit.x, unit.y} * (-1.0 - 2 * m);
    }
  }

  static GALE_INLINE Complex component(const Complex *q, int m) {
    return m >= 0 ? q[m] : Complex{q[-m].re, -q[-m].im} * (m % 2 == 0 ? 1 : -1);
  }

  GALE_INLINE double third_invariant(const Degree &degree, const Complex *q) const {
    const int l = degree.l;
    const double *symbol = tables + degree.first_symbol;
    double sum = 0;
    for (int a = -l; a <= l; ++a) {
      for (int b = -l; b <= l; ++b, ++symbol) {
        if (*symbol != 0)
          sum += *symbol * (component(q, a) * component(q, b) * component(q, -a - b)).re;
      }
    }
    return sum;
  }

  GALE_INLINE void put_invariants(const AtomView &atoms, int i, const Degree &degree,
                                  const Complex *q) const {
    const int l = degree.l;
    double square = 0;
    for (int m = 0; m <= l; ++m)
      square += (m > 0 ? 2 : 1) * (q[m].re * q[m].re + q[m].im * q[m].im);
    const double order = std::sqrt(4 * M_PI / (2 * l + 1) * square);
    result(atoms, i, degree.q_column) = order;

    const double per_length = order < 1e-6 ? 0 : 1 / std::sqrt(square);  // as LAMMPS has it
    const double w =
        degree.w_column >= 0 || degree.w_hat_column >= 0 ? third_invariant(degree, q) : 0;
    if (degree.w_column >= 0) result(atoms, i, degree.w_column) = w / std::sqrt(2.0 * l + 1);
    if (degree.w_hat_column >= 0)
      result(atoms, i, degree.w_hat_column) = w * per_length * per_length * per_length;
    for (int m = -l, column = degree.first_component; m <= l && column >= 0; ++m) {
      const Complex unit = component(q, m) * per_length;
      result(atoms, i, column++) = unit.re;
      result(atoms, i, column++) = unit.im;
    }
  }
};

// Counts the neighbors whose vectors of bond order are like the atom's own. Ten Wolde,
// Ruiz-Montero and Frenkel, J. Chem. Phys. 104, 9932 (1996).
struct AlikeNeighbors : NeighborAction {
  static constexpr const char *label = "gale::alike_neighbors";
  const double *vectors;  // a component at a time, for `rows` atoms
  int components;
  double threshold;
  int rows = 0;  // the runner sets this, and adds those of the guests

  template <class Around>
  GALE_INLINE void operator()(const AtomView &atoms, int i, const Around &around,
                              double * /*share*/) const {
    int count = 0;
    around([&](const Nearby &other) {
      double product = 0;
      for (std::int64_t k = 0; k < components; ++k)
        product += vectors[k * rows + i] * vectors[k * rows + other.atom];
      if (product > threshold) ++count;
    });
    result(atoms, i, 0) = count;
  }
};

}  // namespace gale
