// The bonded styles that are sums of the common forms.

#include <algorithm>
#include <cmath>

#include "angle_zero.h"
#include "base/catalog.h"
#include "base/instance.h"
#include "bond_zero.h"
#include "bonded/bonded_gale.h"
#include "dihedral_zero.h"
#include "force.h"
#include "improper_zero.h"
#include "stock/bonded_parts.h"
#include "stock/data.h"
#ifdef GALE_HAS_MOLECULE
#include "angle_charmm.h"
#include "angle_cosine.h"
#include "angle_cosine_squared.h"
#include "angle_harmonic.h"
#include "bond_fene.h"
#include "bond_fene_expand.h"
#include "bond_harmonic.h"
#include "bond_morse.h"
#include "dihedral_charmm.h"
#include "dihedral_charmmfsw.h"
#include "dihedral_harmonic.h"
#include "dihedral_multi_harmonic.h"
#include "dihedral_opls.h"
#include "improper_cvff.h"
#include "improper_harmonic.h"
#endif
#ifdef GALE_HAS_EXTRA_MOLECULE
#include "angle_cosine_delta.h"
#include "angle_cosine_periodic.h"
#include "atom.h"
#include "dihedral_fourier.h"
#include "dihedral_nharmonic.h"
#include "neighbor.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
struct ZeroGale : BondedGale<Stock> {
  using BondedGale<Stock>::BondedGale;
  Forms forms_of(int /*type*/) const override { return {}; }

  // Computes that need no terms of a class ask for this name, and no command refers to it.
  void settings(int narg, char **arg) override {
    drop_suffix(this->whole().second);
    BondedGale<Stock>::settings(narg, arg);
  }
};

[[maybe_unused]] BondedForm cosine_torsion(double k, int multiplicity, double cosine, double sine) {
  return {BondedForm::cosine_torsion, k, static_cast<double>(multiplicity), cosine, sine};
}

#ifdef GALE_HAS_MOLECULE
struct BondHarmonicGale : BondedGale<BondHarmonic> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override { return {{BondedForm::harmonic_bond, k[t], r0[t]}}; }
};

struct BondFeneGale : BondedGale<BondFENE> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::fene_bond, k[t], r0[t], epsilon[t], sigma[t]}};
  }
};

struct BondFeneExpandGale : BondedGale<BondFENEExpand> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::fene_bond, k[t], r0[t], epsilon[t], sigma[t], shift[t]}};
  }
};

struct BondMorseGale : BondedGale<BondMorse> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::morse_bond, d0[t], r0[t], alpha[t]}};
  }
};

struct AngleHarmonicGale : BondedGale<AngleHarmonic> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override { return {{BondedForm::harmonic_angle, k[t], theta0[t]}}; }
};

struct AngleCosineGale : BondedGale<AngleCosine> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override { return {{BondedForm::cosine_angle, k[t]}}; }
};

struct AngleCosineSquaredGale : BondedGale<AngleCosineSquared> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::squared_angle, k[t], std::cos(theta0[t])}};
  }
};

struct AngleCharmmGale : BondedGale<AngleCharmm> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    Forms forms{{BondedForm::harmonic_angle, k[t], theta0[t]}};
    if (k_ub[t] != 0) forms.push_back({BondedForm::urey_bradley, k_ub[t], r_ub[t]});
    return forms;
  }
};

struct DihedralHarmonicGale : BondedGale<DihedralHarmonic> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {cosine_torsion(k[t], multiplicity[t], sign[t], 0)};
  }
};

template <class Stock>
struct DihedralCharmmGale : BondedGale<Stock> {
  using BondedGale<Stock>::BondedGale;
  Forms forms_of(int t) const override {
    Forms forms{
        cosine_torsion(this->k[t], this->multiplicity[t], this->cos_shift[t], this->sin_shift[t])};
    BondedForm ends{BondedForm::end_pair, this->weight[t], this->force->qqrd2e};
    if constexpr (std::is_same_v<Stock, DihedralCharmmfsw>) {
      ends.c = this->cut_lj_inner3inv * this->cut_lj3inv;
      ends.d = this->dihedflag != 0 ? 0 : this->cut_coulinv14;
    }
    if (this->weight[t] > 0) forms.push_back(ends);
    return forms;
  }
};

// k1 (1 + cos phi) + k2 (1 - cos 2 phi) + k3 (1 + cos 3 phi) + k4 (1 - cos 4 phi), multiplied out.
struct DihedralOplsGale : BondedGale<DihedralOPLS> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::quartic_torsion, k1[t] + 2 * k2[t] + k3[t], k1[t] - 3 * k3[t],
             8 * k4[t] - 2 * k2[t], 4 * k3[t], -8 * k4[t]}};
  }
};

struct DihedralMultiHarmonicGale : BondedGale<DihedralMultiHarmonic> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::quartic_torsion, a1[t], a2[t], a3[t], a4[t], a5[t]}};
  }
};

struct ImproperCvffGale : BondedGale<ImproperCvff> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {cosine_torsion(k[t], multiplicity[t], sign[t] == -1 ? -1 : 1, 0)};
  }
};

struct ImproperHarmonicGale : BondedGale<ImproperHarmonic> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override { return {{BondedForm::harmonic_improper, k[t], chi[t]}}; }
};
#endif

#ifdef GALE_HAS_EXTRA_MOLECULE
struct AngleCosineDeltaGale : BondedGale<AngleCosineDelta> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::delta_angle, k[t], std::cos(theta0[t]), std::sin(theta0[t])}};
  }

  void init_style() override {
    corrected_ =
        cosine_delta_is_flawed(lmp) &&
        correct_stock(lmp, "the force of angle_style cosine/delta is the gradient of its energy");
  }

  void compute(int eflag, int vflag) override {
    if (!corrected_) return AngleCosineDelta::compute(eflag, vflag);
    ev_init(eflag, vflag);
    const Vec3d *x = rows(atom->x);
    Vec3d *f = rows(atom->f);
    for (int n = 0; n < neighbor->nanglelist; ++n) {
      const int *at = neighbor->anglelist[n];
      const Vec3d a = x[at[0]] - x[at[1]];
      const Vec3d b = x[at[2]] - x[at[1]];
      const double lengths = std::sqrt(dot(a, a) * dot(b, b));
      const double cosine = std::clamp(dot(a, b) / lengths, -1.0, 1.0);
      const auto term = delta_angle(forms_of(at[3])[0], cosine, std::sqrt(1 - cosine * cosine));
      Vec3d on_a = (a * (cosine / dot(a, a)) - b * (1 / lengths)) * term.slope;
      Vec3d on_b = (b * (cosine / dot(b, b)) - a * (1 / lengths)) * term.slope;
      const std::array forces{on_a, -(on_a + on_b), on_b};
      for (int m = 0; m < 3; ++m) {
        if (force->newton_bond != 0 || at[m] < atom->nlocal) f[at[m]] += forces[m];
      }
      if (evflag == 0) continue;
      ev_tally(at[0], at[1], at[2], atom->nlocal, force->newton_bond, term.energy, &on_a.x, &on_b.x,
               a.x, a.y, a.z, b.x, b.y, b.z);
    }
  }

 private:
  bool corrected_ = false;
};

struct AngleCosinePeriodicGale : BondedGale<AngleCosinePeriodic> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    const double sign = multiplicity[t] % 2 == 0 ? 1 : -1;
    return {
        {BondedForm::periodic_angle, 2 * k[t], static_cast<double>(multiplicity[t]), sign * b[t]}};
  }
};

struct DihedralFourierGale : BondedGale<DihedralFourier> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    Forms forms;
    for (int n = 0; n < nterms[t]; ++n) {
      forms.push_back(
          cosine_torsion(k[t][n], multiplicity[t][n], cos_shift[t][n], sin_shift[t][n]));
    }
    return forms;
  }
};

// A polynomial in cos phi. Each power above the fourth is taken out as a multiple of cos n phi.
struct DihedralNHarmonicGale : BondedGale<DihedralNHarmonic> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    std::vector<double> powers(a[t], a[t] + nterms[t]);
    powers.resize(std::max(nterms[t], 5));
    Forms forms;
    for (int n = nterms[t] - 1; n > 4; --n) {
      const double amplitude = std::ldexp(powers[n], 1 - n);
      forms.push_back(cosine_torsion(amplitude, n, 1, 0));
      powers[0] -= amplitude;
      double chebyshev = powers[n];  // the amplitude times the factor of cos^m phi in cos n phi
      for (int m = n; m >= 0; m -= 2) {
        powers[m] -= chebyshev;
        chebyshev *= -m * (m - 1.0) / (n * n - (m - 2) * (m - 2));
      }
    }
    forms.push_back(
        {BondedForm::quartic_torsion, powers[0], powers[1], powers[2], powers[3], powers[4]});
    return forms;
  }
};
#endif

const Offer offer_styles([](Catalog &catalog) {
  catalog.add<Bond, ZeroGale<BondZero>>("bond", "zero/gale");
  catalog.add<Angle, ZeroGale<AngleZero>>("angle", "zero/gale");
  catalog.add<Dihedral, ZeroGale<DihedralZero>>("dihedral", "zero/gale");
  catalog.add<Improper, ZeroGale<ImproperZero>>("improper", "zero/gale");
#ifdef GALE_HAS_MOLECULE
  catalog.add<Bond, BondHarmonicGale>("bond", "harmonic/gale");
  catalog.add<Bond, BondFeneGale>("bond", "fene/gale");
  catalog.add<Bond, BondFeneExpandGale>("bond", "fene/expand/gale");
  catalog.add<Bond, BondMorseGale>("bond", "morse/gale");
  catalog.add<Angle, AngleHarmonicGale>("angle", "harmonic/gale");
  catalog.add<Angle, AngleCosineGale>("angle", "cosine/gale");
  catalog.add<Angle, AngleCosineSquaredGale>("angle", "cosine/squared/gale");
  catalog.add<Angle, AngleCharmmGale>("angle", "charmm/gale");
  catalog.add<Dihedral, DihedralHarmonicGale>("dihedral", "harmonic/gale");
  catalog.add<Dihedral, DihedralCharmmGale<DihedralCharmm>>("dihedral", "charmm/gale");
  catalog.add<Dihedral, DihedralCharmmGale<DihedralCharmmfsw>>("dihedral", "charmmfsw/gale");
  catalog.add<Dihedral, DihedralOplsGale>("dihedral", "opls/gale");
  catalog.add<Dihedral, DihedralMultiHarmonicGale>("dihedral", "multi/harmonic/gale");
  catalog.add<Improper, ImproperCvffGale>("improper", "cvff/gale");
  catalog.add<Improper, ImproperHarmonicGale>("improper", "harmonic/gale");
#endif
#ifdef GALE_HAS_EXTRA_MOLECULE
  catalog.add<Angle, AngleCosineDeltaGale>("angle", "cosine/delta/gale");
  catalog.add<Angle, AngleCosinePeriodicGale>("angle", "cosine/periodic/gale");
  catalog.add<Dihedral, DihedralFourierGale>("dihedral", "fourier/gale");
  catalog.add<Dihedral, DihedralNHarmonicGale>("dihedral", "nharmonic/gale");
#endif
});

}  // namespace
}  // namespace gale
