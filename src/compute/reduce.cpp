// The computes that sum per-atom inputs: reduce/gale, reduce/region/gale and heat/flux/gale

#include <algorithm>
#include <climits>

#include "arg_info.h"
#include "atom.h"
#include "base/scoped.h"
#include "compute/atom_inputs.h"
#include "compute/twin.h"
#include "compute_heat_flux.h"
#include "compute_reduce_region.h"
#include "force.h"
#include "formulas/actions/observables.h"
#include "stock/regions.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The stock code puts the results together, and finds them ready in compute_one() and count().
template <class Stock>
class ComputeReduceGale : public ComputeTwin<Stock> {
 public:
  ComputeReduceGale(LAMMPS *lmp, int narg, char **arg)
      : ComputeTwin<Stock>(lmp, narg, StockArguments(narg, arg).data()), inputs_(lmp) {
    inputs_.add_all(this->values);
  }

  std::string host_only() const override {
    if (this->input_mode == Stock::LOCAL) return "with local inputs";
    return device_knows(this->region) ? inputs_.host_only() : why_not_on_device(this->region);
  }
  Words inputs() const override { return joined(inputs_.variables(), reference_to(this->region)); }

  void init() override {
    ComputeTwin<Stock>::init();
    const bool faulty =
        mode_is(Stock::MINABS) || (mode_is(Stock::SUMABS, Stock::AVEABS) && this->nvalues > 1);
    corrected_ =
        faulty &&
        correct_stock(
            this->lmp,
            fmt::format("compute {} reduces the absolute values as its mode says", this->id));
  }

  double compute_scalar() override {
    const Scoped<std::vector<double>> ready(results_, measure());
    return Stock::compute_scalar();
  }
  void compute_vector() override {
    const Scoped<std::vector<double>> ready(results_, measure());
    Stock::compute_vector();
    if (!corrected_ || mode_is(Stock::MINABS)) return;
    MPI_Allreduce(this->onevec, this->vector, this->nvalues, MPI_DOUBLE, MPI_SUM, this->world);
    for (int m = 0; mode_is(Stock::AVEABS) && m < this->nvalues; ++m)
      this->vector[m] /= static_cast<double>(std::max<bigint>(count(m), 1));
  }

 private:
  double compute_one(int m, int flag) override {
    if (!results_.empty()) return results_[m];
    const double found = Stock::compute_one(m, flag);
    return corrected_ && mode_is(Stock::MINABS) ? least_magnitude(m) : found;
  }
  bigint count(int m) override { return results_.empty() ? Stock::count(m) : count_; }

  template <class... Modes>
  bool mode_is(Modes... modes) const {
    return ((this->mode == modes) || ...);
  }

  // Of this rank's values, which the stock code has just evaluated.
  double least_magnitude(int m) {
    const auto &input = this->values[m];
    const Atom &atoms = *this->atom;
    const bool local = this->input_mode == Stock::LOCAL;
    const int count = !local                            ? atoms.nlocal
                      : input.which == ArgInfo::COMPUTE ? input.val.c->size_local_rows
                                                        : input.val.f->size_local_rows;
    const auto is_member = [&](int i) {
      const double *x = atoms.x[i];
      return (atoms.mask[i] & this->groupbit) != 0 &&
             (this->region == nullptr || this->region->match(x[0], x[1], x[2]) != 0);
    };
    double least = unreached;
    for (int i = 0; i < count; ++i) {
      if (!local && !is_member(i)) continue;
      // NOLINTBEGIN(bugprone-parent-virtual-call): that of a region would move it each time
      const double value =
          input.which == ArgInfo::VARIABLE ? this->varatom[i] : ComputeReduce::compute_one(m, i);
      // NOLINTEND(bugprone-parent-virtual-call)
      least = std::min(least, std::abs(value));
    }
    return least;
  }

  // Nothing, where the stock code has to do the work.
  std::vector<double> measure() {
    ResidentSystem *system = this->device();
    if (system == nullptr) return {};
    const auto of =
        inputs_.values(*system, this->igroup, fmt::format("compute {} reduce", this->id));
    if (!of) return {};
    const Selection atoms(this->groupbit, system->shape_of(this->region));
    const Taken taken = mode_is(Stock::SUM, Stock::AVE)       ? Taken::itself
                        : mode_is(Stock::SUMSQ, Stock::AVESQ) ? Taken::square
                                                              : Taken::magnitude;
    std::vector<double> results = mode_is(Stock::MINN, Stock::MAXX, Stock::MINABS, Stock::MAXABS)
                                      ? extremes(*system, atoms, *of)
                                      : system->share(sums(*system, atoms, *of, taken, -1));
    inputs_.check(*system);
    return results;
  }

  std::vector<double> sums(ResidentSystem &system, const Selection &atoms,
                           const std::vector<AtomValue> &of, Taken taken, int only) {
    std::vector<double> all;
    for (const AtomValues &batch : in_batches(of)) {
      const auto some = system.measure(this, atoms, SumOfValues{{}, batch, taken, only});
      all.insert(all.end(), some.begin(), some.begin() + batch.count);
      count_ = static_cast<bigint>(some.back());
    }
    return all;
  }

  std::vector<double> extremes(ResidentSystem &system, const Selection &atoms,
                               const std::vector<AtomValue> &of) {
    const double sign = mode_is(Stock::MINN, Stock::MINABS) ? -1 : 1;
    const Taken taken = mode_is(Stock::MINN, Stock::MAXX) ? Taken::itself : Taken::magnitude;
    const double of_no_atoms = mode_is(Stock::MAXABS) ? 0 : -unreached;
    std::vector<double> all;
    for (const AtomValues &batch : in_batches(of)) {
      const auto some = system.measure(this, atoms, LargestValues{{}, batch, taken, sign});
      for (int k = 0; k < batch.count; ++k) {
        all.push_back(sign * std::max(of_no_atoms, some[k]));
      }
    }
    for (int m = 0; this->replace != nullptr && m < this->nvalues; ++m) {
      const int by = this->replace[m];
      if (by < 0) continue;
      const auto before = static_cast<double>(system.routes().atoms_before());
      const double first =
          -system.measure(this, atoms, FirstWithValue{{}, of[by], all[by], before})[0] - before;
      const bool here = first >= 0 && first < INT_MAX;
      all[m] =
          sums(system, atoms, {of[m]}, Taken::itself, here ? static_cast<int>(first) : INT_MAX)[0];
    }
    return all;
  }

  static constexpr double unreached = 1e20;  // stock's least of no values

  AtomInputs inputs_;
  bool corrected_ = false;
  std::vector<double> results_;
  bigint count_ = 0;
};

class ComputeHeatFluxGale : public ComputeTwin<ComputeHeatFlux> {
 public:
  ComputeHeatFluxGale(LAMMPS *lmp, int narg, char **arg)
      : ComputeTwin(lmp, narg, arg), inputs_(lmp) {
    inputs_.add({ArgInfo::COMPUTE, 0, id_ke});
    inputs_.add({ArgInfo::COMPUTE, 0, id_pe});
    inputs_.add({ArgInfo::COMPUTE, 1, id_stress});
  }

  std::string host_only() const override { return inputs_.host_only(); }

  void compute_vector() override {
    ResidentSystem *system = device();
    const auto of = system != nullptr
                        ? inputs_.values(*system, igroup, fmt::format("compute {} heat/flux", id))
                        : std::nullopt;
    if (!of) return ComputeHeatFlux::compute_vector();
    invoked_vector = update->ntimestep;
    const auto sums = system->measure(this, groupbit, HeatFlux{{}, (*of)[0], (*of)[1], (*of)[2]});
    for (int k = 0; k < 3; ++k) {
      vector[k] = sums[k] - sums[3 + k] / force->nktv2p;
      vector[3 + k] = sums[k];
    }
  }

 private:
  AtomInputs inputs_;
};

const Offer offer_reduce([](Catalog &catalog) {
  catalog.add<Compute, ComputeReduceGale<ComputeReduce>>("compute", "reduce/gale");
  catalog.add<Compute, ComputeReduceGale<ComputeReduceRegion>>("compute", "reduce/region/gale");
  catalog.add<Compute, ComputeHeatFluxGale>("compute", "heat/flux/gale");
});

}  // namespace
}  // namespace gale
