// The Gay-Berne potential for unlike biaxial ellipsoids: Berardi, Fava and Zannoni, Chem. Phys.
// Lett. 297, 8 (1998); Everaers and Ejtehadi, Phys. Rev. E 67, 041710 (2003).

#include <algorithm>

#include "potentials/gay_berne_biaxial.h"
#include "potentials/gay_berne_uniaxial.h"
#include "potentials/spread.h"
#include "potentials/sweep.h"

namespace gale {
namespace {

template <class Real>
class GayBerne : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<GayBerneSpec>(any);
    types_ = types;
    gamma_ = spec.gamma;
    half_upsilon_ = spec.half_upsilon;
    mu_ = spec.mu;
    std::vector<int> axes(types + 1);
    uniaxial_ = true;
    for (int i = 1; i <= types; ++i) {
      const std::optional<int> axis = common_axis(spec, i);
      uniaxial_ = uniaxial_ && axis;
      axes[i] = axis.value_or(0);
    }
    uniaxial_ ? set_uniaxial(spec, axes) : set_biaxial(spec);
    for (int i = 1; i <= types; ++i)
      axes[i] = spec.shapes[i].sphere ? -1 : uniaxial_ ? axes[i] : shortest_axis(spec.shapes[i]);
    axes_.upload(axes);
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
  // With the wells that it shows to the other type.
  GayBerneSpec::Shape facing(const GayBerneSpec &spec, int type, int other) const {
    GayBerneSpec::Shape shape = spec.shapes[type];
    const int pair = pair_index(types_, type, other);
    if (!spec.wells.empty() && spec.pairs[pair].spheres.cutoff_sq > 0)
      shape.well = spec.wells[pair];
    return shape;
  }

  std::optional<int> common_axis(const GayBerneSpec &spec, int type) const {
    for (int axis = 0; axis < 3; ++axis) {
      bool suits = true;
      for (int other = 1; other <= (spec.wells.empty() ? 1 : types_); ++other)
        suits = suits && suits_uniaxial_kernel(facing(spec, type, other), axis);
      if (suits) return axis;
    }
    return {};
  }

  template <class Out, class Make>
  std::vector<Out> by_types(const GayBerneSpec &spec, const Make &make) const {
    std::vector<Out> table(table_size(types_));
    for (int i = 1; i <= types_; ++i) {
      for (int j = 1; j <= types_; ++j) {
        const int pair = pair_index(types_, i, j);
        table[pair] = make(i, j, facing(spec, i, j), facing(spec, j, i), spec.pairs[pair]);
      }
    }
    return table;
  }

  void set_uniaxial(const GayBerneSpec &spec, const std::vector<int> &axes) {
    const auto table = by_types<UniaxialPair<Real>>(
        spec, [&](int i, int j, const auto &a, const auto &b, const auto &pair) {
          return UniaxialPair<Real>::of(a, axes[i], b, axes[j], pair);
        });
    uniaxial_table_.upload(table);
    first_pair_ = table[pair_index(types_, 1, 1)];
    reach_sq_ = 0;
    for (const auto &pair : table) reach_sq_ = larger(reach_sq_, pair.cutoff_sq);
  }

  void set_biaxial(const GayBerneSpec &spec) {
    const auto table = by_types<BiaxialPair<Real>>(
        spec,
        [](int /*i*/, int /*j*/, const auto &...given) { return BiaxialPair<Real>::of(given...); });
    biaxial_table_.upload(table);
    first_biaxial_pair_ = table[pair_index(types_, 1, 1)];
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
    long_axes_.resize(work.sites.count());
    for_each_site(
        "gale::gayberne_frames", work,
        FindLongAxes<Real>{work.sites.images().view(), work.atoms.type.view(),
                           work.atoms.orientation.view(), axes_.view(), long_axes_.span()});
    const auto run = [&](auto one_type) {
      sweep("gale::gayberne", work, work.neighbors,
            BiaxialPass<Real, decltype(one_type)::value>{
                {},
                long_axes_.view(),
                biaxial_table_.view(),
                first_biaxial_pair_,
                spheres_.view(),
                work.atoms.torque.span(),
                SpecialFactors<Real>(work.request.special_lj),
                gamma_,
                half_upsilon_,
                mu_,
                types_});
    };
    types_ == 1 && first_biaxial_pair_.measures != 0 ? run(std::is_same<Real, float>{})
                                                     : run(std::false_type{});
  }

  int types_ = 0;
  bool uniaxial_ = false;
  Real gamma_ = 0, half_upsilon_ = 0, mu_ = 0, reach_sq_ = 0;
  Buffer<int> axes_{"Gay-Berne axes"};  // by type: that of symmetry, or else the shortest
  Buffer<typename LennardJones<Real>::Coefficients> spheres_{"Lennard-Jones coefficients"};
  UniaxialPair<Real> first_pair_{};
  Buffer<UniaxialPair<Real>> uniaxial_table_{"Gay-Berne coefficients"};
  Buffer<Director<Real>> directors_{"Gay-Berne directors"};
  BiaxialPair<Real> first_biaxial_pair_{};
  Buffer<BiaxialPair<Real>> biaxial_table_{"Gay-Berne coefficients"};
  Buffer<TwoLongAxes<Real>> long_axes_{"Gay-Berne frames"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const GayBerneSpec & /*kind*/, Precision precision) {
  return in_precision<GayBerne>(precision);
}

}  // namespace gale
