// The equations of SHAKE (Ryckaert, Ciccotti and Berendsen, J. Comput. Phys. 23, 327 (1977)) and of
// RATTLE (Andersen, J. Comput. Phys. 52, 24 (1983)) for one cluster.
//
// Every cluster has three bonds here, of which the unused ones are zero vectors with equations that
// keep their multipliers at zero. So the lanes of a warp take one path, and all stays in registers.
#pragma once

#include "core/launch.h"
#include "formulas/actions/constraints.h"

namespace gale {

// A vector for each atom of a cluster.
struct AtomVectors {
  Vec3d of[4];
};

// A vector for each bond, or the rows of a matrix. A number for each bond is a Vec3.
template <class Real>
struct BondVectors {
  using Vector = Vec3<Real>;

  Vector of[3];

  GALE_INLINE Vector operator*(const Vector &v) const {
    return {dot(of[0], v), dot(of[1], v), dot(of[2], v)};
  }
  GALE_INLINE Vector dot_each(const BondVectors &b) const {
    return {dot(of[0], b.of[0]), dot(of[1], b.of[1]), dot(of[2], b.of[2])};
  }
  GALE_INLINE Vector weighted_sum(const Vector &weights) const {
    return mad(of[0], weights.x, mad(of[1], weights.y, of[2] * weights.z));
  }
  template <class Other>
  GALE_INLINE BondVectors<Other> as() const {
    return {{of[0].template as<Other>(), of[1].template as<Other>(), of[2].template as<Other>()}};
  }
};

// The inverse of a matrix, by Cramer's rule.
template <class Real>
class Solver {
 public:
  GALE_INLINE explicit Solver(const BondVectors<Real> &m)
      : columns_{{cross(m.of[1], m.of[2]), cross(m.of[2], m.of[0]), cross(m.of[0], m.of[1])}},
        determinant_(dot(m.of[0], columns_.of[0])),
        scale_(1 / determinant_),
        cancellation_(m.of[0].x * m.of[1].y * m.of[2].z * scale_) {}

  GALE_INLINE bool singular() const { return determinant_ == 0; }
  // Whether it loses under two digits, as it does unless the bonds all but repeat each other.
  GALE_INLINE bool is_sharp() const { return cancellation_ > 0 && cancellation_ < 30; }
  GALE_INLINE Vec3<Real> operator()(const Vec3<Real> &b) const {
    return columns_.weighted_sum(b) * scale_;
  }

 private:
  BondVectors<Real> columns_;
  Real determinant_, scale_, cancellation_;
};

struct Multipliers {
  Vec3d value;
  bool singular, out_of_reach;
};

// How a cluster's bonds answer their multipliers.
template <class Real>
class Response {
 public:
  using Vector = Vec3<Real>;

  // `w` has the inverse masses.
  GALE_INLINE Response(const Cluster &cluster, const BondVectors<double> &bonds,
                       const double (&w)[4])
      : count_(cluster.bonds()), bonds_(bonds.as<Real>()) {
    const Vector ends = vector_at(w + 1).as<Real>();
    const Real center = static_cast<Real>(w[0]);
    const Vector third = cluster.triangle ? Vector{-ends.x, ends.y, ends.x + ends.y}
                                          : Vector{center, center, center + ends.z};
    mobility_ = {{{center + ends.x, center, third.x},
                  count_ > 1 ? Vector{center, center + ends.y, third.y} : Vector{},
                  count_ > 2 ? third : Vector{}}};
  }

  // The matrix that takes the multipliers to each bond's shift, dotted with its direction.
  GALE_INLINE BondVectors<Real> along(const BondVectors<Real> &directions) const {
    return {
        {componentwise(mobility_.of[0], bonds_ * directions.of[0]),
         count_ > 1 ? componentwise(mobility_.of[1], bonds_ * directions.of[1]) : Vector{0, 1, 0},
         count_ > 2 ? componentwise(mobility_.of[2], bonds_ * directions.of[2]) : Vector{0, 0, 1}}};
  }

  // Iterates on the quadratic terms from zero, as LAMMPS does, until the bonds have made up for
  // the `deficit` of their squares. It gives up on a multiplier beyond `most`.
  GALE_INLINE bool settle(Vector &now, const Solver<Real> &solve, const Vector &deficit,
                          Real tolerance, int iterations, Real most) const {
    now = {};
    for (int pass = 0; pass < iterations; ++pass) {
      const BondVectors<Real> shift = shifts_by(now);
      const Vector last = now;
      now = solve((deficit - shift.dot_each(shift)) * Real(0.5));
      if (!is_within(now, most)) return false;
      if (is_within(now - last, tolerance)) return true;
    }
    return false;
  }

 private:
  static GALE_INLINE bool is_within(const Vector &v, Real bound) {
    return std::fabs(v.x) <= bound && std::fabs(v.y) <= bound && std::fabs(v.z) <= bound;
  }

  // How the bonds change, if each atom moves by what it gets over its mass.
  GALE_INLINE BondVectors<Real> shifts_by(const Vector &multipliers) const {
    return {{bonds_.weighted_sum(componentwise(mobility_.of[0], multipliers)),
             bonds_.weighted_sum(componentwise(mobility_.of[1], multipliers)),
             bonds_.weighted_sum(componentwise(mobility_.of[2], multipliers))}};
  }

  int count_;
  BondVectors<Real> bonds_;
  BondVectors<Real> mobility_{};  // row i has the shift of bond i for each bond's unit push
};

class ClusterFrame {
 public:
  // `x` has the images nearest to the center, and `w` the inverse masses.
  GALE_INLINE ClusterFrame(const Cluster &cluster, const AtomVectors &x, const double (&w)[4])
      : cluster_(cluster), w_{w[0], w[1], w[2], w[3]}, bonds_(across(x)) {}

  GALE_INLINE const BondVectors<double> &bonds() const { return bonds_; }

  // The difference between the two ends of each bond.
  GALE_INLINE BondVectors<double> across(const AtomVectors &a) const {
    return {{a.of[0] - a.of[1], a.of[0] - a.of[2],
             cluster_.triangle ? a.of[1] - a.of[2] : a.of[0] - a.of[3]}};
  }

  // What the atoms get, if each bond pushes its ends apart by its multiplier times itself.
  GALE_INLINE AtomVectors onto_atoms(const Vec3d &multipliers) const {
    const Vec3d first = bonds_.of[0] * multipliers.x;
    const Vec3d second = bonds_.of[1] * multipliers.y;
    const Vec3d third = bonds_.of[2] * multipliers.z;
    if (cluster_.triangle) return {{first + second, third - first, -second - third, {}}};
    return {{first + second + third, -first, -second, -third}};
  }

  // The multipliers that give the bonds their lengths, after the atoms have moved by `moves`. As
  // in LAMMPS, one bond is solved exactly.
  GALE_INLINE Multipliers restore(const AtomVectors &moves, const Shake &shake) const {
    const BondVectors<double> change = across(moves);
    const BondVectors<double> trial{
        {bonds_.of[0] + change.of[0], bonds_.of[1] + change.of[1], bonds_.of[2] + change.of[2]}};
    const Vec3d lengths = vector_at(cluster_.lengths);
    const Vec3d deficit = componentwise(lengths, lengths) - trial.dot_each(trial);
    if (cluster_.bonds() == 1) return restore_one(trial.of[0], deficit.x);

    // The deficit has lost all the digits that will be lost, so float serves wherever it rounds the
    // multipliers by far less than the tolerance.
    if (shake.mixed) {
      const Response<float> response(cluster_, bonds_, w_);
      const Solver<float> solve(response.along(trial.as<float>()));
      const auto tolerance = static_cast<float>(shake.tolerance);
      Vec3<float> found{};
      if (solve.is_sharp() && response.settle(found, solve, deficit.as<float>(), tolerance,
                                              shake.iterations, tolerance * 0x1p18F))
        return {found.as<double>(), false, false};
    }
    const Response<double> response(cluster_, bonds_, w_);
    const Solver<double> solve(response.along(trial));
    constexpr double diverged = 1e150;  // its square would soon overflow
    Vec3d found{};
    response.settle(found, solve, deficit, shake.tolerance, shake.iterations, diverged);
    return {found, solve.singular(), false};
  }

  // The multipliers of the impulses that stop the bonds from stretching.
  GALE_INLINE Multipliers halt(const AtomVectors &velocities) const {
    const Solver<double> solve(Response<double>(cluster_, bonds_, w_).along(bonds_));
    return {solve(-bonds_.dot_each(across(velocities))), solve.singular(), false};
  }

 private:
  // The smaller root. If there is none, the bond comes as near to its length as it can.
  GALE_INLINE Multipliers restore_one(const Vec3d &trial, double deficit) const {
    const Vec3d shift = bonds_.of[0] * (w_[0] + w_[1]);
    const double along = dot(shift, trial);
    const double shift_sq = dot(shift, shift);
    const double discriminant = mad(along, along, shift_sq * deficit);
    const double root = discriminant < 0 ? 0 : std::sqrt(discriminant);
    return {{((along < 0 ? -root : root) - along) / shift_sq, 0, 0}, false, discriminant < 0};
  }

  Cluster cluster_;
  double w_[4];
  BondVectors<double> bonds_;
};

}  // namespace gale
