// coul/long/cs and lj/cut/coul/long/cs. The other core-shell styles take tables.

#if defined(GALE_HAS_CORESHELL) && defined(GALE_HAS_KSPACE)

#include "base/catalog.h"
#include "pair/pair_gale.h"
#include "pair_coul_long_cs.h"
#include "pair_lj_cut_coul_long_cs.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class PairCoreShell : public PairGale<Stock> {
 public:
  using PairGale<Stock>::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.charged = true;
    return traits;
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    PolarizableSpec spec;
    spec.ewald = PolarizableSpec::Ewald::spreads_specials;
    spec.screening = this->g_ewald;
    spec.pairs = pairs.table([this](int i, int j) {
      PolarizableSpec::Pair pair{{}, {this->cut_coulsq, this->force->qqrd2e}, 0, 0};
      if constexpr (std::is_same_v<Stock, PairCoulLongCS>) {
        pair.coulomb.prefactor *= this->scale[i][j];
      } else {
        pair.lennard_jones = {this->cut_ljsq[i][j], this->lj3[i][j], this->lj4[i][j],
                              this->offset[i][j]};
      }
      return pair;
    });
    return spec;
  }
};

const Offer offer_core_shell([](Catalog &catalog) {
  catalog.add<Pair, PairCoreShell<PairCoulLongCS>>("pair", "coul/long/cs/gale");
  catalog.add<Pair, PairCoreShell<PairLJCutCoulLongCS>>("pair", "lj/cut/coul/long/cs/gale");
});

}  // namespace
}  // namespace gale

#endif
