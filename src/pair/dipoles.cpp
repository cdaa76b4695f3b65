// pair_style lj/cut/dipole/cut, lj/sf/dipole/sf and lj/cut/dipole/long

#include "base/catalog.h"

#ifdef GALE_HAS_DIPOLE

#include <algorithm>

#include "kspace.h"
#include "pair/pair_gale.h"
#include "pair_lj_cut_dipole_cut.h"
#include "pair_lj_cut_dipole_long.h"
#include "pair_lj_sf_dipole_sf.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock, DipoleSpec::Form form>
class PairDipoleGale : public PairGale<Stock> {
 public:
  using PairGale<Stock>::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.charged = true;
    traits.reads = column::dipole;
    traits.host_beats_stock = has_excluded_pairs();
    return traits;
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    DipoleSpec spec{form, 0, pairs.table([this](int i, int j) { return pair_of(i, j); })};
    if constexpr (form == DipoleSpec::Form::ewald) spec.splitting = this->g_ewald;
    return spec;
  }

  std::string energy_caveat() override {
    if (!has_excluded_pairs()) return {};
    return "stock leaves the excluded pairs' part of the Ewald sum in its energy, and GALE takes "
           "it "
           "out, as both do for the forces";
  }

 private:
  bool has_excluded_pairs() const {
    const double *factors = this->force->special_coul;
    return form == DipoleSpec::Form::ewald && this->atom->nbonds > 0 &&
           std::count(factors + 1, factors + 4, 0.0) > 0;
  }

  DipolePair<double> pair_of(int i, int j) const {
    const double most = this->cutsq[i][j];
    DipolePair<double> c{std::min(most, this->cut_ljsq[i][j]),
                         this->lj3[i][j],
                         this->lj4[i][j],
                         0,
                         0,
                         0,
                         this->force->qqrd2e};
    if constexpr (form == DipoleSpec::Form::ewald) {
      c.coulomb_cutoff_sq = std::min(most, this->cut_coulsq);
    } else {
      c.coulomb_cutoff_sq = this->cut_coulsq[i][j];
    }
    if constexpr (form != DipoleSpec::Form::shifted_force) {
      c.offset = this->offset[i][j];
    } else if (c.prefactor *= this->scale[i][j]; c.cutoff_sq > 0) {
      // Stoddard and Ford, Phys. Rev. A 8, 1504 (1973).
      const double sixth = std::pow(c.cutoff_sq, -3);
      c.bowl = (6 * c.c12 * sixth - 3 * c.c6) * sixth / c.cutoff_sq;
      c.offset = (7 * c.c12 * sixth - 4 * c.c6) * sixth;
    }
    return c;
  }
};

const Offer offer_dipoles([](Catalog &catalog) {
  using Form = DipoleSpec::Form;
  catalog.add<Pair, PairDipoleGale<PairLJCutDipoleCut, Form::cut>>("pair",
                                                                   "lj/cut/dipole/cut/gale");
  catalog.add<Pair, PairDipoleGale<PairLJSFDipoleSF, Form::shifted_force>>("pair",
                                                                           "lj/sf/dipole/sf/gale");
  catalog.add<Pair, PairDipoleGale<PairLJCutDipoleLong, Form::ewald>>("pair",
                                                                      "lj/cut/dipole/long/gale");
});

}  // namespace
}  // namespace gale

#endif
