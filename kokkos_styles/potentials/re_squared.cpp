// The RE-squared potential: Everaers and Ejtehadi, Phys. Rev. E 67, 041710 (2003), with LAMMPS's
// limit of it for an ellipsoid and a Lennard-Jones sphere. The closed form of the force and torque,
// and its symbols, are in docs/pair_resquared.md.

#include <algorithm>

#include "potentials/frames.h"
#include "potentials/spread.h"
#include "potentials/sweep.h"
#include "potentials/van_der_waals.h"

namespace gale {
namespace {
namespace re_squared {

// A unit quaternion.
template <class Real>
struct alignas(16) Turn {
  Real w;
  Vec3<Real> axis;

  GALE_INLINE Vec3<Real> to_space(const Vec3<Real> &v) const { return turned(v, w); }
  GALE_INLINE Vec3<Real> to_body(const Vec3<Real> &v) const { return turned(v, -w); }

 private:
  GALE_INLINE Vec3<Real> turned(const Vec3<Real> &v, Real scalar) const {
    const Vec3<Real> across = cross(axis, v);
    return mad(mad(across, scalar, cross(axis, across)), Real(2), v);
  }
};

template <class Real>
struct Orient {
  Span<const SiteSource> images;
  Span<const int> type;
  Span<const Quaternion> orientation;
  Span<const ReSquaredSpec::Shape> shapes;
  Frames<Real> frames;
  Span<Turn<Real>> turns;  // only if ellipsoids meet spheres

  GALE_INLINE void operator()(int site) const {
    const int atom = images[site].atom;
    const ReSquaredSpec::Shape shape = shapes[type[atom]];
    const Quaternion q = shape.volume() == 0 ? Quaternion{1, 0, 0, 0} : orientation[atom];
    const Rotation rotation(q);
    frames.store(site, rotation.tensor<Real>(componentwise(shape.axes, shape.axes)),
                 rotation.tensor<Real>(shape.well));
    if (turns) turns[site] = {Real(q.w), Vec3d{q.x, q.y, q.z}.as<Real>()};
  }
};

// P(x) = (a + x)(b + x)(c + x), by its coefficients.
template <class Real>
struct alignas(16) Outline {
  Real second, first, volume;

  GALE_INLINE Sloped<Real> at(Real x) const {
    const Real linear = x + second;
    const Real quadratic = mad(linear, x, first);
    return {mad(quadratic, x, volume), mad(linear + x, x, quadratic)};
  }
};

template <class Real>
struct alignas(16) Coefficients {
  Real cutoff_sq, sigma;
  Real strength;      // A V_i V_j
  Real volume_ratio;  // V_i / V_j; 0 if either is a sphere
};

// A diagonal tensor. Only the excess turns a particle, so rounding gives a round one no torque.
template <class Real>
struct alignas(16) Principal {
  Real least;
  Vec3<Real> excess;

  static Principal inverse_of(const Vec3d &v) {
    const double least = std::min({1 / v.x, 1 / v.y, 1 / v.z});
    return {Real(least), Vec3d{1 / v.x - least, 1 / v.y - least, 1 / v.z - least}.as<Real>()};
  }
};

// An ellipsoid as a sphere meets it, along its own axes.
template <class Real>
struct Envelope {
  Principal<Real> shape;  // 1 / (a + sigma / 2)^2
  Principal<Real> well;   // 1 / (e + 1)
};

// The energy as a function of the gap h and of y = eta chi.
template <class Real>
struct Response {
  Real energy;
  Real by_gap;   // dU/dh
  Real by_well;  // y dU/dy
};

template <class Real>
GALE_INLINE Response<Real> respond(Real strength, Real sigma, const Outline<Real> &first,
                                   const Outline<Real> &second, Real gap, Real well) {
  const Real inverse_gap = 1 / gap;
  const Real z = sigma * inverse_gap;
  const Real z3 = z * z * z;
  const auto part = [&](Real factor, Real n, Real o, Real inverse_p) {
    const Sloped<Real> a = first.at(gap * inverse_p);
    const Sloped<Real> b = second.at(gap * inverse_p);
    const Real per_outlines = 1 / (a.value * b.value);
    const Real plain = strength * per_outlines * factor;
    const Real by_well = plain * o * (well * z);
    const Real energy = plain + by_well;
    const Real decay = mad(a.slope, b.value, a.value * b.slope) * per_outlines * inverse_p;
    return Response<Real>{energy, -mad(energy, decay, mad(n, energy, by_well) * inverse_gap),
                          by_well};
  };
  const Response<Real> pull = part(Real(-1. / 36), 0, 3, Real(0.5));
  const Response<Real> push = part(z3 * z3 * Real(1. / 2025), 6, Real(45. / 56),
                                   Real(0.2554364774645177));  // 60^(-1/3)
  return {pull.energy + push.energy, pull.by_gap + push.by_gap, pull.by_well + push.by_well};
}

template <class Real>
GALE_INLINE Real determinant(const Symmetric<Real> &matrix, const Symmetric<Real> &adjugate) {
  return dot(matrix.column(0), adjugate.column(0));
}

template <class Real>
GALE_INLINE Vec3<Real> diagonal(const Symmetric<Real> &a) {
  return {a.xx, a.yy, a.zz};
}

template <class Real>
GALE_INLINE Vec3<Real> off_diagonal(const Symmetric<Real> &a) {
  return {a.xy, a.xz, a.yz};
}

// Less a multiple of the unit matrix, which adds nothing to a torque but its rounding.
template <class Real>
GALE_INLINE Symmetric<Real> anisotropy(const Symmetric<Real> &a) {
  return {0, a.yy - a.xx, a.zz - a.xx, a.xy, a.xz, a.yz};
}

// With `one_type`, which is an ellipsoid, a pair loads no coefficients and has one outline to
// evaluate.
template <class Real, bool one_type>
struct Forces : Pass<Real> {
  static constexpr bool reads_trios = false;
  static constexpr bool light = false;
  static constexpr int blocks_with_tally = std::is_same_v<Real, float> ? 4 : 0;
  static constexpr int extras = 9;  // the torque but for its last term, then the sum of Y / H

  Frames<Real> frames;
  Span<const Turn<Real>> turns;
  Span<const Outline<Real>> outlines;
  Span<const Coefficients<Real>> table;
  Span<const Envelope<Real>> envelopes;
  Span<const typename LennardJones<Real>::Coefficients> spheres;
  Span<Vec3d> torque;
  SpecialFactors<Real> special;
  int types;
  Coefficients<Real> only_pair;
  Outline<Real> only_outline;

  struct Center {
    Frame<Real> frame;
    Symmetric<Real> shape_adjugate;
    Outline<Real> outline;
    int site, row;
  };

  GALE_INLINE Center center(int site, int type) const {
    const Frame<Real> frame = frames.load(site);
    return {frame, frame.shape.adjugate(), one_type ? only_outline : outlines[type], site,
            pair_index(types, type, 0)};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const Coefficients<Real> c = one_type ? only_pair : table[me.row + other.type];
    const Real factor = special[other.level];
    if (!(other.rsq < c.cutoff_sq) || factor == 0) return;
    const Outline<Real> outline = one_type ? me.outline : outlines[other.type];
    if (one_type || c.volume_ratio != 0) {
      two_ellipsoids(me, other, outline, c, factor, sum);
    } else if (me.outline.volume != 0 || outline.volume != 0) {
      ellipsoid_and_sphere(me, other, outline, c, factor, sum);
    } else {
      add_lennard_jones(spheres[me.row + other.type], factor, other, sum);
    }
  }

  // Adjugates stand in for inverses, since the determinants cancel from most terms.
  template <class Sum>
  GALE_INLINE void two_ellipsoids(const Center &me, const Neighbor<Real> &other,
                                  const Outline<Real> &outline, const Coefficients<Real> &c,
                                  Real factor, Sum &sum) const {
    const Frame<Real> theirs = frames.load(other.site);
    const Symmetric<Real> &mine = me.frame.shape;
    const Vec3<Real> &d = other.d;
    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real inverse_rsq = inverse_r * inverse_r;

    const Symmetric<Real> shape = mine + theirs.shape;
    const Symmetric<Real> shape_adjugate = shape.adjugate();
    const Real det = determinant(shape, shape_adjugate);
    const Vec3<Real> k = shape_adjugate * d;
    const Real per_k = 1 / dot(d, k);
    // This form is stationary in k, so the rounding of the adjugate does not reach it.
    const Real contact = std::sqrt(2 * dot(k, shape * k) * other.rsq) * per_k;
    const Real gap = mad(other.rsq, inverse_r, -contact);

    const Symmetric<Real> well = me.frame.well + theirs.well;
    const Symmetric<Real> well_adjugate = well.adjugate();
    const Vec3<Real> m = well_adjugate * d;
    const Real along_m = dot(d, m);
    const Real inverse_well = 1 / determinant(well, well_adjugate);
    const Real chi = 2 * along_m * inverse_rsq * inverse_well;

    // The direction enters eta through rho alone.
    const Vec3<Real> my_normal = me.shape_adjugate * d;
    const Vec3<Real> their_normal = theirs.shape.adjugate() * d;
    const Real per_mine = 1 / dot(d, my_normal);
    const Real along_theirs = dot(d, their_normal);
    const Real rho = c.volume_ratio * std::sqrt(along_theirs * per_mine);
    const Vec3<Real> on = mad(diagonal(theirs.shape), rho, diagonal(mine));
    const Vec3<Real> off = mad(off_diagonal(theirs.shape), rho, off_diagonal(mine));
    const Symmetric<Real> blend{on.x, on.y, on.z, off.x, off.y, off.z};
    const Symmetric<Real> blend_adjugate = blend.adjugate();
    const Real per_blend = 1 / (rho * determinant(blend, blend_adjugate));
    const Real inverse_blend = rho * per_blend;
    const Real their_volume = outline.volume * rho * rho;
    const Real volumes = me.outline.volume + their_volume;
    const Real eta = volumes * std::sqrt((1 + rho) * per_blend);
    const Real half_trace = mad(Real(0.5), dot(diagonal(blend_adjugate), diagonal(theirs.shape)),
                                dot(off_diagonal(blend_adjugate), off_diagonal(theirs.shape)));
    const Real beta = mad(2 * their_volume, 1 / volumes,
                          -mad(rho * half_trace, inverse_blend, 1 / mad(Real(2), rho, Real(2))));

    const Response<Real> u =
        respond(factor * c.strength, c.sigma, me.outline, outline, gap, eta * chi);
    const Vec3<Real> by_k = k * (u.by_gap * contact * per_k);
    const Vec3<Real> by_m = m * (2 * u.by_well * (1 / along_m));
    const Vec3<Real> by_mine = my_normal * (u.by_well * beta * per_mine);
    const Vec3<Real> by_rho = mad(their_normal, -u.by_well * beta * (1 / along_theirs), by_mine);
    sum.add_force(mad(d, central_part(u, gap) * inverse_rsq, by_rho - (by_k + by_m)), d);
    sum.add_pair_energy(van_der_waals, u.energy);

    const Vec3<Real> turning = mad(cross(anisotropy(mine) * k, by_k), 1 / det, cross(by_mine, d));
    sum.extra.set(0,
                  mad(cross(me.frame.well * m, by_m), inverse_well, turning) + sum.extra.vector(0));
    const Real scale = u.by_well * inverse_blend;
    sum.extra.set(3, mad(diagonal(blend_adjugate), scale, sum.extra.vector(3)));
    sum.extra.set(6, mad(off_diagonal(blend_adjugate), scale, sum.extra.vector(6)));
  }

  // In the ellipsoid's own frame, where both tensors are diagonal.
  template <class Sum>
  GALE_INLINE void ellipsoid_and_sphere(const Center &me, const Neighbor<Real> &other,
                                        const Outline<Real> &outline, const Coefficients<Real> &c,
                                        Real factor, Sum &sum) const {
    const bool mine = me.outline.volume != 0;
    const Turn<Real> turn = turns[mine ? me.site : static_cast<int>(other.site)];
    const Envelope<Real> envelope = envelopes[me.row + other.type];
    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real inverse_rsq = inverse_r * inverse_r;

    const Vec3<Real> d = turn.to_body(other.d);
    const Vec3<Real> k = componentwise(envelope.shape.excess, d);
    const Vec3<Real> m = componentwise(envelope.well.excess, d);
    // Rounding has changed the length of d a little, which must not reach the gap.
    const Real length_sq = dot(d, d);
    const Real per_k = 1 / mad(envelope.shape.least, length_sq, dot(d, k));
    const Real along_m = mad(envelope.well.least, length_sq, dot(d, m));
    const Real contact = std::sqrt(length_sq * per_k);
    const Real gap = mad(other.rsq, inverse_r, -contact);

    const Response<Real> u =
        respond(factor * c.strength, c.sigma, me.outline, outline, gap, 2 * along_m * inverse_rsq);
    const Real by_k = u.by_gap * contact * per_k;
    const Real by_m = 2 * u.by_well * (1 / along_m);
    const Vec3<Real> aside = turn.to_space(mad(k, by_k, m * by_m));
    const Real along = mad(central_part(u, gap), inverse_rsq,
                           -mad(by_k, envelope.shape.least, by_m * envelope.well.least));
    sum.add_force(mad(other.d, along, -aside), other.d);
    sum.add_pair_energy(van_der_waals, u.energy);
    if (mine) sum.extra.set(0, sum.extra.vector(0) + cross(other.d, aside));
  }

  static GALE_INLINE Real central_part(const Response<Real> &u, Real gap) {
    return mad(-u.by_gap, gap, 2 * u.by_well);
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    const auto &e = sum.extra;
    const Symmetric<Real> weighted{e[3], e[4], e[5], e[6], e[7], e[8]};
    Vec3<Real> total = e.vector(0);
    GALE_UNROLL
    for (int c = 0; c < 3; ++c) total += cross(me.frame.shape.column(c), weighted.column(c));
    torque[atom] = total.template as<double>();
  }

  GALE_INLINE void skip(int /*site*/, int atom) const { torque[atom] = {}; }
};

template <class Real>
class ReSquared : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<ReSquaredSpec>(any);
    types_ = types;
    shapes_.upload(spec.shapes);
    upload_as(outlines_, spec.shapes, outline_of);
    upload_as(spheres_, spec.pairs, [](const ReSquaredSpec::Pair &pair) {
      const double sigma6 = std::pow(pair.sigma, 6);
      const double c6 = 4 * pair.energy * sigma6;
      return LennardJones<Real>::convert({pair.cutoff_sq, c6 * sigma6, c6, pair.offset});
    });

    std::vector<Coefficients<Real>> table(table_size(types));
    std::vector<Envelope<Real>> envelopes;
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        const int at = pair_index(types, i, j);
        const ReSquaredSpec::Pair &pair = spec.pairs[at];
        const double mine = spec.shapes[i].volume();
        const double theirs = spec.shapes[j].volume();
        // A sphere counts as the ellipsoid that holds one atom.
        const double atom = 3 * std::pow(pair.sigma, 3) / (4 * M_PI);
        table[at] = {Real(pair.cutoff_sq), Real(pair.sigma),
                     Real(pair.energy * (mine != 0 ? mine : atom) * (theirs != 0 ? theirs : atom)),
                     Real(theirs != 0 ? std::abs(mine / theirs) : 0)};
        if ((mine == 0) == (theirs == 0) || pair.cutoff_sq == 0) continue;
        envelopes.resize(table.size());
        envelopes[at] = envelope_of(spec.shapes[mine != 0 ? i : j], pair.sigma);
      }
    }
    table_.upload(table);
    last_pair_ = table[pair_index(types, types, types)];
    last_outline_ = outline_of(spec.shapes[types]);
    envelopes_.upload(envelopes);
    with_spheres_ = !envelopes.empty();
  }

  void evaluate(Workspace &work) override {
    const OnAllThreads threaded;
    const int sites = work.sites.count();
    quads_.resize(std::size_t{3} * sites);
    turns_.resize(with_spheres_ ? sites : 0);
    const Frames<Real> frames{quads_.span(), sites};
    for_each_site(
        "gale::resquared_frames", work,
        Orient<Real>{work.sites.images().view(), work.atoms.type.view(),
                     work.atoms.orientation.view(), shapes_.view(), frames, turns_.span()});
    constexpr bool mixed = std::is_same_v<Real, float>;
    if (types_ == 1 && last_pair_.volume_ratio != 0) return run<mixed>(work, frames);
    run<false>(work, frames);
  }

  bool has_torque() const override { return true; }

 private:
  template <bool one_type>
  void run(Workspace &work, const Frames<Real> &frames) {
    sweep("gale::resquared", work, work.neighbors,
          Forces<Real, one_type>{{},
                                 frames,
                                 turns_.view(),
                                 outlines_.view(),
                                 table_.view(),
                                 envelopes_.view(),
                                 spheres_.view(),
                                 work.atoms.torque.span(),

                                 SpecialFactors<Real>(work.request.special_lj),
                                 types_,
                                 last_pair_,
                                 last_outline_});
  }

  static Outline<Real> outline_of(const ReSquaredSpec::Shape &shape) {
    const auto [a, b, c] = shape.axes;
    return {Real(a + b + c), Real(a * b + b * c + c * a), Real(shape.volume())};
  }

  static Envelope<Real> envelope_of(const ReSquaredSpec::Shape &ellipsoid, double sigma) {
    const Vec3d ones{1, 1, 1};
    const Vec3d axes = ellipsoid.axes + ones * (sigma / 2);
    return {Principal<Real>::inverse_of(componentwise(axes, axes)),
            Principal<Real>::inverse_of(ellipsoid.well + ones)};
  }

  int types_ = 0;
  bool with_spheres_ = false;
  Coefficients<Real> last_pair_{};
  Outline<Real> last_outline_{};
  Buffer<ReSquaredSpec::Shape> shapes_{"RE-squared shapes"};
  Buffer<Outline<Real>> outlines_{"RE-squared outlines"};
  Buffer<Coefficients<Real>> table_{"RE-squared coefficients"};
  Buffer<Envelope<Real>> envelopes_{"RE-squared envelopes"};
  Buffer<typename LennardJones<Real>::Coefficients> spheres_{"Lennard-Jones coefficients"};
  Buffer<typename Frames<Real>::Quad> quads_{"RE-squared frames"};
  Buffer<Turn<Real>> turns_{"RE-squared orientations"};
};

}  // namespace re_squared
}  // namespace

std::unique_ptr<Potential> make_potential(const ReSquaredSpec & /*kind*/, Precision precision) {
  return in_precision<re_squared::ReSquared>(precision);
}

}  // namespace gale
