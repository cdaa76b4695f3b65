// One pair potential with its totals, for offloaded and resident runs alike.
#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "potentials/force_term.h"

namespace gale {

class PairTerm {
 public:
  void set_potential(int types, const PotentialSpec &spec, const Workspace &work) {
    if (!potential_ || spec.index() != kind_) {
      potential_ =
          std::visit([&](const auto &s) { return make_potential(s, work.precision); }, spec);
      kind_ = spec.index();
    }
    potential_->set(types, spec);
  }

  // The sites must be fresh.
  void add_forces(Workspace &work, const Box &box, const ListedNeighbors &neighbors) {
    work.box = box;
    work.neighbors = neighbors;
    work.beyond_table = beyond_table_.span();
    if (potential_->has_torque()) work.atoms.torque.resize(work.atoms.owned);
    first_pass_ = work.force_passes;
    potential_->evaluate(work);
    last_pass_ = work.force_passes;
  }

  std::vector<Totals> totals(const Workspace &work) const {
    runtime::wait();
    Totals totals;
    totals.beyond_table = beyond_table_.take();
    for (int pass = first_pass_; work.request.tally && pass < last_pass_; ++pass) {
      const auto sums = work.tallies[pass].read();
      for (int k = 0; k < energy_kinds; ++k) totals.energy[k] += sums[k];
      for (int k = 0; k < 6; ++k) totals.virial[k] += sums[energy_kinds + k];
    }
    return {totals};
  }

  const Potential &potential() const { return *potential_; }

  std::vector<double> quantity(const Workspace &work, PairQuantity which) const {
    const Buffer<double> *source = potential_->quantity(which);
    if (source == nullptr) throw std::logic_error("this potential has no such per-atom quantity");
    // Ghosts have values only if these came from other ranks.
    std::vector<double> values(
        std::min<std::size_t>(source->size(), work.exchange ? work.atoms.total : work.atoms.owned));
    runtime::copy(values.data(), source->data(), values.size() * sizeof(double));
    runtime::wait();
    const std::vector<int> origin = work.atoms.origin.to_vector();
    if (origin.size() != values.size()) return values;
    std::vector<double> ordered(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) ordered[origin[i]] = values[i];
    return ordered;
  }

 private:
  std::size_t kind_ = 0;
  std::unique_ptr<Potential> potential_;
  Flag beyond_table_;
  int first_pass_ = 0, last_pass_ = 0;
};

}  // namespace gale
