#include "base/catalog.h"

#ifdef GALE_HAS_MEAM

#include "neighbor.h"
#include "pair/bond_twin.h"
#include "pair_meam.h"
#include "stock/meam_tables.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class PairMeamGale : public BondTwin<PairMEAM> {
 public:
  using BondTwin::BondTwin;

  // Stock screens a bond by the neighbors of whichever end has it in its half list.
  std::string uncovered() override {
    if (!has_known_forms(*meam_inst)) return "an element has an unknown ibar";
    const bool drops_specials =
        atom->nbonds > 0 && std::count(force->special_lj + 1, force->special_lj + 4, 0.0) > 0;
    return drops_specials || excludes_pairs(lmp) || shares_its_pairs()
               ? "its screening depends on the order of stock's lists where pairs are excluded"
               : "";
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    MeamSpec spec = tables_of(*meam_inst);
    spec.elements = elements_of(nlibelements);
    spec.scales = pairs.table([this](int i, int j) { return scale[i][j]; });
    return spec;
  }

 private:
  bool shares_its_pairs() {
    const TypePairs own = HybridView::pairs_of(force->pair, this, atom->ntypes);
    for (int i = 1; i <= own.types; ++i) {
      for (int j = i; j <= own.types; ++j) {
        if (map[i] >= 0 && map[j] >= 0 && !own(i, j)) return true;
      }
    }
    return false;
  }
};

const Offer offer_meam([](Catalog &catalog) {
  catalog.add<Pair, PairMeamGale>("pair", "meam/gale");
});

}  // namespace
}  // namespace gale

#endif
