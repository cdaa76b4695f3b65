// The fixes that keep samples of each atom: ave/atom/gale and store/state/gale

#include "atom.h"
#include "compute/atom_sources.h"
#include "fix/sampling_twin.h"
#include "fix_ave_atom.h"
#include "fix_store_state.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Either side may take a sample. The other gets the rows when it needs them.
template <class Stock>
class KeepsRows : public SamplingTwin<Stock>, public AtomSource {
 public:
  using SamplingTwin<Stock>::SamplingTwin;

  std::optional<AtomValue> column(ResidentSystem &system, int k) override {
    if (this->update->ntimestep % this->peratom_freq != 0) return {};  // stock has the error
    return AtomValue::kept_in(rows_.to_read(
                                  system, [&] { return on_host(); }, width()),
                              width(), k);
  }
  void follow_to_host(ResidentSystem &system) override { rows_.bring(system, on_host(), width()); }
  bool keeps_output_on_device() const override { return rows_.device_is_ahead(); }
  void init() override {
    Stock::init();
    rows_.leave_to_host();
  }

 protected:
  int width() const { return std::max(this->size_peratom_cols, 1); }
  std::string obstacle_in_width() const {
    return width() > AtomValue::widest ? fmt::format("with over {} values", AtomValue::widest) : "";
  }

  double *to_write(ResidentSystem &system) {
    return rows_.to_write(
        system, [&] { return on_host(); }, width());
  }
  void sample_on_host() {
    rows_.leave_to_host();
    Stock::end_of_step();
  }

 private:
  virtual double **stock_rows() const = 0;
  double *on_host() const { return this->atom->nlocal > 0 ? stock_rows()[0] : nullptr; }

  ChangingRows<double> rows_{"samples of each atom"};
};

class FixAveAtomGale : public KeepsRows<FixAveAtom> {
 public:
  FixAveAtomGale(LAMMPS *lmp, int narg, char **arg) : KeepsRows(lmp, narg, arg) {
    inputs_.add_all(values);
  }

  std::string host_only() const override {
    return obstacle_in_width().empty() ? KeepsRows::host_only() : obstacle_in_width();
  }

  void end_of_step() override {
    if (update->ntimestep != nvalid) return;
    const auto sample = values_on_device();
    if (!sample) return sample_on_host();
    const Keeping how{groupbit, irepeat > 0, irepeat + 1 == nrepeat ? nrepeat : 1};
    keep_values(*device(), this, all_atoms, *sample, to_write(*device()), how);
    keep_books([] {});
  }

 private:
  double **stock_rows() const override { return array; }
};

class FixStoreStateGale : public KeepsRows<FixStoreState> {
 public:
  FixStoreStateGale(LAMMPS *lmp, int narg, char **arg) : KeepsRows(lmp, narg, arg) {
    keeps_suffix_ = false;  // LAMMPS files per-atom restart data under the style as it stands
    const Words &words = definition();
    for (std::size_t k = 4; k < words.size() && nevery > 0 && setting_.empty(); ++k) {
      if (k - 4 >= values.size()) {
        if (comflag != 0 || words[k] != "com" || k + 2 != words.size()) setting_ = words[k];
        break;
      }
      const auto &value = values[k - 4];
      const bool is_keyword = value.which == ArgInfo::KEYWORD;
      const bool is_custom = value.which == ArgInfo::DNAME || value.which == ArgInfo::INAME;
      if (is_custom || (is_keyword && !atom_attribute(*atom, words[k]))) setting_ = words[k];
      inputs_.add({value.which, value.argindex, is_keyword ? words[k] : value.id});
    }
  }

  std::string host_only() const override {
    if (!setting_.empty()) return "with " + setting_;
    return obstacle_in_width().empty() ? KeepsRows::host_only() : obstacle_in_width();
  }

  // Stock means to have its computes evaluated anew, but never sets the flag for that.
  void init() override {
    KeepsRows::init();
    const auto may_compute = [&](const auto &value) {
      return value.which == ArgInfo::COMPUTE ||
             (value.which == ArgInfo::VARIABLE &&
              utils::strmatch(formula_of(lmp, value.id).value_or(""), "[cCv]_"));
    };
    if (nevery > 0 && std::any_of(values.begin(), values.end(), may_compute) &&
        correct_stock(lmp,
                      fmt::format("fix {} (store/state) stores the values of its own step", id)))
      cfv_any = 1;
  }

  void end_of_step() override {
    const auto sample = values_on_device();
    if (!sample) return sample_on_host();
    keep_values(*device(), this, groupbit, *sample, to_write(*device()));
    modify->addstep_compute((update->ntimestep / nevery + 1) * nevery);
  }

 private:
  double **stock_rows() const override { return avalues; }

  std::string setting_;  // the first word that the device does not cover
};

const Offer offer_atom_samples([](Catalog &catalog) {
  catalog.add<Fix, FixAveAtomGale>("fix", "ave/atom/gale");
  catalog.add<Fix, FixStoreStateGale>("fix", "store/state/gale");
});

}  // namespace
}  // namespace gale
