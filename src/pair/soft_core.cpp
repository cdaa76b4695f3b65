// The soft-core styles of the FEP package.

#ifdef GALE_HAS_FEP

#include <algorithm>
#include <cmath>

#include "atom.h"
#include "base/catalog.h"
#include "math_special.h"
#include "neigh_list.h"
#include "pair/four_sites.h"
#include "pair_coul_cut_soft.h"
#include "pair_lj_class2_coul_cut_soft.h"
#include "pair_lj_class2_soft.h"
#include "pair_lj_cut_coul_cut_soft.h"
#include "pair_lj_cut_soft.h"
#include "pair_morse_soft.h"
#include "stock/data.h"
#ifdef GALE_HAS_KSPACE
#include "ewald_const.h"
#include "pair_coul_long_soft.h"
#include "pair_lj_charmm_coul_long_soft.h"
#include "pair_lj_class2_coul_long_soft.h"
#include "pair_lj_cut_coul_long_soft.h"
#include "pair_lj_cut_tip4p_long_soft.h"
#include "pair_tip4p_long_soft.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

enum class SoftForm : std::uint8_t { none, lennard_jones, charmm, class2, morse };
enum class SoftCharges : std::uint8_t { none, cut, ewald };

// The stock classes of one kind of term name its coefficients alike.
template <class Stock, SoftForm form, SoftCharges charges>
class PairSoftCore : public PairGale<Stock> {
 public:
  using PairGale<Stock>::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.charged = charges != SoftCharges::none;
    return traits;
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    return with_charges(without_charges(pairs), pairs);
  }

 protected:
  SoftCoreSpec without_charges([[maybe_unused]] const TypePairs &pairs) const {
    using Form = SoftCoreSpec::Form;
    SoftCoreSpec spec;
    if constexpr (form != SoftForm::none) {
      spec.form = form == SoftForm::morse    ? Form::morse
                  : form == SoftForm::class2 ? Form::class2
                                             : Form::lennard_jones;
      spec.dispersion = pairs.table([this](int i, int j) { return dispersion(i, j); });
    }
    if constexpr (form == SoftForm::charmm) spec.switch_from_sq = this->cut_lj_innersq;
    return spec;
  }

  SoftCoreSpec with_charges(SoftCoreSpec spec, [[maybe_unused]] const TypePairs &pairs) const {
    if constexpr (charges != SoftCharges::none)
      spec.electrostatics = pairs.table([this](int i, int j) { return electrostatics(i, j); });
    if constexpr (charges == SoftCharges::ewald) spec.screening = this->g_ewald;
    return spec;
  }

  SoftCoreSpec::Electrostatics electrostatics(int i, int j) const {
    double cutoff_sq = this->cutsq[i][j];
    if constexpr (charges == SoftCharges::ewald) {
      cutoff_sq = this->cut_coulsq;
    } else if constexpr (form != SoftForm::none) {
      cutoff_sq = this->cut_coulsq[i][j];
    }
    if constexpr (form == SoftForm::none) {
      return {cutoff_sq, this->force->qqrd2e * this->lam1[i][j], this->lam2[i][j]};
    } else {
      return {cutoff_sq, this->force->qqrd2e * this->lj1[i][j], this->lj4[i][j]};
    }
  }

 private:
  SoftCoreSpec::Dispersion dispersion(int i, int j) const {
    if constexpr (form == SoftForm::morse) {
      return morse(i, j);
    } else {
      SoftCoreSpec::Dispersion pair{this->cutsq[i][j], this->lj1[i][j] * this->epsilon[i][j],
                                    1 / this->lj2[i][j], this->lj3[i][j], 0};
      if constexpr (form == SoftForm::charmm) {
        pair.cutoff_sq = this->cut_ljsq;
      } else {
        pair.rest = this->offset[i][j];
        if constexpr (charges != SoftCharges::none) pair.cutoff_sq = this->cut_ljsq[i][j];
      }
      return pair;
    }
  }

  // From lambda = 1 down to `shift_range` the core softens, and from there all fades.
  SoftCoreSpec::Dispersion morse(int i, int j) const {
    const double depth = this->d0[i][j];
    const double reach = this->alpha[i][j] * this->r0[i][j];
    const double lambda = this->lambda[i][j];
    const double turn = this->shift_range;
    const double weight = lambda < turn ? MathSpecial::powint(lambda / turn, this->nlambda) : 1;
    const double softness = lambda < turn ? weight : (1 - lambda) / (1 - turn);
    const double cubic = -2 * depth * std::exp(-2 * reach) * std::expm1(reach) / 3;
    return {this->cutsq[i][j], weight * depth, this->alpha[i][j], this->r0[i][j], softness * cubic};
  }
};

template <class Stock, SoftForm form, SoftCharges charges>
void add_soft(Catalog &catalog, const std::string &name) {
  catalog.add<Pair, PairSoftCore<Stock, form, charges>>("pair", name + "/soft/gale");
}

#ifdef GALE_HAS_KSPACE
// In the slope of erfc(g r), stock takes r for the softened distance and the other way round.
template <class Style>
bool corrects_soft_ewald(LAMMPS *lmp, Style &style, double softness) {
  return softness != 0 &&
         correct_stock(lmp, fmt::format("the Coulomb force of {} is the gradient of its energy",
                                        style.driver().name()));
}

template <class Stock, SoftForm form>
class PairSoftEwald : public PairSoftCore<Stock, form, SoftCharges::ewald> {
  using Base = PairSoftCore<Stock, form, SoftCharges::ewald>;

 public:
  using Base::Base;

  // Under respa the stock code has other loops for its levels.
  void init_style() override {
    Base::init_style();
    corrected_ = !utils::strmatch(this->update->integrate_style, "^respa") &&
                 corrects_soft_ewald(this->lmp, *this, this->alphac);
    fades_shift_ =
        form == SoftForm::class2 && this->offset_flag != 0 &&
        correct_stock(this->lmp,
                      "lj/class2/coul/long/soft is shifted to zero at its cutoff for any lambda");
  }

  // Stock leaves the power of lambda out of that style's shift.
  double init_one(int i, int j) override {
    const double cutoff = Base::init_one(i, j);
    if constexpr (form == SoftForm::class2) {
      if (fades_shift_) this->offset[j][i] = this->offset[i][j] *= this->lj1[i][j];
    }
    return cutoff;
  }

  void compute(int eflag, int vflag) override {
    if (!corrected_ || this->driver().offloads()) return Base::compute(eflag, vflag);
    const Scoped<int> by_pairs(this->no_virial_fdotr_compute, 1);
    Base::compute(eflag, vflag);
    for (int row = 0; row < this->list->inum; ++row) complete_forces(this->list->ilist[row]);
  }

 private:
  void complete_forces(int i) {
    const Atom &atoms = *this->atom;
    const int newton = this->force->newton_pair;
    const double g = this->g_ewald;
    for (int k = 0; k < this->list->numneigh[i]; ++k) {
      const int j = this->list->firstneigh[i][k] & NEIGHMASK;
      const SoftCoreSpec::Electrostatics c = this->electrostatics(atoms.type[i], atoms.type[j]);
      const Vec3d d = rows(atoms.x)[i] - rows(atoms.x)[j];
      const double rsq = dot(d, d);
      if (c.core_sq == 0 || rsq == 0 || !(rsq < c.cutoff_sq)) continue;
      const double soft_sq = c.core_sq + rsq;
      const double fading = EwaldConst::EWALD_F * g * std::exp(-g * g * rsq);
      const double missing = c.prefactor * atoms.q[i] * atoms.q[j] * fading * c.core_sq /
                             (soft_sq * std::sqrt(soft_sq * rsq));
      rows(atoms.f)[i] += d * missing;
      if (newton != 0 || j < atoms.nlocal) rows(atoms.f)[j] += d * -missing;
      if (this->evflag != 0)
        this->ev_tally(i, j, atoms.nlocal, newton, 0, 0, missing, d.x, d.y, d.z);
    }
  }

  bool corrected_ = false, fades_shift_ = false;
};

template <class Stock, SoftForm form>
class PairSoftWater : public WithFourSites<PairSoftCore<Stock, form, SoftCharges::ewald>> {
  using Base = WithFourSites<PairSoftCore<Stock, form, SoftCharges::ewald>>;

 public:
  using Base::Base;

  void init_style() override {
    Base::init_style();
    if (this->driver().on_engine()) corrects_soft_ewald(this->lmp, *this, this->alphac);
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    return Tip4pSpec{this->without_charges(pairs), this->with_charges({}, pairs), this->water()};
  }
};
#endif

const Offer offer_soft_core([](Catalog &catalog) {
  add_soft<PairLJCutSoft, SoftForm::lennard_jones, SoftCharges::none>(catalog, "lj/cut");
  add_soft<PairLJClass2Soft, SoftForm::class2, SoftCharges::none>(catalog, "lj/class2");
  add_soft<PairMorseSoft, SoftForm::morse, SoftCharges::none>(catalog, "morse");
  add_soft<PairCoulCutSoft, SoftForm::none, SoftCharges::cut>(catalog, "coul/cut");
  add_soft<PairLJCutCoulCutSoft, SoftForm::lennard_jones, SoftCharges::cut>(catalog,
                                                                            "lj/cut/coul/cut");
  add_soft<PairLJClass2CoulCutSoft, SoftForm::class2, SoftCharges::cut>(catalog,
                                                                        "lj/class2/coul/cut");
#ifdef GALE_HAS_KSPACE
  catalog.add<Pair, PairSoftEwald<PairCoulLongSoft, SoftForm::none>>("pair", "coul/long/soft/gale");
  catalog.add<Pair, PairSoftEwald<PairLJCutCoulLongSoft, SoftForm::lennard_jones>>(
      "pair", "lj/cut/coul/long/soft/gale");
  catalog.add<Pair, PairSoftEwald<PairLJCharmmCoulLongSoft, SoftForm::charmm>>(
      "pair", "lj/charmm/coul/long/soft/gale");
  catalog.add<Pair, PairSoftEwald<PairLJClass2CoulLongSoft, SoftForm::class2>>(
      "pair", "lj/class2/coul/long/soft/gale");
  catalog.add<Pair, PairSoftWater<PairTIP4PLongSoft, SoftForm::none>>("pair",
                                                                      "tip4p/long/soft/gale");
  catalog.add<Pair, PairSoftWater<PairLJCutTIP4PLongSoft, SoftForm::lennard_jones>>(
      "pair", "lj/cut/tip4p/long/soft/gale");
#endif
});

}  // namespace
}  // namespace gale

#endif
