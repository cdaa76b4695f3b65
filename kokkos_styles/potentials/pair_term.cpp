#include "potentials/pair_term.h"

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
  Span<double> own_energy;  // unscaled; may be empty

  GALE_INLINE void operator()(int i) const {
    to.f[i] = mad(from.f[i], scale, accumulate ? to.f[i] : Vec3d{});
    if (from.torque) to.torque[i] = mad(from.torque[i], scale, to.torque[i]);
    if (from.energy) to.energy[i] = mad(from.energy[i], scale, accumulate ? to.energy[i] : 0.0);
    if (own_energy) own_energy[i] += from.energy[i];
    for (int k = 0; from.virial && k < 6; ++k) {
      double &sum = to.virial[i].value[k];
      sum = mad(from.virial[i].value[k], scale, accumulate ? sum : 0.0);
    }
  }
};

}  // namespace

std::unique_ptr<Potential> make_any_potential(const PotentialSpec &any, Precision precision) {
  return std::visit([&](const auto &kind) { return make_potential(kind, precision); }, any);
}

void PairTerm::set_potential(int types, const PotentialSpec &spec) {
  for (Instance &instance : instances_) {
    if (spec.index() != spec_.index()) instance.potential.reset();
    instance.current = false;
  }
  if (spec.index() != spec_.index()) last_ = nullptr;
  types_ = types;
  spec_ = spec;
}

Potential &PairTerm::potential_in(Precision precision) {
  Instance &instance = instances_[static_cast<int>(precision)];
  if (!instance.potential) instance.potential = make_any_potential(spec_, precision);
  if (!instance.current) instance.potential->set(types_, spec_);
  instance.current = true;
  return *instance.potential;
}

void PairTerm::add_forces(Workspace &work, const Box &box, const RowStore &rows, double scale,
                          bool keeps_energies) {
  const Arithmetic &arithmetic = work.request.arithmetic;
  Potential &potential = potential_in(arithmetic.precision);
  last_ = &potential;
  scale_ = scale;
  energies_.zeroed(keeps_energies ? work.atoms.energy.size() : 0);
  work.box = box;
  work.beyond_table = beyond_table_.span();
  first_pass_ = work.force_passes;
  const bool apart = scale != 1 || keeps_energies;
  if (arithmetic.mixed() && arithmetic.exact_within && potential.is_pairwise()) {
    evaluate_in_shares(work, rows.view(), apart);
  } else if (arithmetic.trial) {
    evaluate(potential, work, rows.view(), apart);
  } else {
    shares_.reset();
    const int sweeps = potential.is_pairwise() ? 1 : 2;
    evaluate(potential, work,
             pruned_.of(rows, work.sites, arithmetic.precision, potential.reach(), sweeps,
                        work.verdict.failed, [&] { work.guests.await(); }),
             apart);
  }
  last_pass_ = work.force_passes;
}

// A pair that is close only for a moment gives its atoms as large a net force, and needs no more
// than float. So the shares last as long as the list.
void PairTerm::evaluate_in_shares(Workspace &work, const ListedNeighbors &neighbors, bool apart) {
  const Arithmetic arithmetic = work.request.arithmetic;
  const double distance = arithmetic.exact_within.value_or(0);
  work.guests.await();
  Shares &shares = shares_ ? *shares_ : shares_.emplace();
  if (shares.build != work.list.store().serial() || shares.distance != distance) {
    shares.close.split(neighbors, work.sites, distance, true);
    shares.rest.split(neighbors, work.sites, distance, false);
    shares.build = work.list.store().serial();
    shares.distance = distance;
  }
  evaluate(potential_in(Precision::mixed), work, shares.rest.store().view(), apart);

  work.sites.use({Precision::all_double});
  work.sites.refresh(work.atoms, work.box);
  work.with_own_energies = false;
  evaluate(potential_in(Precision::all_double), work, shares.close.store().view(), apart);
  work.with_own_energies = true;
  work.sites.use(arithmetic);
}

void PairTerm::evaluate(Potential &potential, Workspace &work, const ListedNeighbors &neighbors,
                        bool apart) {
  Particles &atoms = work.atoms;
  const bool first = work.force_passes == 0;
  apart = apart || !(first || potential.accumulates());
  work.neighbors = neighbors;
  if (potential.has_torque()) atoms.torque.resize(atoms.owned);
  if (first && (apart || !potential.has_torque())) {
    atoms.torque.zeroed(smaller<std::size_t>(atoms.torque.size(), atoms.owned));
  }
  if (!apart) return potential.evaluate(work);

  apart_.f.resize(atoms.f.size());
  apart_.torque.resize(potential.has_torque() ? atoms.owned : 0);
  apart_.energy.resize(atoms.energy.size());
  apart_.virial.resize(atoms.virial.size());
  work.overwriting_pass = work.force_passes;
  swap_results(atoms);
  potential.evaluate(work);
  swap_results(atoms);
  launch("gale::add_sub_style", atoms.owned,
         AddScaled{PairResults(apart_), PairResults(atoms), scale_, !first, energies_.span()});
}

void PairTerm::swap_results(Particles &atoms) {
  atoms.f.swap(apart_.f);
  atoms.torque.swap(apart_.torque);
  atoms.energy.swap(apart_.energy);
  atoms.virial.swap(apart_.virial);
}

Totals PairTerm::totals(const Workspace &work) const {
  runtime::wait();
  Totals totals;
  totals.beyond_table = beyond_table_.take();
  for (int pass = first_pass_; work.request.tally && pass < last_pass_; ++pass) {
    const auto sums = work.tallies[pass].read();
    for (int k = 0; !work.request.virial_only && k < energy_kinds; ++k) totals.energy[k] += sums[k];
    for (int k = 0; k < 6; ++k) totals.virial[k] += sums[energy_kinds + k];
  }
  return totals;
}

std::vector<double> PairTerm::quantity(const Workspace &work, PairQuantity which) const {
  if (last_ == nullptr) return {};
  const Buffer<double> *source =
      which == PairQuantity::energy ? &energies_ : last_->quantity(which);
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

}  // namespace gale
