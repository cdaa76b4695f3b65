// The bonded styles of class 2 force fields. interface/bonded.h has the order of their rows.

#ifdef GALE_HAS_CLASS2

#include <cmath>

#include "angle_class2.h"
#include "base/catalog.h"
#include "bond_class2.h"
#include "bonded/bonded_gale.h"
#include "dihedral_class2.h"
#include "improper_class2.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr BondedForm::Kind more = BondedForm::more;

struct BondClass2Gale : BondedGale<BondClass2> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::class2_bond, r0[t], k2[t], k3[t], k4[t]}};
  }
};

struct AngleClass2Gale : BondedGale<AngleClass2> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    return {{BondedForm::class2_angle, theta0[t], k2[t], k3[t], k4[t]},
            {more, bb_k[t], bb_r1[t], bb_r2[t]},
            {more, ba_k1[t], ba_k2[t], ba_r1[t], ba_r2[t]}};
  }
};

// Each k (1 - cos(n phi - phi_n)) is multiplied out.
struct DihedralClass2Gale : BondedGale<DihedralClass2> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    constexpr double ignored_by_stock = 1e-7;
    return {
        {BondedForm::class2_dihedral, aat_k[t], aat_theta0_1[t], aat_theta0_2[t]},
        {more, -k1[t] * std::cos(phi1[t]), -k2[t] * std::cos(phi2[t]), -k3[t] * std::cos(phi3[t]),
         k1[t] + k2[t] + k3[t]},
        {more, -k1[t] * std::sin(phi1[t]), -k2[t] * std::sin(phi2[t]), -k3[t] * std::sin(phi3[t])},
        {more, ebt_f1_1[t], ebt_f2_1[t], ebt_f3_1[t], ebt_r0_1[t]},
        {more, mbt_f1[t], mbt_f2[t], mbt_f3[t], mbt_r0[t]},
        {more, ebt_f1_2[t], ebt_f2_2[t], ebt_f3_2[t], ebt_r0_2[t]},
        {more, at_f1_1[t], at_f2_1[t], at_f3_1[t], at_theta0_1[t]},
        {more, at_f1_2[t], at_f2_2[t], at_f3_2[t], at_theta0_2[t]},
        {more, std::abs(bb13t_k[t]) > ignored_by_stock ? bb13t_k[t] : 0, bb13t_r10[t],
         bb13t_r30[t]}};
  }
};

// PCFF and COMPASS give many impropers no energy at all.
struct ImproperClass2Gale : BondedGale<ImproperClass2> {
  using BondedGale::BondedGale;
  Forms forms_of(int t) const override {
    if (k0[t] == 0 && aa_k1[t] == 0 && aa_k2[t] == 0 && aa_k3[t] == 0) return {};
    return {{BondedForm::class2_improper, k0[t], chi0[t]},
            {more, aa_k1[t], aa_k2[t], aa_k3[t]},
            {more, aa_theta0_1[t], aa_theta0_2[t], aa_theta0_3[t]}};
  }
};

const Offer offer_class2([](Catalog &catalog) {
  catalog.add<Bond, BondClass2Gale>("bond", "class2/gale");
  catalog.add<Angle, AngleClass2Gale>("angle", "class2/gale");
  catalog.add<Dihedral, DihedralClass2Gale>("dihedral", "class2/gale");
  catalog.add<Improper, ImproperClass2Gale>("improper", "class2/gale");
});

}  // namespace
}  // namespace gale

#endif
