// Spheres of Lennard-Jones matter, after Everaers and Ejtehadi, Phys. Rev. E 67, 041710 (2003), and
// screened charges between their surfaces.

#include "potentials/sweep.h"

namespace gale {
namespace {

// The terms cancel to a small part of each, so they take double in either precision.
using OfDistance = Sloped<double>;

template <int n>
GALE_INLINE OfDistance inverse_power(const OfDistance &x) {
  const double inverse = 1 / x.value;
  double value = inverse;
  GALE_UNROLL
  for (int k = 1; k < n; ++k) value *= inverse;
  return {value, -n * value * inverse * x.slope};
}

GALE_INLINE OfDistance two_colloids(double r, double a, double b, double sigma6) {
  OfDistance attraction{};
  OfDistance repulsion{};
  for (const double sign : {1.0, -1.0}) {
    const double span = a + sign * b;
    const OfDistance gaps{(r - span) * (r + span), 2 * r};
    attraction = attraction + inverse_power<1>(gaps) * (2 * a * b) +
                 OfDistance{std::log(gaps.value), gaps.slope / gaps.value} * sign;
    for (const double side : {span, -span}) {
      const OfDistance top{r * (r + 7 * side) + 6 * (a * a + 7 * sign * a * b + b * b),
                           2 * r + 7 * side};
      repulsion = repulsion + top * inverse_power<7>({r + side, 1}) * sign;
    }
  }
  return repulsion * inverse_power<1>({r, 1}) * (sigma6 / 37800) + attraction * (-1.0 / 6);
}

GALE_INLINE OfDistance colloid_and_point(double r, double a, double sigma3) {
  const double a2 = a * a;
  const double r2 = r * r;
  const OfDistance per_gaps = inverse_power<3>({(r - a) * (r + a), 2 * r});
  const OfDistance top{((15 * r2 + 63 * a2) * r2 + 45 * a2 * a2) * r2 + 5 * a2 * a2 * a2,
                       ((90 * r2 + 252 * a2) * r2 + 90 * a2 * a2) * r};
  return per_gaps * (top * per_gaps * per_gaps * (sigma3 * sigma3 / 15) + OfDistance{-1, 0}) *
         (2 * a2 * a * sigma3 / 9);
}

template <class Real>
struct ColloidPass : Pass<Real> {
  static constexpr bool reads_trios = false, has_epilogue = true, light = false;

  Span<const ColloidSpec::Pair> table;
  SpecialFactors<Real> special;
  Span<int> overlap;
  bool screened;
  int types;

  GALE_INLINE int center(int /*site*/, int type) const { return pair_index(types, type, 0); }

  template <class Sum>
  GALE_INLINE void pair(int row, const Neighbor<Real> &other, Sum &sum) const {
    const ColloidSpec::Pair c = table[row + other.type];
    const Real factor = special[other.level];
    if (!(other.rsq < Real(c.cutoff_sq)) || factor == 0) return;
    const double contact = c.radius + c.other_radius;
    if (!screened && contact == 0) {
      const Real ratio = Real(c.sigma * c.sigma) / other.rsq;
      const Real sixth = ratio * ratio * ratio;
      const Real pull = Real(c.strength / 36) * sixth;
      sum.add_central(factor * pull * mad(Real(12), sixth, Real(-6)) / other.rsq, other.d);
      return sum.add_pair_energy(van_der_waals, factor * mad(pull, sixth - 1, Real(-c.offset)));
    }
    const Vec3d d = other.d.template as<double>();
    const double r = std::sqrt(dot(d, d));
    const double sigma3 = c.sigma * c.sigma * c.sigma;
    if (!screened && !(r > contact)) raise_flag(overlap[0]);
    const OfDistance term = screened ? decay(c.sigma, 1 / c.sigma, r - contact)
                            : c.radius * c.other_radius > 0
                                ? two_colloids(r, c.radius, c.other_radius, sigma3 * sigma3)
                                : colloid_and_point(r, contact, sigma3);
    sum.add_central(factor * Real(-c.strength * term.slope / r), other.d);
    sum.add_pair_energy(van_der_waals, factor * mad(c.strength, term.value, -c.offset));
  }
};

template <class Real>
class Colloids : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<ColloidSpec>(any);
    types_ = types;
    screened_ = spec.form == ColloidSpec::Form::yukawa;
    table_.upload(spec.pairs);
  }

  void evaluate(Workspace &work) override {
    sweep("gale::colloid", work, work.neighbors,
          ColloidPass<Real>{{},
                            table_.view(),
                            SpecialFactors<Real>(work.request.special_lj),
                            work.colloids_overlap.span(),
                            screened_,
                            types_});
  }

 private:
  int types_ = 0;
  bool screened_ = false;
  Buffer<ColloidSpec::Pair> table_{"colloids' coefficients"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const ColloidSpec & /*kind*/, Precision precision) {
  return in_precision<Colloids>(precision);
}

}  // namespace gale
