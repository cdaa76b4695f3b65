// Bond-order potentials: Tersoff, Phys. Rev. B 37, 6991 (1988) and 39, 5566 (1989); as modified by
// Kumagai et al., Comput. Mater. Sci. 39, 457 (2007), and Purja Pun and Mishin, Phys. Rev. B 95,
// 224103 (2017); and with the nuclear repulsion of Ziegler, Biersack and Littmark (1985).

#include "potentials/bond_sweep.h"

namespace gale {
namespace {

template <class R>
struct TersoffFormula {
  using Real = R;
  using Value = Sloped<Real>;
  enum Note : std::uint8_t { by_zeta, order };
  static constexpr int notes = 2;

  Span<const TersoffPair<Real>> pairs;
  Span<const TersoffAngle<Real>> angles;
  Span<const Real> reach_sq;  // by pair: of any term that such a bond has a part in
  Real shift;
  bool modified, with_nuclei;

  // As a squared sine, it keeps its digits where it is small.
  GALE_INLINE Value fade(Real r, Real cutoff, Real rate) const {
    const Real phase = (cutoff - r) * rate;
    if (!(phase < Real(M_PI / 2))) return {1, 0};
    const Real sine = std::sin(phase);
    const Value plain{sine * sine, -2 * rate * sine * std::cos(phase)};
    if (!modified) return plain;
    return {plain.value * plain.value * mad(Real(-2), plain.value, Real(3)),
            6 * plain.value * (1 - plain.value) * plain.slope};
  }

  GALE_INLINE Value angular(const TersoffAngle<Real> &c, Real cosine) const {
    const Real x = cosine - c.h;
    const Real inverse = 1 / mad(x, x, c.width);
    Value term{x * x * inverse, 2 * x * c.width * inverse * inverse};
    if (modified) {
      const Real bump = c.bump * std::exp(-c.narrowing * x * x);
      term = term * Value{1 + bump, -2 * c.narrowing * x * bump};
    }
    return {mad(c.rise, term.value, c.base), c.rise * term.slope};
  }

  // Stock caps it at 1e30.
  static GALE_INLINE Value imbalance(const TersoffAngle<Real> &c, Real difference) {
    if (c.lambda3 == 0) return {1, 0};
    const Real x = c.lambda3 * difference;
    const Real square = c.m == 3 ? x * x : 1;
    const Real value = x * square > Real(69.0776) ? Real(1e30) : std::exp(x * square);
    return {value, c.m * c.lambda3 * square * value};
  }

  // What a second bond adds to the zeta of a first.
  struct Rival {
    Real value, by_r, by_own_r, by_cosine;
  };
  GALE_INLINE Rival rival(int angle, Real r, Real own_r, Real cosine) const {
    const TersoffAngle<Real> c = angles[angle];
    if (!(own_r + shift < c.cutoff)) return {};
    const Value near = fade(own_r + shift, c.cutoff, c.fade_rate);
    const Value bent = angular(c, cosine);
    const Value uneven = imbalance(c, r - own_r);
    const Real by_r = near.value * bent.value * uneven.slope;
    return {near.value * bent.value * uneven.value, by_r,
            mad(near.slope * bent.value, uneven.value, -by_r),
            near.value * bent.slope * uneven.value};
  }

  // By logarithms, since zeta^n overflows a float.
  static GALE_INLINE Value bond_order(const TersoffPair<Real> &c, Real zeta) {
    if (zeta < Real(1e-30)) return {1, 0};
    const Real x = c.n * std::log(zeta);
    const Real small = std::exp(-std::abs(x));
    const Real value = std::exp(-c.order_exponent * (larger(x, Real(0)) + std::log(1 + small)));
    return {value, -c.n * c.order_exponent * value * (x > 0 ? 1 : small) / ((1 + small) * zeta)};
  }

  // From the nuclei to the electrons.
  static GALE_INLINE Value switched_on(const TersoffPair<Real> &c, Real r) {
    const Real value = 1 / (1 + std::exp(c.switch_rate * (c.switch_at - r)));
    return {value, c.switch_rate * value * (1 - value)};
  }

  GALE_INLINE Value attraction(const TersoffPair<Real> &c, Real r) const {
    const Value plain =
        decay(-c.attraction, c.attraction_decay, r) * fade(r, c.cutoff, c.fade_rate);
    return with_nuclei ? plain * switched_on(c, r) : plain;
  }

  GALE_INLINE Value repulsion(const TersoffPair<Real> &c, Real r) const {
    const Value plain = (decay(c.repulsion, c.repulsion_decay, r) + Value{c.constant, 0}) *
                        fade(r, c.cutoff, c.fade_rate);
    if (!with_nuclei) return plain;
    const auto shell = [&](double weight, double rate) {
      return decay(Real(weight), Real(rate) * c.per_screen, r);
    };
    const Value nuclei = (shell(0.1818, 3.2) + shell(0.5099, 0.9423) + shell(0.2802, 0.4029) +
                          shell(0.02817, 0.2016)) *
                         Value{c.nuclei / r, -c.nuclei / (r * r)};
    const Value on = switched_on(c, r);
    return plain * on + nuclei * Value{1 - on.value, -on.slope};
  }

  template <class Atom>
  GALE_INLINE void operator()(Atom &atom) const {
    atom.choose_bonds([&](const Bond<Real> &j) { return j.rsq < reach_sq[atom.pair_with(j)]; });

    atom.each_bond([&](const Bond<Real> &j) {
      Real zeta = 0;
      atom.each_other(j, [&](const Bond<Real> &k) {
        zeta += rival(atom.angle_of(j, k), j.r, k.r, j.cosine_with(k)).value;
      });
      const TersoffPair<Real> &c = pairs[atom.pair_with(j)];
      const Real r = j.r + shift;
      const Value b = bond_order(c, zeta);
      atom.note(j.slot, order) = b.value;
      atom.note(j.slot, by_zeta) = r < c.cutoff ? attraction(c, r).value * b.slope / 2 : 0;
    });

    atom.load_each_bond([&](const Bond<Real> &j, auto &load) {
      const TersoffPair<Real> &c = pairs[atom.pair_with(j)];
      if (const Real r = j.r + shift; r < c.cutoff) {
        const Value term =
            repulsion(c, r) * atom.share_of(j) + attraction(c, r) * (atom.note(j.slot, order) / 2);
        load.add_pair(term.value, term.slope * j.inverse_r);
      }
      const Real own = atom.note(j.slot, by_zeta);
      atom.each_other(j, [&](const Bond<Real> &k) {
        const Real cosine = j.cosine_with(k);
        const Real other = atom.note(k.slot, by_zeta);
        const Rival of_j = rival(atom.angle_of(j, k), j.r, k.r, cosine);
        const Rival of_k = rival(atom.angle_of(k, j), k.r, j.r, cosine);
        load.add_angle(k, AngleTerm<Real>::from_slopes(
                              j, k, cosine, 0, mad(own, of_j.by_r, other * of_k.by_own_r),
                              mad(own, of_j.by_own_r, other * of_k.by_r),
                              mad(own, of_j.by_cosine, other * of_k.by_cosine)));
      });
    });
  }
};

template <class Real>
class Tersoff : public BondPotential {
 public:
  void set(int /*types*/, const PotentialSpec &any) override {
    const auto &spec = std::get<TersoffSpec>(any);
    const std::size_t count = spec.elements.count;
    std::vector<double> reaches(spec.pairs.size());
    for (std::size_t k = 0; k < spec.angles.size(); ++k) {
      double &reach = reaches[k / count / count * count + k % count];
      reach = larger(reach, spec.angles[k].cutoff - spec.shift);
    }
    set_elements(spec.elements, *std::max_element(reaches.begin(), reaches.end()));
    upload_as(reach_sq_, reaches, [](double reach) { return Real(reach * reach); });
    upload_rounded(pairs_, spec.pairs);
    upload_rounded(angles_, spec.angles);
    formula_ = {pairs_.view(),    angles_.view(), reach_sq_.view(),
                Real(spec.shift), spec.modified,  spec.with_nuclei};
  }

  void evaluate(Workspace &work) override { sweep_bonds("gale::tersoff", work, formula_); }

 private:
  TersoffFormula<Real> formula_{};
  Buffer<TersoffPair<Real>> pairs_{"Tersoff pairs"};
  Buffer<TersoffAngle<Real>> angles_{"Tersoff angles"};
  Buffer<Real> reach_sq_{"Tersoff reaches"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const TersoffSpec & /*kind*/, Precision precision) {
  return in_precision<Tersoff>(precision);
}

}  // namespace gale
