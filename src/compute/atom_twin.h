// The twin of a per-atom compute. The device's formulas, reductions and averages read its columns
// there, and code on the host gets them from compute_peratom().
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "atom.h"
#include "base/scoped.h"
#include "compute/atom_sources.h"
#include "compute/twin.h"
#include "update.h"

namespace gale {

template <class Stock>
class AtomComputeTwin : public ComputeTwin<Stock>, public AtomSource {
 public:
  using ComputeTwin<Stock>::ComputeTwin;

  void compute_peratom() override {
    // The stock code sets these only when its own arrays grow.
    if (std::exchange(shows_own_, false)) std::tie(this->vector_atom, this->array_atom) = stock_;
    // A fix's first sample of these would take the host as long as thousands of steps.
    Instance &instance = this->instance_;
    const bool is_first_sample = instance.unmoved != nullptr && this->looks_at_neighbors();
    const Scoped<ResidentSystem *> active(instance.resident,
                                          is_first_sample ? instance.unmoved : instance.resident);
    ResidentSystem *system = this->device();
    if (system == nullptr) return compute_on_host();
    std::vector<AtomValue> columns;
    columns.reserve(width());
    for (int k = 0; k < width(); ++k) columns.push_back(*column(*system, k));
    keep_values(*system, this, all_atoms, columns, staged_.on(*system, width()));
    staged_.download(*system, show_own_rows(), width());
  }

 protected:
  virtual void compute_on_host() { Stock::compute_peratom(); }
  int width() const { return std::max(this->size_peratom_cols, 1); }

  // As in stock, there is room for ghosts.
  double *show_own_rows() {
    this->invoked_peratom = this->update->ntimestep;
    rows_.resize(this->atom->nmax);
    values_.resize(rows_.size() * width());
    for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i] = &values_[i * width()];
    stock_ = {this->vector_atom, this->array_atom};
    shows_own_ = true;
    if (this->size_peratom_cols > 0) {
      this->array_atom = rows_.data();
    } else {
      this->vector_atom = values_.data();
    }
    return values_.data();
  }

 private:
  AtomArray<double> staged_{"values of a compute"};
  std::vector<double> values_;
  std::vector<double *> rows_;
  std::pair<double *, double **> stock_{};
  bool shows_own_ = false;
};

}  // namespace gale
