// pair_style colloid and yukawa/colloid

#include "base/catalog.h"

#ifdef GALE_HAS_COLLOID

#include "base/messages.h"
#include "base/words.h"
#include "pair/pair_gale.h"
#include "pair_colloid.h"
#include "pair_yukawa_colloid.h"
#include "plan/needs.h"
#include "stock/defined.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class PairColloidGale : public PairGale<PairColloid> {
 public:
  using PairGale::PairGale;

  PairTraits traits() const override { return {}; }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    return ColloidSpec{ColloidSpec::Form::hamaker, pairs.table([this](int one, int other) {
                         const auto [i, j] = std::minmax(one, other);
                         return ColloidSpec::Pair{cutsq[i][j],  a12[i][j],    sigma[i][j],
                                                  d1[i][j] / 2, d2[i][j] / 2, offset[i][j]};
                       })};
  }
};

class PairYukawaColloidGale : public PairGale<PairYukawaColloid> {
 public:
  using PairGale::PairGale;

  PairTraits traits() const override { return {}; }

  // The kernel goes by the radius that a type has at set-up, and stock by each atom's.
  std::string uncovered() override {
    if (kappa == 0) return "a kappa of 0 needs the stock code";
    for (const Fix *fix : fixes_of(*modify)) {
      if (among(stock_name(fix->style),
                "adapt adapt/fep set pour deposit gcmc widom atom/swap sgcmc"))
        return title_of(*fix) + " may give atoms other radii than their types have";
    }
    return {};
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    return ColloidSpec{ColloidSpec::Form::yukawa, pairs.table([this](int i, int j) {
                         return ColloidSpec::Pair{cutsq[i][j], a[i][j], 1 / kappa,
                                                  rad[i],      rad[j],  offset[i][j]};
                       })};
  }
};

const Offer offer_colloid([](Catalog &catalog) {
  catalog.add<Pair, PairColloidGale>("pair", "colloid/gale");
  catalog.add<Pair, PairYukawaColloidGale>("pair", "yukawa/colloid/gale");
});

}  // namespace
}  // namespace gale

#endif
