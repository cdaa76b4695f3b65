// The angular-dependent potential: Mishin, Mehl and Papaconstantopoulos, Acta Mater. 53, 4029
// (2005). It is EAM with the squares of each atom's dipole and quadrupole.

#include "potentials/multipoles.h"
#include "potentials/splines.h"
#include "potentials/spread.h"
#include "potentials/sweep.h"

namespace gale {
namespace {

// What the forces need of an atom.
template <class Real>
struct alignas(16) Distortion {
  Vec3<Real> dipole;
  Real slope;                     // of the embedding energy
  SecondMoment<Real> quadrupole;  // without its trace
};

template <class Real>
struct StoreDistortion {
  Span<Distortion<Real>> at_sites;

  GALE_INLINE void operator()(int site, const Distortion<double> &exact) const {
    Distortion<Real> own{exact.dipole.as<Real>(), Real(exact.slope), {}};
    GALE_UNROLL
    for (int k = 0; k < 6; ++k) own.quadrupole[k] = Real(exact.quadrupole[k]);
    at_sites[site] = own;
  }
};

template <class Real>
struct AdpSplines {
  Span<const AdpSpec::Pair> of_types;
  Span<const Cubic<Real>> densities, pairs, dipoles, quadrupoles;
  Axis<Real> axis;
  Real cutoff_sq;
  int types;

  GALE_INLINE Sloped<Real> read(Span<const Cubic<Real>> kind, int spline, Real r) const {
    const auto at = axis.find(r);
    const Cubic<Real> cubic = kind[spline * axis.intervals + at.interval];
    return {cubic.value(at.p), cubic.slope(at.p) * axis.per_unit};
  }
};

template <class Real>
struct DistortionPass : Pass<Real> {
  static constexpr bool reads_trios = false, gives_forces = false;
  static constexpr bool light = std::is_same_v<Real, float>;
  enum Extra : std::uint8_t { density, dipole, quadrupole = dipole + 3 };
  static constexpr int extras = quadrupole + 6;

  AdpSplines<Real> splines;
  Span<const Cubic<double>> embeddings;
  Span<const int> embedding_of;
  Axis<double> density_axis;
  Span<Distortion<double>> distortions;  // by atom
  Span<double> energies;
  StoreDistortion<Real> store;

  struct Center {
    int site, type;
  };
  GALE_INLINE Center center(int site, int type) const { return {site, type}; }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    if (!(other.rsq < splines.cutoff_sq)) return;
    const AdpSpec::Pair of = splines.of_types[pair_index(splines.types, me.type, other.type)];
    const Real r = std::sqrt(other.rsq);
    SecondMoment<Real> moment;
    moment.add_direction(splines.read(splines.quadrupoles, of.quadrupole, r).value, other.d);
    sum.extra[density] += splines.read(splines.densities, of.density, r).value;
    sum.extra.set(dipole, mad(other.d, splines.read(splines.dipoles, of.dipole, r).value,
                              sum.extra.vector(dipole)));
    GALE_UNROLL
    for (int k = 0; k < 6; ++k) sum.extra[quadrupole + k] += moment[k];
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    const auto at = density_axis.find(sum.extra[density]);
    const Cubic<double> embedding =
        embeddings[embedding_of[me.type] * density_axis.intervals + at.interval];
    Distortion<double> own{sum.extra.vector(dipole).template as<double>(),
                           embedding.slope(at.p) * density_axis.per_unit,
                           {}};
    GALE_UNROLL
    for (int k = 0; k < 6; ++k) own.quadrupole[k] = sum.extra[quadrupole + k];
    own.quadrupole.remove_trace();
    energies[atom] =
        embedding.value(at.p) + (dot(own.dipole, own.dipole) + own.quadrupole.norm_sq()) / 2;
    store(me.site, distortions[atom] = own);
  }

  GALE_INLINE void skip(int site, int atom) const { store(site, distortions[atom] = {}); }
};

template <class Real>
struct AdpForcePass : Pass<Real> {
  static constexpr bool reads_trios = false, has_epilogue = true, light = false;

  AdpSplines<Real> splines;
  Span<const Distortion<Real>> distortions;  // by site
  Span<const double> energies;

  struct Center {
    int type;
    Distortion<Real> own;
  };
  GALE_INLINE Center center(int site, int type) const { return {type, distortions[site]}; }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    if (!(other.rsq < splines.cutoff_sq)) return;
    const AdpSpec::Pair of = splines.of_types[pair_index(splines.types, me.type, other.type)];
    const int given = splines.of_types[pair_index(splines.types, other.type, me.type)].density;
    const Distortion<Real> its = distortions[other.site];
    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real r = other.rsq * inverse_r;
    const Sloped<Real> energy =
        splines.read(splines.pairs, of.pair, r) * Sloped<Real>{inverse_r, -inverse_r * inverse_r};
    const Sloped<Real> u = splines.read(splines.dipoles, of.dipole, r);
    const Sloped<Real> w = splines.read(splines.quadrupoles, of.quadrupole, r);
    const Real taken = splines.read(splines.densities, of.density, r).slope;
    const Real passed =
        given == of.density ? taken : splines.read(splines.densities, given, r).slope;

    const Vec3<Real> dipoles = me.own.dipole - its.dipole;
    const Vec3<Real> strained = me.own.quadrupole.times(other.d) + its.quadrupole.times(other.d);
    const Real slope = mad(me.own.slope, taken, mad(its.slope, passed, energy.slope)) +
                       dot(mad(dipoles, u.slope, strained * w.slope), other.d);
    sum.add_force(-mad(other.d, slope * inverse_r, mad(dipoles, u.value, strained * (2 * w.value))),
                  other.d);
    sum.add_pair_energy(van_der_waals, energy.value);
  }

  template <class Sum>
  GALE_INLINE void finish(const Center & /*me*/, int atom, Sum &sum) const {
    sum.add_own_energy(van_der_waals, energies[atom]);
  }
};

template <class Real>
class Adp : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<AdpSpec>(any);
    of_types_.upload(spec.splines_of);
    embedding_of_.upload(spec.embedding_of);
    embeddings_.upload(flatten<double>(spec.embeddings));
    densities_.upload(flatten<Real>(spec.densities));
    pairs_.upload(flatten<Real>(spec.pairs));
    dipoles_.upload(flatten<Real>(spec.dipoles));
    quadrupoles_.upload(flatten<Real>(spec.quadrupoles));
    density_axis_ = {spec.inverse_drho, static_cast<int>(spec.embeddings.front().size())};
    splines_ = {of_types_.view(),
                densities_.view(),
                pairs_.view(),
                dipoles_.view(),
                quadrupoles_.view(),
                {Real(spec.inverse_dr), static_cast<int>(spec.densities.front().size())},
                Real(spec.cutoff_sq),
                types};
  }

  void evaluate(Workspace &work) override {
    distortions_.resize(work.atoms.total);
    energies_.resize(work.atoms.owned);
    at_sites_.resize(work.sites.count());
    const StoreDistortion<Real> store{at_sites_.span()};
    sweep("gale::adp_distortion", work, work.neighbors,
          DistortionPass<Real>{{},
                               splines_,
                               embeddings_.view(),
                               embedding_of_.view(),
                               density_axis_,
                               distortions_.span(),
                               energies_.span(),
                               store});
    spread_to_ghosts(work, distortions_, store);
    sweep("gale::adp_force", work, work.neighbors,
          AdpForcePass<Real>{{}, splines_, at_sites_.view(), energies_.view()});
  }

  double reach() const override { return std::sqrt(double{splines_.cutoff_sq}); }
  bool is_pairwise() const override { return false; }

 private:
  AdpSplines<Real> splines_{};
  Axis<double> density_axis_{};
  Buffer<AdpSpec::Pair> of_types_{"ADP type pairs"};
  Buffer<int> embedding_of_{"ADP types"};
  Buffer<Cubic<double>> embeddings_{"ADP splines"};
  Buffer<Cubic<Real>> densities_{"ADP splines"}, pairs_{"ADP splines"}, dipoles_{"ADP splines"},
      quadrupoles_{"ADP splines"};
  Buffer<Distortion<double>> distortions_{"ADP distortions"};
  Buffer<Distortion<Real>> at_sites_{"sites' ADP distortions"};
  Buffer<double> energies_{"ADP embedding energies"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const AdpSpec & /*kind*/, Precision precision) {
  return in_precision<Adp>(precision);
}

}  // namespace gale
