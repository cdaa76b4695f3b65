#include "base/catalog.h"

#ifdef GALE_HAS_MANYBODY

#include <cmath>
#include <tuple>

#include "pair/bond_twin.h"
#include "pair_tersoff.h"
#include "pair_tersoff_mod.h"
#include "pair_tersoff_mod_c.h"
#include "pair_tersoff_zbl.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class PairTersoffGale : public TripletTwin<Stock> {
 public:
  using TripletTwin<Stock>::TripletTwin;

  std::string uncovered() override {
    const bool singular = this->any_entry(
        [](const Entry &e) { return e.jelement == e.kelement && e.cut > 0 && !(e.powern > 0); });
    return singular ? "an entry with n = 0 needs the stock code" : "";
  }

  PotentialSpec coefficients(const TypePairs & /*pairs*/) override {
    TersoffSpec spec{this->elements_of(this->nelements),
                     this->by_pairs([&](const Entry &e) { return pair_of(e); }),
                     this->by_angles([&](const Entry &e) { return angle_of(e); }),
                     this->shift_flag != 0 ? this->shift : 0,
                     modified,
                     with_nuclei};
    spec.elements.ends_differ = this->ends_differ([&](const Entry &e) {
      const TersoffPair<double> c = pair_of(e);
      return std::tuple(c.cutoff, c.fade_rate, c.repulsion, c.repulsion_decay, c.constant, c.nuclei,
                        c.per_screen, c.switch_at, c.switch_rate);
    });
    return spec;
  }

 private:
  using Entry = PairTersoff::Param;
  static constexpr bool modified = std::is_base_of_v<PairTersoffMOD, Stock>;
  static constexpr bool with_nuclei = std::is_same_v<Stock, PairTersoffZBL>;

  static double fade_rate(const Entry &e) { return M_PI / (4 * e.bigd); }

  TersoffPair<double> pair_of(const Entry &e) const {
    TersoffPair<double> c{
        e.cut, fade_rate(e), e.biga, e.lam1, e.bigb, e.lam2, 0, e.powern, 0, 0, 0, 0, 0};
    c.order_exponent = 0.5 / (modified ? e.powern_del : e.powern);
    if (std::is_same_v<Stock, PairTersoffMODC>) c.constant = e.c0;
    if constexpr (with_nuclei) {
      c.nuclei = e.Z_i * e.Z_j * std::pow(this->global_e, 2) / (4 * M_PI * this->global_epsilon_0);
      c.per_screen = (std::pow(e.Z_i, 0.23) + std::pow(e.Z_j, 0.23)) / (0.8854 * this->global_a_0);
      c.switch_at = e.ZBLcut;
      c.switch_rate = e.ZBLexpscale;
    }
    return c;
  }

  // Tersoff's 1 + c^2/d^2 - c^2/(d^2 + x^2) loses all of a float's digits as he wrote it.
  TersoffAngle<double> angle_of(const Entry &e) const {
    const double beta = this->entry(e.ielement, e.jelement, e.jelement).beta;
    TersoffAngle<double> c{e.cut,       fade_rate(e), e.lam3, e.powerm, e.h,
                           beta * e.c1, beta * e.c2,  e.c3,   e.c4,     e.c5};
    if (modified) return c;
    c.base = beta * e.gamma;
    c.width = e.d > 0 ? e.d * e.d : 1;
    c.rise = c.base * e.c * e.c / c.width;
    c.bump = c.narrowing = 0;
    return c;
  }
};

const Offer offer_tersoff([](Catalog &catalog) {
  catalog.add<Pair, PairTersoffGale<PairTersoff>>("pair", "tersoff/gale");
  catalog.add<Pair, PairTersoffGale<PairTersoffMOD>>("pair", "tersoff/mod/gale");
  catalog.add<Pair, PairTersoffGale<PairTersoffMODC>>("pair", "tersoff/mod/c/gale");
  catalog.add<Pair, PairTersoffGale<PairTersoffZBL>>("pair", "tersoff/zbl/gale");
});

}  // namespace
}  // namespace gale

#endif
