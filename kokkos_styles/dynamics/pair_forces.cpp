#include "dynamics/pair_forces.h"

#include <algorithm>

namespace gale {
namespace {

struct PairResults {
  Span<Vec3d> f, torque;
  Span<double> energy;
  Span<Tensor6> virial;

  explicit PairResults(const Particles &atoms)
      : f(atoms.f.span()),
        torque(atoms.torque.span()),
        energy(atoms.energy.span()),
        virial(atoms.virial.span()) {}
};

struct AddScaled {
  PairResults from, to;
  double scale;
  bool accumulate;

  GALE_INLINE void operator()(int i) const {
    to.f[i] = mad(from.f[i], scale, accumulate ? to.f[i] : Vec3d{});
    if (from.torque) to.torque[i] = mad(from.torque[i], scale, to.torque[i]);
    if (from.energy) to.energy[i] = mad(from.energy[i], scale, accumulate ? to.energy[i] : 0.0);
    for (int k = 0; from.virial && k < 6; ++k) {
      double &sum = to.virial[i].value[k];
      sum = mad(from.virial[i].value[k], scale, accumulate ? sum : 0.0);
    }
  }
};

}  // namespace

void PairForces::set(const TermSpec &any, const Workspace &work) {
  const auto &specs = std::get<PairSpecs>(any);
  const auto same_style = [](const auto &a, const auto &b) { return a.first == b.first; };
  if (!std::equal(specs.begin(), specs.end(), parts_.begin(), parts_.end(), same_style)) {
    parts_.clear();
  }
  for (const auto &[style, spec] : specs) {
    parts_[style].term.set_potential(spec.types, spec.potential, work);
  }
}

void PairForces::share_list(const Workspace &work, const ListRules &rules) {
  std::size_t k = 0;
  for (auto &[style, part] : parts_) {
    const ListRules &own = rules.parts.at(k++);
    if (rules.serves(own)) {
      part.list.reset();
    } else {
      if (!part.list) part.list.emplace();
      part.list->sift(work.list.view(), work.sites, own, rules.longest_cutoff());
    }
  }
}

void PairForces::add_forces(Workspace &work, const Box &box) {
  Request &request = work.request;
  std::size_t k = 0;
  for (auto &[style, part] : parts_) {
    const bool first = k == 0;
    double scale = 1;
    if (!request.weights.empty()) {
      const Request::Weights &weights = request.weights.at(k);
      scale = weights.scale;
      request.special_lj = weights.special_lj;
      request.special_coulomb = weights.special_coulomb;
    }
    ++k;
    const Potential &potential = part.term.potential();
    const bool in_place = scale == 1 && (first || potential.accumulates());
    if (first && !(in_place && potential.has_torque())) {
      work.atoms.torque.zeroed(smaller<std::size_t>(work.atoms.torque.size(), work.atoms.owned));
    }
    in_place ? part.add_forces(work, box) : evaluate_apart(part, work, box, scale);
  }
}

void PairForces::evaluate_apart(Part &part, Workspace &work, const Box &box, double scale) {
  Particles &atoms = work.atoms;
  apart_.f.resize(atoms.f.size());
  apart_.torque.resize(0);  // a potential with torques makes room for them
  apart_.energy.resize(atoms.energy.size());
  apart_.virial.resize(atoms.virial.size());
  const bool accumulate = work.force_passes > 0;
  work.overwriting_pass = work.force_passes;
  swap_results(atoms);
  part.add_forces(work, box);
  swap_results(atoms);
  launch("gale::add_sub_style", atoms.owned,
         AddScaled{PairResults(apart_), PairResults(atoms), scale, accumulate});
}

void PairForces::swap_results(Particles &atoms) {
  atoms.f.swap(apart_.f);
  atoms.torque.swap(apart_.torque);
  atoms.energy.swap(apart_.energy);
  atoms.virial.swap(apart_.virial);
}

std::vector<Totals> PairForces::totals(const Workspace &work) const {
  std::vector<Totals> totals;
  totals.reserve(parts_.size());
  for (const auto &[style, part] : parts_) totals.push_back(part.term.totals(work)[0]);
  return over_engines(work.peers, totals);
}

}  // namespace gale
