// The styles that GALE tabulates: those of tabulated_styles.def, and those that the user names.

#include <array>
#include <cmath>
#include <type_traits>
#include <utility>

#include "atom.h"
#include "base/catalog.h"
#include "force.h"
#include "pair/coulomb_term.h"
#include "pair/tables/tabulation.h"
#include "stock/foreign_pair.h"
#include "tabulated_classes.h"

namespace LAMMPS_NS {
class PairLJSPICA;  // of a package that may be missing
}  // namespace LAMMPS_NS

using namespace LAMMPS_NS;

namespace gale {
namespace {

enum class CoulombTerm : std::uint8_t {
  none,
  cut,
  long_range,
  dsf,
  wolf,
  long_range_cs,
  dsf_cs,
  wolf_cs,
  tabulated
};

constexpr CentralSpec::Coulomb kind_of(CoulombTerm term) {
  switch (term) {
    case CoulombTerm::cut: return CentralSpec::Coulomb::cut;
    case CoulombTerm::long_range:
    case CoulombTerm::long_range_cs: return CentralSpec::Coulomb::ewald;
    case CoulombTerm::dsf:
    case CoulombTerm::dsf_cs: return CentralSpec::Coulomb::dsf;
    case CoulombTerm::wolf:
    case CoulombTerm::wolf_cs: return CentralSpec::Coulomb::wolf;
    default: return CentralSpec::Coulomb::none;
  }
}

template <class Stock, CoulombTerm term>
class PairTabulated : public PairWithCoulomb<Stock, kind_of(term)> {
 public:
  explicit PairTabulated(LAMMPS *lmp)
      : PairWithCoulomb<Stock, kind_of(term)>(lmp),
        tabulation_(
            lmp, *this, charges,
            [this](int eflag, int vflag) { this->stock_compute(eflag, vflag); },
            [this](int i, int j) { return this->stock_init_one(i, j); }) {}

  PairTraits traits() const override {
    PairTraits traits;
    traits.charged = charges != Charges::unread && this->atom->q_flag != 0;
    traits.tabulated = true;
    return traits;
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    TabulatedSpec spec = tabulation_.spec(pairs);
    spec.electrostatics = electrostatics(pairs);
    spec.for_shells = term == CoulombTerm::long_range_cs || term == CoulombTerm::dsf_cs ||
                      term == CoulombTerm::wolf_cs;
    return spec;
  }

  // SPICA's single() reads these for either order of the types, and stock sets them for one.
  double init_one(int i, int j) override {
    if constexpr (std::is_same_v<Stock, PairLJSPICA>) {
      if (corrects_stock(this->lmp)) {
        this->epsilon[j][i] = this->epsilon[i][j];
        this->sigma[j][i] = this->sigma[i][j];
      }
    }
    return PairWithCoulomb<Stock, kind_of(term)>::init_one(i, j);
  }

  std::string uncovered() override { return tabulation_.uncovered(); }
  std::string prepare() override { return tabulation_.prepare(); }
  std::string remark() override { return tabulation_.remark(); }

 private:
  static constexpr Charges charges = term == CoulombTerm::none        ? Charges::unread
                                     : term == CoulombTerm::tabulated ? Charges::tabulated
                                                                      : Charges::in_own_term;

  // The stock classes of one kind of term name its coefficients alike.
  CentralSpec electrostatics([[maybe_unused]] const TypePairs &pairs) const {
    CentralSpec spec = this->coulomb_term();
    if constexpr (charges == Charges::in_own_term) {
      spec.coulomb_pairs = pairs.table([&](int i, int j) {
        CoulombPair pair{this->cutsq[i][j], this->force->qqrd2e};
        if constexpr (term == CoulombTerm::cut) {
          pair.cutoff_sq = std::min(pair.cutoff_sq, this->cut_coulsq[i][j]);
        } else {
          pair.cutoff_sq = std::min(pair.cutoff_sq, this->cut_coulsq);
        }
        return pair;
      });
    }
    return spec;
  }

  Tabulation tabulation_;
};

// LAMMPS does not tell a style's factory which name it was called by, so each name has its own.
template <std::size_t slot>
Pair *make_named_style(LAMMPS *lmp) {
  Catalog::all().before_pair(lmp);
  auto style = std::make_unique<PairTabulated<ForeignPair, CoulombTerm::tabulated>>(lmp);
  style->adopt(stock_name(settings_of(lmp).tabulate.at(slot)));
  return style.release();
}

template <std::size_t... slots>
constexpr auto named_style_factories(std::index_sequence<slots...> /*all*/) {
  return std::array<Force::PairCreator, sizeof...(slots)>{make_named_style<slots>...};
}

// A style that GALE has already stays as it is.
void offer_named_styles(LAMMPS *lmp, const std::vector<std::string> &names) {
  constexpr auto factories = named_style_factories(std::make_index_sequence<16>());
  if (names.size() > factories.size()) {
    lmp->error->all(FLERR, "'gale tabulate' takes up to {} styles", factories.size());
  }
  for (std::size_t k = 0; k < names.size(); ++k) {
    lmp->force->pair_map->try_emplace(stock_name(names[k]) + "/gale", factories[k]);
  }
}

const Offer offer_tabulated([](Catalog &catalog) {
#define GALE_ADD(Stock, name, term) \
  catalog.add<Pair, PairTabulated<Stock, CoulombTerm::term>>("pair", name "/gale");
  GALE_TABULATED_STYLES(GALE_ADD)
#undef GALE_ADD
  catalog.offer_tabulated = offer_named_styles;
});

}  // namespace
}  // namespace gale
