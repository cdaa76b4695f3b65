#include "base/catalog.h"

#ifdef GALE_HAS_MANYBODY

#include "pair/pair_gale.h"
#include "pair/stock_splines.h"
#include "pair_adp.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class PairAdpGale : public PairGale<PairADP> {
 public:
  using PairGale::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.atoms_for_gpu = 64;
    traits.many_body = true;
    return traits;
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    AdpSpec spec{
        cubics(frho_spline, nfrho, nrho),
        cubics(rhor_spline, nrhor, nr),
        cubics(z2r_spline, nz2r, nr),
        cubics(u2r_spline, nu2r, nr),
        cubics(w2r_spline, nw2r, nr),
        rdr,
        rdrho,
        cutforcesq,
        std::vector<int>(pairs.types + 1),
        pairs.table([this](int i, int j) {
          return AdpSpec::Pair{type2rhor[j][i], type2z2r[i][j], type2u2r[i][j], type2w2r[i][j]};
        })};
    std::copy_n(type2frho + 1, pairs.types, spec.embedding_of.begin() + 1);
    return spec;
  }
};

const Offer offer_adp([](Catalog &catalog) { catalog.add<Pair, PairAdpGale>("pair", "adp/gale"); });

}  // namespace
}  // namespace gale

#endif
