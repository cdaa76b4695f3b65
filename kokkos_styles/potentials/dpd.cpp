// Dissipative particle dynamics: Groot and Warren, J. Chem. Phys. 107, 4423 (1997).
//
// Both atoms of a pair draw the same number, from their IDs and the step. So momentum is conserved,
// and the noise does not depend on the ranks.

#include <Random123/philox.h>

#include "potentials/spread.h"
#include "potentials/sweep.h"

namespace gale {
namespace {

template <class Real>
struct alignas(16) Mover {
  Vec3<Real> v;
  std::uint32_t id;
};

template <class Real>
struct FindMovers {
  Span<const SiteSource> images;
  Span<const Vec3d> v;
  Span<const int> tag, mask;
  Streaming streaming;
  Span<Mover<Real>> at_sites;

  GALE_INLINE void operator()(int site) const {
    const SiteSource image = images[site];
    Vec3d own = v[image.atom];
    if (image.shift != 0 && streaming.group_bit != 0 &&
        (mask[image.atom] & streaming.group_bit) != 0)
      own += streaming.rate * image.edges_away();
    at_sites[site] = {own.as<Real>(), static_cast<std::uint32_t>(tag[image.atom])};
  }
};

template <class Real>
struct DpdPass : Pass<Real> {
  static constexpr bool reads_trios = false, has_epilogue = true;
  static constexpr bool light = std::is_same_v<Real, float>;

  Span<const Mover<Real>> movers;
  Span<const DpdPair<Real>> table;
  SpecialFactors<Real> special, root_special;
  Real per_word;  // the noise's width, over 2^32
  std::uint32_t key;
  int types;

  struct Center {
    Mover<Real> own;
    int row;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {movers[site], pair_index(types, type, 0)};
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const DpdPair<Real> c = table[me.row + other.type];
    // As in stock, two atoms may coincide.
    if (!(other.rsq < c.cutoff * c.cutoff) || other.rsq < Real(1e-20)) return;
    const Mover<Real> its = movers[other.site];
    const philox2x32_ctr_t ids = {{smaller(me.own.id, its.id), larger(me.own.id, its.id)}};
    const Real noise = per_word * Real(static_cast<std::int32_t>(philox2x32(ids, {{key}}).v[0]));

    const Real inverse_r = inverse_sqrt(other.rsq);
    const Real weight = 1 - other.rsq * inverse_r / c.cutoff;
    const Real coupling = root_special[other.level] * c.root_friction * weight;
    const Real parting = dot(other.d, me.own.v - its.v) * inverse_r;
    const Real repulsion = special[other.level] * c.repulsion * weight;
    sum.add_central(mad(coupling, mad(-coupling, parting, noise), repulsion) * inverse_r, other.d);
    sum.add_pair_energy(van_der_waals, repulsion * weight * c.cutoff / 2);
  }
};

template <class Real>
class Dpd : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    types_ = types;
    upload_rounded(table_, std::get<DpdSpec>(any).pairs);
  }

  void evaluate(Workspace &work) override {
    const PairBath &bath = work.request.bath;
    movers_.resize(work.sites.count());
    for_each_site(
        "gale::find_movers", work,
        FindMovers<Real>{work.sites.images().view(), work.atoms.v.view(), work.atoms.tag.view(),
                         work.atoms.mask.view(), bath.streaming, movers_.span()});
    std::array<double, 4> roots = work.request.special_lj;
    for (double &factor : roots) factor = std::sqrt(factor);
    // A uniform deviate has the variance 1/12.
    sweep("gale::dpd", work, work.neighbors,
          DpdPass<Real>{{},
                        movers_.view(),
                        table_.view(),
                        SpecialFactors<Real>(work.request.special_lj),
                        SpecialFactors<Real>(roots),
                        Real(std::sqrt(12 * bath.variance) * 0x1p-32),
                        bath.key,
                        types_});
  }

 private:
  int types_ = 0;
  Buffer<DpdPair<Real>> table_{"DPD coefficients"};
  Buffer<Mover<Real>> movers_{"sites' velocities"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const DpdSpec & /*kind*/, Precision precision) {
  return in_precision<Dpd>(precision);
}

}  // namespace gale
