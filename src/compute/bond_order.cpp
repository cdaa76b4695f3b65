// The twins of orientorder/atom and hexorder/atom

#include "formulas/actions/bond_order.h"

#include "compute/neighbor_twin.h"
#include "compute_orientorder_atom.h"
#include "math_const.h"
#include "math_special.h"
#include "neigh_list.h"
#include "neighbor.h"
#include "resident/on_host.h"
#ifdef GALE_HAS_EXTRA_COMPUTE
#include "compute_hexorder_atom.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeOrientOrderAtomGale : public NeighborTwin<ComputeOrientOrderAtom> {
 public:
  using NeighborTwin::NeighborTwin;

 private:
  bool has_third_order() const { return wlflag != 0 || wlhatflag != 0; }

  std::string obstacle() const override {
    if (qmax > SteinhardtOrder::highest_degree)
      return fmt::format("with a degree above {}", SteinhardtOrder::highest_degree);
    if (has_third_order() && std::any_of(qlist, qlist + nqlist, [](int l) { return l % 2 != 0; }))
      return "with wl of an odd degree";
    return obstacle_to_nearest(lmp, std::sqrt(cutsq), nnn);
  }
  int nearest() const override { return nnn; }
  double reach_sq() const override { return cutsq; }

  void evaluate(ResidentSystem &system, const NeighborAction &common) override {
    for (int k = static_cast<int>(degrees_.size()); k < nqlist; ++k) add_degree(k);
    system.apply(this, groupbit,
                 SteinhardtOrder{common, sent_degrees_.holding(system, degrees_),
                                 sent_tables_.holding(system, tables_), nqlist, nnn});
  }

  void add_degree(int k) {
    const int l = qlist[k];
    const int first = static_cast<int>(tables_.size());
    const bool with_components = qlcompflag != 0 && k == iqlcomp;
    degrees_.push_back({l, k, wlflag != 0 ? nqlist + k : -1,
                        wlhatflag != 0 ? (1 + wlflag) * nqlist + k : -1,
                        with_components ? ncol - 2 * (2 * l + 1) : -1, first, first + l + 1});
    for (int m = 0; m <= l; ++m) {
      const double ratio = MathSpecial::factorial(l - m) / MathSpecial::factorial(l + m);
      tables_.push_back(std::sqrt((2 * l + 1) / MathConst::MY_4PI * ratio));
    }
    for (int a = -l; a <= l && has_third_order(); ++a) {
      for (int b = -l; b <= l; ++b)
        tables_.push_back(std::abs(a + b) <= l ? w3j(l, a, b, -a - b) : 0);
    }
  }

  std::vector<SteinhardtOrder::Degree> degrees_;
  std::vector<double> tables_;
  DeviceArray<SteinhardtOrder::Degree> sent_degrees_{"degrees of bond order"};
  DeviceArray<double> sent_tables_{"coefficients of bond order"};
};

#ifdef GALE_HAS_EXTRA_COMPUTE
class ComputeHexOrderAtomGale : public NeighborTwin<ComputeHexOrderAtom> {
 public:
  using NeighborTwin::NeighborTwin;

  void init() override {
    NeighborTwin::init();
    corrected_ = nnn == 0 && correct_stock(lmp, fmt::format("compute {} (hexorder/atom) divides by "
                                                            "the number of neighbors, not by 0",
                                                            id));
  }

 private:
  std::string obstacle() const override { return obstacle_to_nearest(lmp, std::sqrt(cutsq), nnn); }
  int nearest() const override { return nnn; }
  double reach_sq() const override { return cutsq; }
  void evaluate(ResidentSystem &system, const NeighborAction &common) override {
    system.apply(this, groupbit, HexaticOrder{common, nnn, ndegree});
  }

  void compute_on_host() override {
    if (!corrected_) return NeighborTwin::compute_on_host();
    neighbor->build_one(list);
    const AtomView atoms = host_view(lmp);
    std::vector<double> results(std::size_t{2} * atoms.owned);
    const HexaticOrder order{{{}, cutsq, results.data(), 2, nullptr, nullptr}, nnn, ndegree};
    for (int row = 0; row < list->inum; ++row) {
      const int i = list->ilist[row];
      const auto around = [&](const auto &meet) {
        for (int k = 0; k < list->numneigh[i]; ++k) {
          const int j = list->firstneigh[i][k] & NEIGHMASK;
          const Nearby other{{atoms.x[j], distance_sq(atoms.x[i], atoms.x[j])}, j};
          if (other.r_sq < cutsq) meet(other);
        }
      };
      if (is_selected(groupbit, atoms, i)) order(atoms, i, around, nullptr);
    }
    show_own_rows();
    for (int i = 0; i < atoms.owned; ++i) {
      for (int k = 0; k < 2; ++k) array_atom[i][k] = order.result(atoms, i, k);
    }
  }

  bool corrected_ = false;
};
#endif

const Offer offer_bond_order([](Catalog &catalog) {
  catalog.add<Compute, ComputeOrientOrderAtomGale>("compute", "orientorder/atom/gale");
#ifdef GALE_HAS_EXTRA_COMPUTE
  catalog.add<Compute, ComputeHexOrderAtomGale>("compute", "hexorder/atom/gale");
#endif
});

}  // namespace
}  // namespace gale
