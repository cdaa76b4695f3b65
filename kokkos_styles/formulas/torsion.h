// The dihedral angle of four atoms, and its gradient without singularities: Blondel and Karplus,
// J. Comput. Chem. 17, 1132 (1996).
#pragma once

#include "interface/math.h"

namespace gale {

template <class Real>
class Torsion {
 public:
  // On the first, third and fourth atoms. The force on the second balances them.
  struct Forces {
    Vec3<Real> f1, f3, f4;
  };

  // The first, third and fourth atoms, seen from the second.
  GALE_INLINE Torsion(const Vec3<Real> &r1, const Vec3<Real> &r3, const Vec3<Real> &r4) {
    const Vec3<Real> axis = -r3;
    const Vec3<Real> far = r4 - r3;
    a_ = cross(r1, axis);
    b_ = cross(far, axis);
    per_a_ = inverse(dot(a_, a_));
    per_b_ = inverse(dot(b_, b_));
    length_ = std::sqrt(dot(axis, axis));
    along_a_ = dot(r1, axis);
    along_b_ = dot(far, axis);
    const Real norm = std::sqrt(per_a_ * per_b_);
    cosine_ = clamp(dot(a_, b_) * norm, Real(-1), Real(1));
    sine_ = length_ * norm * dot(a_, far);
  }

  // Rounded from another precision.
  template <class Other>
  GALE_INLINE explicit Torsion(const Torsion<Other> &other)
      : a_(other.a_.template as<Real>()),
        b_(other.b_.template as<Real>()),
        per_a_(Real(smaller(other.per_a_, Other(far_from_overflow)))),
        per_b_(Real(smaller(other.per_b_, Other(far_from_overflow)))),
        length_(Real(other.length_)),
        along_a_(Real(other.along_a_)),
        along_b_(Real(other.along_b_)),
        cosine_(Real(other.cosine_)),
        sine_(Real(other.sine_)) {}

  GALE_INLINE Real cosine() const { return cosine_; }
  GALE_INLINE Real sine() const { return sine_; }
  // Of the parallelograms that the axis spans with the outer bonds.
  GALE_INLINE Real least_area_sq() const { return smaller(dot(a_, a_), dot(b_, b_)); }
  // Whether an outer bond is within 0.1 rad of the axis's line, where the normals lose digits.
  GALE_INLINE bool is_nearly_straight() const {
    return 100 * dot(a_, a_) < along_a_ * along_a_ || 100 * dot(b_, b_) < along_b_ * along_b_;
  }

  // `slope` is the energy's, by the angle.
  GALE_INLINE Forces forces(Real slope) const {
    const Vec3<Real> f4 = b_ * (-slope * per_b_ * length_);
    const Vec3<Real> shared = a_ * (along_a_ * per_a_) - b_ * (along_b_ * per_b_);
    return {a_ * (slope * per_a_ * length_), shared * (slope * inverse(length_)) - f4, f4};
  }

 private:
  template <class>
  friend class Torsion;
  static constexpr double far_from_overflow = 1e30;  // of a float

  static GALE_INLINE Real inverse(Real value) { return value > 0 ? 1 / value : 0; }

  Vec3<Real> a_, b_;  // the normals of the two planes
  Real per_a_, per_b_, length_, along_a_, along_b_;
  Real cosine_, sine_;
};

}  // namespace gale
