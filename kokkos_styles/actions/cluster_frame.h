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

// A vector for each bond, or the rows of a matrix. A number for each bond is a Vec3d.
struct BondVectors {
  Vec3d of[3];

  GALE_INLINE Vec3d operator*(const Vec3d &v) const {
    return {dot(of[0], v), dot(of[1], v), dot(of[2], v)};
  }
  GALE_INLINE Vec3d dot_each(const BondVectors &b) const {
    return {dot(of[0], b.of[0]), dot(of[1], b.of[1]), dot(of[2], b.of[2])};
  }
  GALE_INLINE Vec3d weighted_sum(const Vec3d &weights) const {
    return mad(of[0], weights.x, mad(of[1], weights.y, of[2] * weights.z));
  }
};

// The inverse of a matrix, by Cramer's rule.
class Solver {
 public:
  GALE_INLINE explicit Solver(const BondVectors &m)
      : columns_{{cross(m.of[1], m.of[2]), cross(m.of[2], m.of[0]), cross(m.of[0], m.of[1])}},
        determinant_(dot(m.of[0], columns_.of[0])),
        scale_(1 / determinant_) {}

  GALE_INLINE bool singular() const { return determinant_ == 0; }
  GALE_INLINE Vec3d operator()(const Vec3d &b) const { return columns_.weighted_sum(b) * scale_; }

 private:
  BondVectors columns_;
  double determinant_, scale_;
};

struct Multipliers {
  Vec3d value;
  bool singular, out_of_reach;
};

class ClusterFrame {
 public:
  // `x` has the images nearest to the center, and `w` the inverse masses.
  GALE_INLINE ClusterFrame(const Cluster &cluster, const AtomVectors &x, const double (&w)[4])
      : count_(cluster.bonds()), triangle_(cluster.triangle), bonds_(across(x)) {
    const Vec3d third =
        triangle_ ? Vec3d{-w[1], w[2], w[1] + w[2]} : Vec3d{w[0], w[0], w[0] + w[3]};
    mobility_ = {{{w[0] + w[1], w[0], third.x},
                  count_ > 1 ? Vec3d{w[0], w[0] + w[2], third.y} : Vec3d{},
                  count_ > 2 ? third : Vec3d{}}};
  }

  GALE_INLINE const BondVectors &bonds() const { return bonds_; }

  // The difference between the two ends of each bond.
  GALE_INLINE BondVectors across(const AtomVectors &a) const {
    return {
        {a.of[0] - a.of[1], a.of[0] - a.of[2], triangle_ ? a.of[1] - a.of[2] : a.of[0] - a.of[3]}};
  }

  // What the atoms get, if each bond pushes its ends apart by its multiplier times itself.
  GALE_INLINE AtomVectors onto_atoms(const Vec3d &multipliers) const {
    const Vec3d first = bonds_.of[0] * multipliers.x;
    const Vec3d second = bonds_.of[1] * multipliers.y;
    const Vec3d third = bonds_.of[2] * multipliers.z;
    if (triangle_) return {{first + second, third - first, -second - third, {}}};
    return {{first + second + third, -first, -second, -third}};
  }

  // The multipliers that give the bonds their lengths, after the atoms have moved by `moves`. As
  // in LAMMPS, one bond is solved exactly, and more by iterating on the quadratic terms from zero.
  GALE_INLINE Multipliers restore(const Vec3d &lengths, const AtomVectors &moves, double tolerance,
                                  int iterations) const {
    const BondVectors change = across(moves);
    const BondVectors trial{
        {bonds_.of[0] + change.of[0], bonds_.of[1] + change.of[1], bonds_.of[2] + change.of[2]}};
    const Vec3d deficit = componentwise(lengths, lengths) - trial.dot_each(trial);
    if (count_ == 1) return restore_one(trial.of[0], deficit.x);

    const Solver solve(response_along(trial));
    constexpr double diverged = 1e150;  // its square would soon overflow
    Vec3d now{};
    for (int pass = 0; pass < iterations; ++pass) {
      const BondVectors shift = shifts_by(now);
      const Vec3d last = now;
      now = solve((deficit - shift.dot_each(shift)) * 0.5);
      if (!exceeds(now - last, tolerance) || exceeds(now, diverged)) break;
    }
    return {now, solve.singular(), false};
  }

  // The multipliers of the impulses that stop the bonds from stretching.
  GALE_INLINE Multipliers halt(const AtomVectors &velocities) const {
    const Solver solve(response_along(bonds_));
    return {solve(-bonds_.dot_each(across(velocities))), solve.singular(), false};
  }

 private:
  static GALE_INLINE bool exceeds(const Vec3d &v, double bound) {
    return std::fabs(v.x) > bound || std::fabs(v.y) > bound || std::fabs(v.z) > bound;
  }

  // How the bonds change, if each atom moves by what it gets over its mass.
  GALE_INLINE BondVectors shifts_by(const Vec3d &multipliers) const {
    return {{bonds_.weighted_sum(componentwise(mobility_.of[0], multipliers)),
             bonds_.weighted_sum(componentwise(mobility_.of[1], multipliers)),
             bonds_.weighted_sum(componentwise(mobility_.of[2], multipliers))}};
  }

  // The matrix that takes the multipliers to each bond's shift, dotted with its direction.
  GALE_INLINE BondVectors response_along(const BondVectors &directions) const {
    return {
        {componentwise(mobility_.of[0], bonds_ * directions.of[0]),
         count_ > 1 ? componentwise(mobility_.of[1], bonds_ * directions.of[1]) : Vec3d{0, 1, 0},
         count_ > 2 ? componentwise(mobility_.of[2], bonds_ * directions.of[2]) : Vec3d{0, 0, 1}}};
  }

  // The smaller root. If there is none, the bond comes as near to its length as it can.
  GALE_INLINE Multipliers restore_one(const Vec3d &trial, double deficit) const {
    const Vec3d shift = bonds_.of[0] * mobility_.of[0].x;
    const double along = dot(shift, trial);
    const double shift_sq = dot(shift, shift);
    const double discriminant = mad(along, along, shift_sq * deficit);
    const double root = discriminant < 0 ? 0 : std::sqrt(discriminant);
    return {{((along < 0 ? -root : root) - along) / shift_sq, 0, 0}, false, discriminant < 0};
  }

  int count_;
  bool triangle_;
  BondVectors bonds_;
  BondVectors mobility_{};  // row i has the shift of bond i for each bond's unit push
};

}  // namespace gale
