// The Lennard-Jones and Coulomb styles.

#include <cmath>

#include "base/catalog.h"
#include "force.h"
#include "pair/coulomb_term.h"
#include "pair_coul_cut.h"
#include "pair_coul_debye.h"
#include "pair_coul_dsf.h"
#include "pair_coul_wolf.h"
#include "pair_lj_cut.h"
#include "pair_lj_cut_coul_cut.h"
#ifdef GALE_HAS_EXTRA_PAIR
#include "pair_coul_cut_global.h"
#include "pair_lj_cut_coul_debye.h"
#include "pair_lj_cut_coul_dsf.h"
#include "pair_lj_cut_coul_wolf.h"
#endif
#ifdef GALE_HAS_MOLECULE
#include "pair_lj_charmm_coul_charmm.h"
#include "pair_lj_charmmfsw_coul_charmmfsh.h"
#endif
#ifdef GALE_HAS_KSPACE
#include "pair_coul_long.h"
#include "pair_lj_charmm_coul_long.h"
#include "pair_lj_charmmfsw_coul_long.h"
#include "pair_lj_cut_coul_long.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

using Coulomb = CentralSpec::Coulomb;
enum class Dispersion : std::uint8_t { none, cut, charmm, charmmfsw };

// The stock classes of one kind of term name its coefficients alike.
template <class Stock, Dispersion dispersion, Coulomb electrostatics>
class PairCentral : public PairWithCoulomb<Stock, electrostatics> {
  using Base = PairWithCoulomb<Stock, electrostatics>;

 public:
  using Base::Base;

  PairTraits traits() const override {
    PairTraits traits;
    traits.charged = electrostatics != Coulomb::none;
    return traits;
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    CentralSpec spec = this->coulomb_term();
    spec.lennard_jones = pairs.table([this](int i, int j) { return lennard_jones(i, j); });
    if constexpr (switched) spec.switch_from_sq = this->cut_lj_innersq;
    if constexpr (dispersion == Dispersion::charmmfsw) spec.force_switch_to_sq = this->cut_ljsq;
    if constexpr (electrostatics != Coulomb::none) {
      spec.coulomb_pairs = pairs.table([this](int i, int j) { return coulomb(i, j); });
    }
    if constexpr (switched) spec.coulomb_cutoff = this->cut_coul;
    return spec;
  }

 private:
  using Base::shifted;
  static constexpr bool switched =
      dispersion == Dispersion::charmm || dispersion == Dispersion::charmmfsw;

  LennardJonesPair lennard_jones([[maybe_unused]] int i, [[maybe_unused]] int j) const {
    if constexpr (dispersion == Dispersion::none) {
      return {};
    } else if constexpr (switched) {
      return {this->cut_ljsq, this->lj3[i][j], this->lj4[i][j], 0};
    } else if constexpr (electrostatics == Coulomb::none) {
      return {this->cutsq[i][j], this->lj3[i][j], this->lj4[i][j], this->offset[i][j]};
    } else {
      return {this->cut_ljsq[i][j], this->lj3[i][j], this->lj4[i][j], this->offset[i][j]};
    }
  }

  CoulombPair coulomb([[maybe_unused]] int i, [[maybe_unused]] int j) const {
    CoulombPair pair{0, this->force->qqrd2e};
    if constexpr (dispersion == Dispersion::none && !shifted) pair.prefactor *= this->scale[i][j];
    if constexpr (shifted || switched || electrostatics == Coulomb::ewald) {
      pair.cutoff_sq = this->cut_coulsq;
    } else if constexpr (dispersion == Dispersion::none) {
      pair.cutoff_sq = this->cutsq[i][j];
    } else {
      pair.cutoff_sq = this->cut_coulsq[i][j];
    }
    return pair;
  }
};

template <class Stock, Dispersion dispersion, Coulomb electrostatics>
void add(Catalog &catalog, const std::string &name) {
  catalog.add<Pair, PairCentral<Stock, dispersion, electrostatics>>("pair", name + "/gale");
}

const Offer offer_central([](Catalog &catalog) {
  add<PairLJCut, Dispersion::cut, Coulomb::none>(catalog, "lj/cut");
  add<PairCoulCut, Dispersion::none, Coulomb::cut>(catalog, "coul/cut");
  add<PairCoulDebye, Dispersion::none, Coulomb::debye>(catalog, "coul/debye");
  add<PairCoulDSF, Dispersion::none, Coulomb::dsf>(catalog, "coul/dsf");
  add<PairCoulWolf, Dispersion::none, Coulomb::wolf>(catalog, "coul/wolf");
  add<PairLJCutCoulCut, Dispersion::cut, Coulomb::cut>(catalog, "lj/cut/coul/cut");
#ifdef GALE_HAS_EXTRA_PAIR
  add<PairCoulCutGlobal, Dispersion::none, Coulomb::cut>(catalog, "coul/cut/global");
  add<PairLJCutCoulDebye, Dispersion::cut, Coulomb::debye>(catalog, "lj/cut/coul/debye");
  add<PairLJCutCoulDSF, Dispersion::cut, Coulomb::dsf>(catalog, "lj/cut/coul/dsf");
  add<PairLJCutCoulWolf, Dispersion::cut, Coulomb::wolf>(catalog, "lj/cut/coul/wolf");
#endif
#ifdef GALE_HAS_MOLECULE
  add<PairLJCharmmCoulCharmm, Dispersion::charmm, Coulomb::charmm>(catalog,
                                                                   "lj/charmm/coul/charmm");
  add<PairLJCharmmfswCoulCharmmfsh, Dispersion::charmmfsw, Coulomb::charmmfsh>(
      catalog, "lj/charmmfsw/coul/charmmfsh");
#endif
#ifdef GALE_HAS_KSPACE
  add<PairCoulLong, Dispersion::none, Coulomb::ewald>(catalog, "coul/long");
  add<PairLJCutCoulLong, Dispersion::cut, Coulomb::ewald>(catalog, "lj/cut/coul/long");
  add<PairLJCharmmCoulLong, Dispersion::charmm, Coulomb::ewald>(catalog, "lj/charmm/coul/long");
  add<PairLJCharmmfswCoulLong, Dispersion::charmmfsw, Coulomb::ewald>(catalog,
                                                                      "lj/charmmfsw/coul/long");
#endif
});

}  // namespace
}  // namespace gale
