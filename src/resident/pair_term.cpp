#include "resident/pair_term.h"

#include "atom.h"
#include "compute.h"
#include "force.h"
#include "modify.h"
#include "stock/data.h"
#include "stock/defined.h"
#include "stock/hybrid_view.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

void add_scaled(Pair &pair, double scale, const Pair &part) {
  pair.eng_vdwl += scale * part.eng_vdwl;
  pair.eng_coul += scale * part.eng_coul;
  for (int k = 0; k < 6; ++k) pair.virial[k] += scale * part.virial[k];
}

// A hybrid keeps all nine components if one of the host's sub-styles has them.
void add_centroid_virials(Pair &pair, const std::vector<Tensor6> &virial) {
  for (std::size_t i = 0; pair.cvflag_atom != 0 && i < virial.size(); ++i) {
    for (int k = 0; k < 9; ++k) pair.cvatom[i][k] += virial[i].value[k < 6 ? k : k - 3];
  }
}

}  // namespace

// Any compute of per-atom energies but LAMMPS's usual one may read a sub-style's, as compute ti
// does.
ResidentPairTerm::ResidentPairTerm(LAMMPS *lmp) : lmp_(lmp), parts_(lmp) {
  for (const Compute *compute : computes_of(*lmp->modify)) {
    if (compute->peatomflag != 0 && std::string(compute->style) != "pe/atom")
      keeps_energies_ = parts_.hybrid != nullptr;
  }
}

TermSpec ResidentPairTerm::spec(bool /*with_topology*/) {
  PairSpecs specs;
  for (const PairParts::Part &part : parts_.on_device) specs[part.index] = part.device->spec();
  return specs;
}

Request ResidentPairTerm::begin_evaluation(int eflag, int vflag) {
  Request request;
  weights_.clear();
  for (const PairParts::Part &part : parts_.on_device) {
    const Columns reads = request.reads;
    request = part.device->begin_evaluation(eflag, vflag);
    request.reads |= reads;
    if (parts_.hybrid != nullptr) {
      weights_.push_back(HybridView::weights_of(*parts_.hybrid, part.index));
      weights_.back().keeps_energies = keeps_energies_;
      weights_.back().bath = request.bath;
    }
  }
  request.weights = weights_;
  return request;
}

void ResidentPairTerm::report(Alarms alarms) {
  for (const PairParts::Part &part : parts_.on_device) {
    part.device->report(alarms);
    alarms.clash = false;  // one warning is enough
  }
}

void ResidentPairTerm::begin_on_host(int eflag, int vflag) {
  if (parts_.hybrid == nullptr) return parts_.on_device[0].device->begin_tally(eflag, vflag);
  if (parts_.on_host.empty()) return HybridView::begin_tally(*parts_.hybrid, eflag, vflag);
  std::vector<int> styles;
  styles.reserve(parts_.on_host.size());
  for (const PairParts::Part &part : parts_.on_host) styles.push_back(part.index);
  HybridView::compute_only(*parts_.hybrid, styles, eflag, vflag);
}

void ResidentPairTerm::keep_host_share() {
  if (parts_.whole != nullptr) host_share_ = tallied_by(*parts_.whole);
}

void ResidentPairTerm::publish(const std::vector<Totals> &totals) {
  if (parts_.hybrid == nullptr) return parts_.on_device[0].device->publish(totals[0] + host_share_);
  Pair &whole = *parts_.whole;
  give_totals(whole, host_share_);
  for (std::size_t k = 0; k < totals.size(); ++k) {
    const PairParts::Part &part = parts_.on_device[k];
    part.device->publish(totals[k]);
    add_scaled(whole, weights_[k].scale, *part.pair);
  }
}

std::int64_t ResidentPairTerm::fetch_tallies(Dynamics &dynamics, int eflag, int vflag) {
  if (parts_.whole == nullptr) return 0;
  Pair &pair = *parts_.whole;
  const int count = lmp_->atom->nlocal;
  const bool energies = pair.eflag_atom != 0;
  const bool virials = pair.vflag_atom != 0 || pair.cvflag_atom != 0;
  std::vector<double> energy(energies ? count : 0);
  std::vector<Tensor6> virial(virials ? count : 0);
  Atoms tallies;
  tallies.energy = energy.data();
  tallies.virial = virial.data();
  dynamics.transfer().fetch((energies ? column::energy : 0) | (virials ? column::virial : 0),
                            tallies, [] {});
  add_tallies(pair, count, tallies.energy, tallies.virial);
  add_centroid_virials(pair, virial);
  for (const PairParts::Part &part : parts_.on_device) {
    if (!keeps_energies_ || !energies) break;
    part.device->begin_tally(eflag, vflag & ~(VIRIAL_ATOM | VIRIAL_CENTROID));
    const std::vector<double> own = dynamics.forces().quantity(PairQuantity::energy, part.index);
    std::copy(own.begin(), own.end(), part.pair->eatom);
  }
  return static_cast<std::int64_t>(energy.size() * sizeof(double) +
                                   virial.size() * sizeof(Tensor6));
}

}  // namespace gale
