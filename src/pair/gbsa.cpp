// pair_style lj/coul/gbsa

#include <cmath>
#include <cstring>

#include "atom.h"
#include "base/catalog.h"
#include "error.h"
#include "pair/gbsa_input.h"
#include "pair/pair_gale.h"

namespace gale {
namespace {

class PairGbsa : public PairGale<PairGbsaInput> {
 public:
  using PairGale::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.atoms_for_gpu = 32;
    traits.has_stock = false;
    traits.charged = traits.many_body = traits.keeps_specials = true;
    traits.all_pairs = cutoff_ == 0;
    return traits;
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    for (int i = 1; i <= pairs.types; ++i) {
      for (int j = i; j <= pairs.types; ++j) {
        if (pairs(i, j)) continue;
        error->all(FLERR, "lj/coul/gbsa solvates all pairs, but the hybrid leaves out types {} {}",
                   i, j);
      }
    }
    // 4 pi times 0.0054 kcal/mol/angstrom^2. The Coulomb constant gives the unit of energy.
    const double tension = surface_ != 0 ? 28.3919551 / 418.4 * (force->qqr2e / 332.06371) : 0;

    BornSpec spec;
    spec.rescale = model_ != BornModel::hct;
    spec.types.resize(pairs.types + 1);
    for (int i = 1; i <= pairs.types; ++i) spec.types[i] = born_type(model_, atoms_[i], tension);
    if (model_ == BornModel::gbn2) {
      spec.necks =
          pairs.table([&](int i, int j) { return born_neck(atoms_[i].radius, atoms_[j].radius); });
    }
    spec.lennard_jones = pairs.table([&](int i, int j) {
      const double s6 = std::pow(sigma_[i][j], 6);
      return LennardJonesPair{0, 4 * epsilon_[i][j] * s6 * s6, 4 * epsilon_[i][j] * s6, 0};
    });
    spec.coulomb_constant = force->qqr2e;
    spec.solute = solute_;
    spec.solvent = solvent_;
    spec.kappa = kappa_;
    spec.cutoff = cutoff_;
    return spec;
  }

  void *extract_peratom(const char *name, int &columns) override {
    if (std::strcmp(name, "born_radius") != 0) return nullptr;
    columns = 0;
    radii_ = driver().quantity(PairQuantity::born_radius);
    radii_.resize(atom->nmax);
    return radii_.data();
  }

 private:
  std::vector<double> radii_;
};

const Offer offer_gbsa([](Catalog &catalog) {
  catalog.add<LAMMPS_NS::Pair, PairGbsa>("pair", "lj/coul/gbsa");
  catalog.add<LAMMPS_NS::Pair, PairGbsa>("pair", "lj/coul/gbsa/gale");
});

}  // namespace
}  // namespace gale
