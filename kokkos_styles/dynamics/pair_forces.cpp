#include "dynamics/pair_forces.h"

#include <algorithm>

namespace gale {

void PairForces::set(const TermSpec &any, const Workspace & /*work*/) {
  const auto &specs = std::get<PairSpecs>(any);
  const auto same_style = [](const auto &a, const auto &b) { return a.first == b.first; };
  if (!std::equal(specs.begin(), specs.end(), parts_.begin(), parts_.end(), same_style)) {
    parts_.clear();
  }
  for (const auto &[style, spec] : specs) {
    parts_[style].term.set_potential(spec.types, spec.potential);
  }
}

void PairForces::share_list(const Workspace &work, const ListRules &rules) {
  std::size_t k = 0;
  for (auto &[style, part] : parts_) {
    const ListRules &own = rules.parts.at(k++);
    if (rules.serves(own) && (own.in_trios || !work.list.store().are_shared())) {
      part.list.reset();
    } else {
      if (!part.list) part.list.emplace();
      part.list->sift(work.list.store().view(), work.sites, own, rules.longest_cutoff());
    }
  }
}

void PairForces::add_forces(Workspace &work, const Box &box) {
  Request &request = work.request;
  std::size_t k = 0;
  for (auto &[style, part] : parts_) {
    const Request::Weights weights =
        request.weights.empty()
            ? Request::Weights{1, request.special_lj, request.special_coulomb, false, request.bath}
            : request.weights.at(k++);
    request.special_lj = weights.special_lj;
    request.special_coulomb = weights.special_coulomb;
    request.bath = weights.bath;
    part.term.add_forces(work, box, part.list ? part.list->store() : work.list.store(),
                         weights.scale, weights.keeps_energies);
  }
}

bool PairForces::reads_box(const Arithmetic &arithmetic) {
  return std::any_of(parts_.begin(), parts_.end(),
                     [&](auto &part) { return part.second.term.reads_box(arithmetic); });
}

std::vector<Totals> PairForces::totals(const Workspace &work) const {
  std::vector<Totals> totals;
  totals.reserve(parts_.size());
  for (const auto &[style, part] : parts_) totals.push_back(part.term.totals(work));
  return over_engines(work.peers, totals);
}

}  // namespace gale
