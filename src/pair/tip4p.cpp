// Four-site water, with long-range electrostatics.

#ifdef GALE_HAS_KSPACE

#include "base/catalog.h"
#include "pair/four_sites.h"
#include "pair_lj_cut_tip4p_long.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class PairTip4p : public WithFourSites<PairGale<PairLJCutTIP4PLong>> {
 public:
  using WithFourSites::WithFourSites;

  PotentialSpec coefficients(const TypePairs &pairs) override {
    CentralSpec dispersion;
    dispersion.lennard_jones = pairs.table([this](int i, int j) {
      return LennardJonesPair{cut_ljsq[i][j], lj3[i][j], lj4[i][j], offset[i][j]};
    });
    CentralSpec charges;
    charges.lennard_jones.resize(dispersion.lennard_jones.size());
    charges.coulomb = CentralSpec::Coulomb::ewald;
    charges.coulomb_pairs = pairs.table([this](int /*i*/, int /*j*/) {
      return CoulombPair{cut_coulsq, force->qqrd2e};
    });
    charges.screening = g_ewald;
    return Tip4pSpec{dispersion, charges, water()};
  }
};

const Offer offer_tip4p([](Catalog &catalog) {
  catalog.add<Pair, PairTip4p>("pair", "lj/cut/tip4p/long/gale");
});

}  // namespace
}  // namespace gale

#endif
