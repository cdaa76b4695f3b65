// pair_style sw, sw/mod and vashishta

#include "base/catalog.h"

#ifdef GALE_HAS_MANYBODY

#include <cmath>
#include <tuple>

#include "pair/bond_twin.h"
#include "pair_sw.h"
#include "pair_sw_mod.h"
#include "pair_vashishta.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

BendingAngle<double> bending_of(const PairSW::Param &e) {
  return {e.lambda_epsilon, e.costheta, 0};
}
BendingAngle<double> bending_of(const PairVashishta::Param &e) {
  return {e.bigb, e.costheta, e.bigc};
}

// Stock takes an angle's coefficients from entry I J K or I K J, as its list happens to have the
// two bonds. Entries that differ by the rounding in their file are averaged.
template <class Stock>
class BendingTwin : public TripletTwin<Stock> {
 public:
  using TripletTwin<Stock>::TripletTwin;

  std::string uncovered() override {
    const auto differ = [](double a, double b) { return std::abs(a - b) > 1e-5 * std::abs(a + b); };
    const bool lopsided = this->any_entry([&](const Entry &e) {
      const auto [a, b] = both_ways(e);
      return differ(a.stiffness, b.stiffness) ||
             (a.stiffness != 0 && (differ(a.rest, b.rest) || differ(a.saturation, b.saturation)));
    });
    return lopsided
               ? "its entries I J K and I K J differ, so it depends on the order of stock's lists"
               : "";
  }

 protected:
  using Entry = typename Stock::Param;

  BendingSpec with_angles() const {
    BendingSpec spec;
    spec.elements = this->elements_of(this->nelements);
    spec.angles = this->by_angles([&](const Entry &e) {
      const auto [a, b] = both_ways(e);
      return BendingAngle<double>{(a.stiffness + b.stiffness) / 2, (a.rest + b.rest) / 2,
                                  (a.saturation + b.saturation) / 2};
    });
    return spec;
  }

  static constexpr const char *one_sided = "its entries I J J and J I I differ in their pair term";

 private:
  std::array<BendingAngle<double>, 2> both_ways(const Entry &e) const {
    return {bending_of(e), bending_of(this->entry(e.ielement, e.kelement, e.jelement))};
  }
};

template <class Stock>
class PairStillingerWeberGale : public BendingTwin<Stock> {
 public:
  using BendingTwin<Stock>::BendingTwin;

  // Without the angles, stock has a half list.
  std::string uncovered() override {
    if (this->skip_threebody_flag != 0 && pairs_differ()) return this->one_sided;
    return BendingTwin<Stock>::uncovered();
  }

  PotentialSpec coefficients(const TypePairs & /*pairs*/) override {
    BendingSpec spec = this->with_angles();
    spec.elements.ends_differ = pairs_differ();
    spec.arms = this->by_pairs([](const PairSW::Param &e) {
      return BendingArm<double>{e.cutsq, e.cut, e.sigma_gamma};
    });
    spec.stillinger_weber = this->by_pairs([](const PairSW::Param &e) {
      return StillingerWeberPair<double>{e.c5, e.powerp, e.c6, e.powerq, e.sigma};
    });
    if constexpr (std::is_same_v<Stock, PairSWMOD>) {
      spec.window_from = this->delta1;
      spec.window_to = this->delta2;
    }
    return spec;
  }

 private:
  bool pairs_differ() const {
    return this->ends_differ([](const PairSW::Param &e) {
      return std::tuple(e.cutsq, e.cut, e.c5, e.powerp, e.c6, e.powerq, e.sigma);
    });
  }
};

class PairVashishtaGale : public BendingTwin<PairVashishta> {
 public:
  using BendingTwin::BendingTwin;

  std::string uncovered() override {
    const bool differ = ends_differ([](const Param &e) {
      return std::tuple(e.cutsq, e.bigh, e.eta, e.zizj, e.lam1inv, e.mbigd, e.lam4inv, e.bigw);
    });
    return differ ? one_sided : BendingTwin::uncovered();
  }

  PotentialSpec coefficients(const TypePairs & /*pairs*/) override {
    BendingSpec spec = with_angles();
    spec.arms = by_pairs([](const Param &e) {
      return BendingArm<double>{e.cutsq2, e.r0, e.gamma};
    });
    spec.vashishta = by_pairs([](const Param &e) {
      return VashishtaPair<double>{e.cutsq, e.bigh,    e.eta,  e.zizj, e.lam1inv,
                                   e.mbigd, e.lam4inv, e.bigw, e.dvrc, e.c0};
    });
    return spec;
  }
};

const Offer offer_bending([](Catalog &catalog) {
  catalog.add<Pair, PairStillingerWeberGale<PairSW>>("pair", "sw/gale");
  catalog.add<Pair, PairStillingerWeberGale<PairSWMOD>>("pair", "sw/mod/gale");
  catalog.add<Pair, PairVashishtaGale>("pair", "vashishta/gale");
});

}  // namespace
}  // namespace gale

#endif
