// The dihedral angle of four atoms, and its gradient without singularities: Blondel and Karplus,
// J. Comput. Chem. 17, 1132 (1996).
#pragma once

#include "interface/math.h"

namespace gale {

class Torsion {
 public:
  // On the first, third and fourth atoms. The force on the second balances them.
  struct Forces {
    Vec3d f1, f3, f4;
  };

  // The first, third and fourth atoms, seen from the second.
  GALE_INLINE Torsion(const Vec3d &r1, const Vec3d &r3, const Vec3d &r4) {
    const Vec3d axis = -r3;
    const Vec3d far = r4 - r3;
    a_ = cross(r1, axis);
    b_ = cross(far, axis);
    per_a_ = inverse(dot(a_, a_));
    per_b_ = inverse(dot(b_, b_));
    length_ = std::sqrt(dot(axis, axis));
    along_a_ = dot(r1, axis);
    along_b_ = dot(far, axis);
    const double norm = std::sqrt(per_a_ * per_b_);
    cosine_ = clamp(dot(a_, b_) * norm, -1.0, 1.0);
    sine_ = length_ * norm * dot(a_, far);
  }

  GALE_INLINE double cosine() const { return cosine_; }
  GALE_INLINE double sine() const { return sine_; }
  // Of the parallelograms that the axis spans with the outer bonds.
  GALE_INLINE double least_area_sq() const { return smaller(dot(a_, a_), dot(b_, b_)); }

  // `slope` is the energy's, by the angle.
  GALE_INLINE Forces forces(double slope) const {
    const Vec3d f4 = b_ * (-slope * per_b_ * length_);
    const Vec3d shared = a_ * (along_a_ * per_a_) - b_ * (along_b_ * per_b_);
    return {a_ * (slope * per_a_ * length_), shared * (slope * inverse(length_)) - f4, f4};
  }

 private:
  static GALE_INLINE double inverse(double value) { return value > 0 ? 1 / value : 0; }

  Vec3d a_, b_;  // the normals of the two planes
  double per_a_, per_b_, length_, along_a_, along_b_;
  double cosine_, sine_;
};

}  // namespace gale
