// pair_style gayberne/gale
#pragma once

#include <algorithm>
#include <cmath>

#include "atom.h"
#include "pair/pair_gale.h"
#include "pair_gayberne.h"

namespace gale {

class PairGayBerneGale : public PairGale<LAMMPS_NS::PairGayBerne> {
 public:
  using PairGale::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.atoms_for_gpu = 64;
    traits.host_beats_stock = true;
    traits.oriented = true;
    return traits;
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    GayBerneSpec spec;
    spec.gamma = gamma;
    spec.half_upsilon = upsilon;  // the stock class keeps it halved
    spec.mu = mu;
    spec.shapes.assign(pairs.types + 1, {{1, 1, 1}, {1, 1, 1}, 1, true});
    spec.pairs = pairs.table([&](int i, int j) {
      spec.shapes[i] = {{shape2[i][0], shape2[i][1], shape2[i][2]},
                        {well[i][0], well[i][1], well[i][2]},
                        lshape[i],
                        form[i][i] == SPHERE_SPHERE};
      return GayBerneSpec::Pair{
          epsilon[i][j], sigma[i][j], {cutsq[i][j], lj3[i][j], lj4[i][j], offset[i][j]}};
    });
    return spec;
  }

  std::string torque_caveat() override {
    const TypePairs pairs = HybridView::pairs_of(force->pair, this, atom->ntypes);
    const auto mixed =
        pairs.table([&](int i, int j) { return form[i][j] == SPHERE_ELLIPSE ? 1 : 0; });
    if (mu == 1 || std::count(mixed.begin(), mixed.end(), 1) == 0) return {};
    return "stock's torque between a sphere and an ellipsoid is not the gradient of its energy "
           "unless mu is 1, and GALE's is";
  }
};

}  // namespace gale
