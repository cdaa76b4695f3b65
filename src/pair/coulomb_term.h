// The base of the pair styles with one of GALE's Coulomb terms.
#pragma once

#include "force.h"
#include "pair/pair_gale.h"

namespace gale {

// The stock classes of one kind of term name its coefficients alike.
template <class Stock, CentralSpec::Coulomb kind>
class PairWithCoulomb : public PairGale<Stock> {
 public:
  using PairGale<Stock>::PairGale;

 protected:
  using Coulomb = CentralSpec::Coulomb;
  static constexpr bool shifted = kind == Coulomb::dsf || kind == Coulomb::wolf;

  // Without what goes by pairs of types.
  CentralSpec coulomb_term() const {
    CentralSpec spec;
    spec.coulomb = kind;
    if constexpr (kind == Coulomb::debye) spec.screening = this->kappa;
    if constexpr (kind == Coulomb::ewald) spec.screening = this->g_ewald;
    if constexpr (kind == Coulomb::dsf) spec.screening = this->alpha;
    if constexpr (kind == Coulomb::wolf) spec.screening = this->alf;
    if constexpr (kind == Coulomb::charmm) spec.coulomb_switch_from_sq = this->cut_coul_innersq;
    if constexpr (shifted) {
      spec.coulomb_cutoff = this->cut_coul;
      spec.self_prefactor = this->force->qqrd2e;
    }
    return spec;
  }
};

}  // namespace gale
