#include "base/catalog.h"

#ifdef GALE_HAS_ASPHERE

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/instance.h"
#include "pair/pair_gale.h"
#include "pair_resquared.h"

namespace gale {
namespace {

class PairReSquaredGale : public PairGale<LAMMPS_NS::PairRESquared> {
 public:
  using PairGale::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.atoms_for_gpu = 64;
    traits.host_beats_stock = true;
    traits.oriented = true;
    return traits;
  }

  // For a pair without coefficients, stock takes those of j and i, which nothing has set.
  double init_one(int i, int j) override {
    if (i != j && setflag[i][j] == 0 && driver().on_engine()) {
      setflag[j][i] = 0;
      if (setflag[i][i] != 0 && setflag[j][j] != 0 && is_sphere(i) && is_sphere(j)) mix(j, i);
    }
    return PairGale::init_one(i, j);
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    ReSquaredSpec spec;
    spec.shapes.assign(pairs.types + 1, {{0, 0, 0}, {1, 1, 1}});
    spec.pairs = pairs.table([&](int i, int j) {
      if (!is_sphere(i)) {
        spec.shapes[i] = {{shape1[i][0], shape1[i][1], shape1[i][2]},
                          {well[i][0], well[i][1], well[i][2]}};
      }
      return ReSquaredSpec::Pair{cutsq[i][j], epsilon[i][j], sigma[i][j], offset[i][j]};
    });
    return spec;
  }

 private:
  void mix(int i, int j) {
    epsilon[i][j] = mix_energy(epsilon[i][i], epsilon[j][j], sigma[i][i], sigma[j][j]);
    sigma[i][j] = mix_distance(sigma[i][i], sigma[j][j]);
    cut[i][j] = mix_distance(cut[i][i], cut[j][j]);
    if (std::exchange(mixing_noted_, true)) return;
    note(lmp,
         fmt::format("resquared mixes the spheres of types {} and {} as LAMMPS's manual says, "
                     "where stock's coefficients are undefined; give their pair_coeff to agree",
                     j, i));
  }

  bool is_sphere(int type) const { return std::count(shape1[type], shape1[type] + 3, 0.0) > 0; }
  bool mixing_noted_ = false;
};

const Offer offer_re_squared([](Catalog &catalog) {
  catalog.add<LAMMPS_NS::Pair, PairReSquaredGale>("pair", "resquared/gale");
});

}  // namespace
}  // namespace gale

#endif
