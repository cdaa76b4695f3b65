// The Gay-Berne potential for unlike biaxial ellipsoids: Berardi, Fava and Zannoni, Chem. Phys.
// Lett. 297, 8 (1998); Everaers and Ejtehadi, Phys. Rev. E 67, 041710 (2003). The closed form of
// the force and torque, and its symbols, are in docs/pair_gayberne.md.

#include <algorithm>

#include "potentials/frames.h"
#include "potentials/gay_berne_uniaxial.h"
#include "potentials/spread.h"
#include "potentials/sweep.h"
#include "potentials/van_der_waals.h"

namespace gale {
namespace {

template <class Real>
struct Orient {
  Span<const SiteSource> images;
  Span<const int> type;
  Span<const Quaternion> orientation;
  Span<const GayBerneSpec::Shape> shapes;
  Frames<Real> frames;

  GALE_INLINE void operator()(int site) const {
    const int atom = images[site].atom;
    const GayBerneSpec::Shape shape = shapes[type[atom]];
    const Rotation rotation(shape.sphere ? Quaternion{1, 0, 0, 0} : orientation[atom]);
    frames.store(site, rotation.tensor<Real>(shape.axes_sq), rotation.tensor<Real>(shape.well));
  }
};

template <class Real>
struct alignas(16) Coefficients {
  Real cutoff_sq, sigma, four_epsilon;
  Real measures;  // 2 s_i s_j; 0 for two spheres, which are a Lennard-Jones pair
};

template <class Real>
struct GayBernePass : Pass<Real> {
  static constexpr bool reads_trios = false;
  static constexpr bool light = false;
  static constexpr int blocks_with_tally = std::is_same_v<Real, float> ? 6 : 0;
  static constexpr int extras = 9;  // the torque's first two terms, then the sum of U / G

  Frames<Real> frames;
  Span<const Coefficients<Real>> table;
  Span<const typename LennardJones<Real>::Coefficients> spheres;
  Span<const GayBerneSpec::Shape> shapes;
  Span<Vec3d> torque;
  SpecialFactors<Real> special;
  Real gamma, half_upsilon, mu;
  int types;

  struct Center {
    Frame<Real> frame;
    int type, row;
  };

  GALE_INLINE Center center(int site, int type) const {
    return {frames.load(site), type, pair_index(types, type, 0)};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const Coefficients<Real> c = table[me.row + other.type];
    const Real factor = special[other.level];
    if (!(other.rsq < c.cutoff_sq) || factor == 0) return;
    if (c.measures == 0) return add_lennard_jones(spheres[me.row + other.type], factor, other, sum);

    // k and m are kept without their scalar factors, so that the divisions and roots overlap.
    const Frame<Real> theirs = frames.load(other.site);
    const Vec3<Real> &d = other.d;
    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real inverse_rsq = inverse_r * inverse_r;

    const Symmetric<Real> shape = me.frame.shape + theirs.shape;
    const Symmetric<Real> shape_adjugate = shape.adjugate();
    const Real det = dot(shape.column(0), shape_adjugate.column(0));
    const Real inverse_det = 1 / det;
    const Vec3<Real> k = shape_adjugate * d;
    const Real per_k = 1 / dot(d, k);
    const Real contact = std::sqrt(2 * det * other.rsq * per_k);

    const Symmetric<Real> well = me.frame.well + theirs.well;
    const Symmetric<Real> well_adjugate = well.adjugate();
    const Vec3<Real> m = well_adjugate * d;
    const Real along_m = dot(d, m);
    const Real inverse_well = 1 / dot(well.column(0), well_adjugate.column(0));
    const Real p = along_m * inverse_rsq * inverse_well;

    const Real inverse_gap = 1 / mad(other.rsq, inverse_r, mad(gamma, c.sigma, -contact));
    const Real rho = c.sigma * inverse_gap;
    const Real rho6 = (rho * rho * rho) * (rho * rho * rho);
    const Real weight =
        factor * c.four_epsilon * rho6 * powers(c.measures * inverse_det, half_upsilon, 2 * p, mu);
    const Real energy = weight * (rho6 - 1);
    const Real slope = weight * inverse_gap * mad(Real(-12), rho6, Real(6));
    const Real g = slope * contact;
    const Real h = 2 * mu * energy;

    const Vec3<Real> gk = k * (g * per_k);
    const Vec3<Real> hm = m * (h * (1 / along_m));
    sum.add_force(mad(d, mad(g + h, inverse_rsq, -slope * inverse_r), -(gk + hm)), d);
    sum.add_pair_energy(van_der_waals, energy);

    sum.extra.set(0, sum.extra.vector(0) + cross(me.frame.shape * k, gk) * inverse_det +
                         cross(me.frame.well * m, hm) * inverse_well);
    const Real scale = energy * inverse_det;
    const Symmetric<Real> &a = shape_adjugate;
    sum.extra.set(3, mad(Vec3<Real>{a.xx, a.yy, a.zz}, scale, sum.extra.vector(3)));
    sum.extra.set(6, mad(Vec3<Real>{a.xy, a.xz, a.yz}, scale, sum.extra.vector(6)));
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    const auto &e = sum.extra;
    const Symmetric<Real> weighted{e[3], e[4], e[5], e[6], e[7], e[8]};
    Vec3<Real> total = e.vector(0);
    GALE_UNROLL
    for (int c = 0; c < 3; ++c) {
      total = mad(cross(me.frame.shape.column(c), weighted.column(c)), 2 * half_upsilon, total);
    }
    torque[atom] = shapes[me.type].sphere ? Vec3d{} : total.template as<double>();
  }

  GALE_INLINE void skip(int /*site*/, int atom) const { torque[atom] = {}; }
};

template <class Real>
class GayBerne : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<GayBerneSpec>(any);
    types_ = types;
    gamma_ = spec.gamma;
    half_upsilon_ = spec.half_upsilon;
    mu_ = spec.mu;
    uniaxial_ = std::all_of(spec.shapes.begin() + 1, spec.shapes.end(), suits_uniaxial_kernel);
    uniaxial_ ? set_uniaxial(spec) : set_biaxial(spec);
    upload_as(spheres_, spec.pairs, [](const GayBerneSpec::Pair &pair) {
      return LennardJones<Real>::convert(pair.spheres);
    });
  }

  void evaluate(Workspace &work) override {
    const OnAllThreads threaded;
    uniaxial_ ? evaluate_uniaxial(work) : evaluate_biaxial(work);
  }

  bool has_torque() const override { return true; }

 private:
  template <class Out, class Make>
  std::vector<Out> by_types(const GayBerneSpec &spec, const Make &make) const {
    std::vector<Out> table(table_size(types_));
    for (int i = 1; i <= types_; ++i) {
      for (int j = 1; j <= types_; ++j) {
        const int pair = pair_index(types_, i, j);
        table[pair] = make(spec.shapes[i], spec.shapes[j], spec.pairs[pair]);
      }
    }
    return table;
  }

  void set_uniaxial(const GayBerneSpec &spec) {
    upload_as(axes_, spec.shapes, [](const GayBerneSpec::Shape &shape) {
      return shape.sphere ? -1 : axis_of_symmetry(shape).value_or(0);
    });
    const auto table = by_types<UniaxialPair<Real>>(spec, UniaxialPair<Real>::of);
    uniaxial_table_.upload(table);
    first_pair_ = table[pair_index(types_, 1, 1)];
    reach_sq_ = 0;
    for (const auto &pair : table) reach_sq_ = larger(reach_sq_, pair.cutoff_sq);
  }

  void set_biaxial(const GayBerneSpec &spec) {
    shapes_.upload(spec.shapes);
    table_.upload(
        by_types<Coefficients<Real>>(spec, [](const auto &a, const auto &b, const auto &pair) {
          return Coefficients<Real>{Real(pair.spheres.cutoff_sq), Real(pair.sigma),
                                    Real(4 * pair.epsilon),
                                    Real(a.sphere && b.sphere ? 0 : 2 * a.measure * b.measure)};
        }));
  }

  void evaluate_uniaxial(Workspace &work) {
    directors_.resize(work.sites.count());
    for_each_site("gale::gayberne_axes", work,
                  Direct<Real>{work.sites.images().view(), work.atoms.type.view(),
                               work.atoms.orientation.view(), axes_.view(), directors_.span()});
    const auto run = [&](auto one_type) {
      sweep("gale::gayberne_uniaxial", work, work.neighbors,
            UniaxialPass<Real, decltype(one_type)::value>{
                {},
                directors_.view(),
                uniaxial_table_.view(),
                first_pair_,
                spheres_.view(),
                work.atoms.torque.span(),
                SpecialFactors<Real>(work.request.special_lj),
                gamma_,
                half_upsilon_,
                mu_,
                reach_sq_,
                types_});
    };
    types_ == 1 && first_pair_.measures != 0 ? run(std::true_type{}) : run(std::false_type{});
  }

  void evaluate_biaxial(Workspace &work) {
    const int sites = work.sites.count();
    quads_.resize(std::size_t{3} * sites);
    const Frames<Real> frames{quads_.span(), sites};
    for_each_site("gale::gayberne_frames", work,
                  Orient<Real>{work.sites.images().view(), work.atoms.type.view(),
                               work.atoms.orientation.view(), shapes_.view(), frames});
    sweep("gale::gayberne", work, work.neighbors,
          GayBernePass<Real>{{},
                             frames,
                             table_.view(),
                             spheres_.view(),
                             shapes_.view(),
                             work.atoms.torque.span(),
                             SpecialFactors<Real>(work.request.special_lj),
                             gamma_,
                             half_upsilon_,
                             mu_,
                             types_});
  }

  int types_ = 0;
  bool uniaxial_ = false;
  Real reach_sq_ = 0;
  UniaxialPair<Real> first_pair_{};
  Buffer<int> axes_{"Gay-Berne axes"};
  Buffer<UniaxialPair<Real>> uniaxial_table_{"Gay-Berne coefficients"};
  Buffer<Director<Real>> directors_{"Gay-Berne directors"};
  Real gamma_ = 0, half_upsilon_ = 0, mu_ = 0;
  Buffer<GayBerneSpec::Shape> shapes_{"Gay-Berne shapes"};
  Buffer<Coefficients<Real>> table_{"Gay-Berne coefficients"};
  Buffer<typename LennardJones<Real>::Coefficients> spheres_{"Lennard-Jones coefficients"};
  Buffer<typename Frames<Real>::Quad> quads_{"Gay-Berne frames"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const GayBerneSpec & /*kind*/, Precision precision) {
  return in_precision<GayBerne>(precision);
}

}  // namespace gale
