// Four-site water, with long-range electrostatics.

#ifdef GALE_HAS_KSPACE

#include <utility>

#include "base/catalog.h"
#include "base/scoped.h"
#include "pair/pair_gale.h"
#include "pair_lj_cut_tip4p_long.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class PairTip4p : public PairGale<PairLJCutTIP4PLong> {
 public:
  using PairGale::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.charged = traits.reads_ids = true;
    // An engine puts no force on ghosts, and an oxygen's hydrogens may be another rank's.
    traits.offloads_on_one_rank = true;
    return traits;
  }

  // The stock code remembers the hydrogens among the ghosts, which resident steps have remade.
  void compute(int eflag, int vflag) override {
    const bool outdated =
        std::exchange(evaluations_, driver().evaluations()) != driver().evaluations();
    const Scoped<int> ago(neighbor->ago, outdated && !driver().offloads() ? 0 : neighbor->ago);
    PairGale::compute(eflag, vflag);
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    Tip4pSpec spec{{}, {}, {typeO, typeH, alpha}};
    spec.dispersion.lennard_jones = pairs.table([this](int i, int j) {
      return LennardJonesPair{cut_ljsq[i][j], lj3[i][j], lj4[i][j], offset[i][j]};
    });
    CentralSpec &charges = spec.electrostatics;
    charges.lennard_jones.resize(spec.dispersion.lennard_jones.size());
    charges.coulomb = CentralSpec::Coulomb::ewald;
    charges.coulomb_pairs = pairs.table([this](int /*i*/, int /*j*/) {
      return CoulombPair{cut_coulsq, force->qqrd2e};
    });
    charges.screening = g_ewald;
    return spec;
  }

 private:
  std::int64_t evaluations_ = 0;  // by an engine, at the last compute()
};

const Offer offer_tip4p([](Catalog &catalog) {
  catalog.add<Pair, PairTip4p>("pair", "lj/cut/tip4p/long/gale");
});

}  // namespace
}  // namespace gale

#endif
