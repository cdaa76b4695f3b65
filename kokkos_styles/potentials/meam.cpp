// The modified embedded-atom method: Baskes, Phys. Rev. B 46, 2727 (1992), with the screening of
// Baskes, Mater. Chem. Phys. 50, 152 (1997). Second neighbors (Lee and Baskes, Phys. Rev. B 62,
// 8564 (2000)) change only the pair term, which stock has tabulated.
//
// Each end of a bond screens it for itself, so an atom needs nothing from another.

#include "potentials/bond_sweep.h"
#include "potentials/multipoles.h"
#include "potentials/splines.h"

namespace gale {
namespace {

// (1 - (1 - x)^4)^2 for x from 0 to 1, with the slope of its logarithm.
template <class Real>
GALE_INLINE Sloped<Real> smooth_step(Real x) {
  const Real left = 1 - x;
  const Real root = x * (1 + left) * mad(left, left, Real(1));
  return {root * root, 8 * left * left * left / root};
}

// A third atom lies on an ellipse around a bond, whose axes have the squared ratio C. With the
// squared lengths A and B of their vectors, and the product P, C = (AB - P^2) / (P (A - P)).
template <class Real>
struct Ellipse {
  Real a, b, p, above, below;

  GALE_INLINE Ellipse(const Bond<Real> &bond, const Bond<Real> &third)
      : a(bond.rsq),
        b(third.rsq),
        p(dot(bond.d, third.d)),
        above(mad(a, b, -p * p)),
        below(p * (a - p)) {}

  GALE_INLINE bool is_within(Real c) const { return below > 0 && above < c * below; }
  // From 0, where it hides the bond, to 1.
  GALE_INLINE Real openness(const MeamScreen<Real> &c) const {
    return (above / below - c.least) / (c.most - c.least);
  }

  // Of `weight` times the logarithm of its factor. Stock counts what changes the bond's length
  // alone, of the triangle's sides, as a pair's.
  struct Slopes {
    Real of_pair;
    AngleTerm<Real> rest;
  };
  GALE_INLINE Slopes slopes(const MeamScreen<Real> &c, Real weight) const {
    if (weight == 0 || !is_within(c.most)) return {};
    const Real ratio = above / below;
    const Real g = weight * smooth_step(openness(c)).slope / ((c.most - c.least) * below);
    const Real by_p = -g * mad(ratio, a - 2 * p, 2 * p);
    return {mad(2 * g, mad(-ratio, p, b), by_p), {0, -by_p, 2 * g * a, by_p}};
  }
};

// What an atom has from its bonds.
template <class Real>
struct Surroundings {
  Sums<Real, 1> density;
  Sums<Real, 3> t, t_norm, first;
  SecondMoment<Real> second;
  ThirdMoment<Real> third;

  template <class Visit>
  GALE_INLINE void each_moment(const Visit &visit) {
    visit(first);
    visit(second);
    visit(third);
  }
};

// How the embedding energy changes with what a bond adds.
template <class Real>
struct Response {
  Real by_density;
  Vec3<Real> t, by_t;  // the second over the norm of t
  Vec3<Real> by_moment;
};

template <class R>
struct MeamFormula {
  using Real = R;
  using Value = Sloped<Real>;
  // A bond's screening; later the derivative of the energy by its logarithm, if it is partial.
  static constexpr int notes = 1;

  Span<const MeamElement<Real>> species;
  Span<const MeamScreen<Real>> screens;
  Span<const Cubic<Real>> pairs;
  Span<const Real> scales;
  Axis<Real> axis;
  int types;
  Real cutoff, per_width, smoothing;
  Real widest;   // the squared distance of a third atom that screens, over the bond's
  Real near_sq;  // of the atoms that hide most long bonds; 0 if there are few of those
  bool averages_t, linear_below_zero;

  template <class Atom>
  GALE_INLINE Real screening(const Atom &atom, const Bond<Real> &j) const {
    Real product = j.r < cutoff ? 1 : 0;
    GALE_NO_UNROLL
    for (int slot = 0; slot < atom.count && product > 0; ++slot) {
      const Bond<Real> k = atom.bond(slot);
      const Ellipse<Real> ellipse(j, k);
      const MeamScreen<Real> c = screens[atom.angle_of(j, k)];
      if (k.site == j.site || !ellipse.is_within(c.most)) continue;
      const Real x = ellipse.is_within(c.least) ? 0 : ellipse.openness(c);
      product *= x > 0 ? smooth_step(x).value : 0;
    }
    return product;
  }

  // Under a long cutoff, the nearest atoms first show how far the bonds can reach.
  template <class Atom>
  GALE_INLINE void choose_bonds(Atom &atom) const {
    Real reach_sq = near_sq > 0 ? near_sq : widest * cutoff * cutoff;
    GALE_NO_UNROLL
    for (int round = near_sq > 0 ? 0 : 1; round < 2; ++round) {
      atom.choose_bonds([&](const Bond<Real> &j) { return j.rsq < reach_sq; });
      if (round == 1) break;
      Real longest = near_sq;
      atom.template each_listed<false>([&](const Bond<Real> &j) {
        if (j.rsq > longest && screening(atom, j) > 0) longest = j.rsq;
      });
      reach_sq = widest * atom.team.largest(longest);
      atom.team.meet();
    }
  }

  // With the slope of its logarithm.
  GALE_INLINE Value fade(Real r) const {
    const Real x = (cutoff - r) * per_width;
    if (!(x < 1)) return {1, 0};
    const Value step = smooth_step(x);
    return {step.value, -per_width * step.slope};
  }

  static GALE_INLINE Value density(const MeamElement<Real> &from, int l, Real r) {
    const Real weight = l == 0 ? from.density : from.density * from.angular_weight[l - 1];
    const Real value = weight * std::exp(from.beta[l] * mad(-r, from.per_length, Real(1)));
    return {value, -from.beta[l] * from.per_length * value};
  }

  // G, by which the angles scale the density.
  GALE_INLINE Value angular_factor(Real form, Real gamma) const {
    if (form == 1) return {std::exp(gamma / 2), std::exp(gamma / 2) / 2};
    if (form == 3) {
      const Real value = 2 / (1 + std::exp(-gamma));
      return {value, value * (2 - value) / 2};
    }
    const Real turn = -smoothing / (smoothing + 1);
    if (form >= 0 && gamma < turn) {
      const Real value =
          std::exp(smoothing / 2 * std::log(turn / gamma)) / std::sqrt(smoothing + 1);
      return {value, -smoothing * value / (2 * gamma)};
    }
    const Real root = std::sqrt(std::abs(1 + gamma));
    return {gamma < -1 ? -root : root, 1 / (2 * root)};
  }

  // It leaves the moments without their traces, and in units of the density.
  GALE_INLINE Real embed(const MeamElement<Real> &me, Surroundings<Real> &around,
                         Response<Real> &response) const {
    const Real rho = around.density[0];
    if (!(rho > Real(1e-20))) return 0;
    around.each_moment([&](auto &moment) { moment.scale(1 / rho); });
    around.second.remove_trace();
    around.third.remove_trace();
    const auto inverse = [&](int l) {
      return averages_t && std::abs(around.t_norm[l]) > Real(1e-20) ? 1 / around.t_norm[l] : 0;
    };
    const Vec3<Real> per_norm{inverse(0), inverse(1), inverse(2)};
    const Vec3<Real> t = averages_t ? componentwise(around.t.vector(0), per_norm) : three(me.t);
    const Vec3<Real> squares{dot(around.first.vector(0), around.first.vector(0)),
                             around.second.norm_sq(), around.third.norm_sq()};
    const Real gamma = dot(t, squares);
    const Value g = angular_factor(me.form, gamma);
    const Vec3<Real> shape = three(me.reference_shape);
    const Value reference =
        shape != Vec3<Real>{} ? angular_factor(me.form, dot(t, shape)) : Value{1, 0};
    const Real per_background = 1 / (me.background * reference.value);
    const Real mean = rho * g.value * per_background;

    Value energy{linear_below_zero ? -mean : 0, Real(linear_below_zero ? -1 : 0)};
    if (mean > 0) energy = {mean * std::log(mean), 1 + std::log(mean)};
    const Real pull = me.embedding * energy.slope * per_background;
    const Vec3<Real> by_t =
        mad(shape, -g.value * reference.slope / reference.value, squares * g.slope) * (pull * rho);
    response = {pull * mad(-2 * gamma, g.slope, g.value), t, componentwise(by_t, per_norm),
                t * (2 * pull * g.slope)};
    return me.embedding * energy.value;
  }

  static GALE_INLINE Vec3<Real> three(const Real (&v)[3]) { return {v[0], v[1], v[2]}; }

  template <class Atom>
  GALE_INLINE Surroundings<Real> survey(Atom &atom) const {
    Surroundings<Real> around;
    atom.each_bond([&](const Bond<Real> &j) {
      const Real screened = atom.note(j.slot) = screening(atom, j);
      if (screened == 0) return;
      const MeamElement<Real> &from = species[j.element];
      const Real weight = screened * fade(j.r).value;
      const Vec3<Real> u = j.d * j.inverse_r;
      const Real spherical = weight * density(from, 0, j.r).value;
      around.density[0] += spherical;
      around.t.set(0, mad(three(from.t), spherical, around.t.vector(0)));
      around.t_norm.set(0, mad(three(from.t_norm), spherical, around.t_norm.vector(0)));
      around.first.set(0, mad(u, weight * density(from, 1, j.r).value, around.first.vector(0)));
      around.second.add_direction(weight * density(from, 2, j.r).value, u);
      around.third.add_direction(weight * density(from, 3, j.r).value, u);
    });
    const auto join = [&](auto &sums) { atom.team.join(sums); };
    join(around.density);
    join(around.t);
    join(around.t_norm);
    around.each_moment(join);
    return around;
  }

  // With the screening held. Returns the derivative by its logarithm.
  template <class Load>
  GALE_INLINE Real load_bond(const Bond<Real> &j, int pair, Real weight,
                             const Surroundings<Real> &around, const Response<Real> &response,
                             Load &load) const {
    const MeamElement<Real> &from = species[j.element];
    const auto at = axis.find(j.r);
    const Cubic<Real> spline = pairs[pair * axis.intervals + at.interval];
    const Value half{spline.value(at.p) / 2, spline.slope(at.p) * axis.per_unit / 2};
    const Vec3<Real> shift = three(from.t) - componentwise(response.t, three(from.t_norm));
    Value radial = half + density(from, 0, j.r) * (response.by_density + dot(response.by_t, shift));

    const Vec3<Real> u = j.d * j.inverse_r;
    Vec3<Real> sideways{};
    const auto add_moment = [&](int l, const Vec3<Real> &contracted) {
      const Value strength = density(from, l, j.r) * response.by_moment[l - 1];
      const Real along = dot(contracted, u);
      radial = radial + strength * along;
      sideways = mad(mad(u, -along, contracted), Real(l) * strength.value, sideways);
    };
    add_moment(1, around.first.vector(0));
    add_moment(2, around.second.times(u));
    add_moment(3, around.third.times(u));

    const Value faded = fade(j.r);
    weight *= faded.value;
    load.add_pair(
        weight * half.value,
        mad(u, mad(radial.value, faded.slope, radial.slope), sideways * j.inverse_r) * weight);
    return weight * radial.value;
  }

  template <class Atom>
  GALE_INLINE void operator()(Atom &atom) const {
    const auto scale_with = [&](int type) { return scales[pair_index(types, atom.type, type)]; };
    choose_bonds(atom);
    Surroundings<Real> around = survey(atom);
    Response<Real> response{};
    atom.add_own_energy(scale_with(atom.type) * embed(species[atom.element], around, response));

    atom.load_each_bond([&](const Bond<Real> &j, auto &load) {
      const Real screened = atom.note(j.slot);
      if (screened == 0) return;
      const Real by_log =
          load_bond(j, atom.pair_with(j), screened * scale_with(j.type), around, response, load);
      atom.note(j.slot) = screened < 1 ? by_log : 0;
    });

    atom.load_each_bond([&](const Bond<Real> &j, auto &load) {
      const Real own = atom.note(j.slot);
      GALE_NO_UNROLL
      for (int slot = 0; slot < atom.count; ++slot) {
        const Real other = atom.note(slot);
        if (slot == j.slot || (own == 0 && other == 0)) continue;
        const Bond<Real> k = atom.bond(slot);
        const auto of_j = Ellipse<Real>(j, k).slopes(screens[atom.angle_of(j, k)], own);
        const auto of_k = Ellipse<Real>(k, j).slopes(screens[atom.angle_of(k, j)], other);
        if (of_j.rest.along_other == 0 && of_k.rest.along_other == 0) continue;
        load.add_pair(0, of_j.of_pair);
        load.add_angle(
            k, {0, of_j.rest.along + of_k.rest.along_other, of_j.rest.along_other + of_k.rest.along,
                of_j.rest.across + of_k.rest.across});
      }
    });
  }
};

template <class Real>
class Meam : public BondPotential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<MeamSpec>(any);
    double widest = 1.001;  // so that the longest bond is itself within reach
    for (const MeamScreen<double> &c : spec.screens) {
      if (c.most > 2) widest = larger(widest, c.most * c.most / (4 * (c.most - 1)));
    }
    set_elements(spec.elements, spec.cutoff * std::sqrt(widest));
    upload_rounded(species_, spec.species);
    upload_rounded(screens_, spec.screens);
    pairs_.upload(flatten<Real>(spec.pairs));
    upload_as(scales_, spec.scales, [](double scale) { return Real(scale); });
    const double near = spec.cutoff > 1.35 * spec.spacing ? 1.2 * spec.spacing : 0;
    formula_ = {species_.view(),
                screens_.view(),
                pairs_.view(),
                scales_.view(),
                {Real(spec.inverse_dr), static_cast<int>(spec.pairs.front().size())},
                types,
                Real(spec.cutoff),
                Real(1 / spec.cutoff_width),
                Real(spec.smoothing),
                Real(widest),
                Real(near * near),
                spec.averages_t,
                spec.linear_below_zero};
  }

  void evaluate(Workspace &work) override { sweep_bonds("gale::meam", work, formula_); }

 private:
  MeamFormula<Real> formula_{};
  Buffer<MeamElement<Real>> species_{"MEAM elements"};
  Buffer<MeamScreen<Real>> screens_{"MEAM screening"};
  Buffer<Cubic<Real>> pairs_{"MEAM pair splines"};
  Buffer<Real> scales_{"MEAM scales"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const MeamSpec & /*kind*/, Precision precision) {
  return in_precision<Meam>(precision);
}

}  // namespace gale
