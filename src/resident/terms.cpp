#include "resident/terms.h"

#include "force.h"
#include "kspace.h"
#include "resident/pair_term.h"
#include "resident/topology.h"
#include "stock/pair_lists.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ResidentKSpaceTerm : public ResidentTerm {
 public:
  ResidentKSpaceTerm(const Force &force, int index) : force_(force), index_(index) {}

  TermSpec spec(bool /*with_topology*/) override { return style().spec(std::nullopt); }
  void publish(const std::vector<Totals> &totals) override { style().publish(totals[0]); }

  std::int64_t fetch_tallies(Dynamics &dynamics, int eflag, int vflag) override {
    const std::vector<BondedTally> tallies = dynamics.forces().own_tallies(index_);
    style().take_tallies(tallies, eflag, vflag);
    return static_cast<std::int64_t>(tallies.size() * sizeof(BondedTally));
  }

 private:
  DeviceKSpace &style() const { return dynamic_cast<DeviceKSpace &>(*force_.kspace); }

  const Force &force_;
  int index_;
};

bool computes_kspace(const Force &force) {
  return force.kspace != nullptr && force.kspace->compute_flag != 0;
}

std::vector<std::string> styles_of(const Force &force) {
  return {force.bond_style,
          force.angle_style,
          force.dihedral_style,
          force.improper_style,
          computes_kspace(force) ? force.kspace_style : "",
          device_kspace_of(force) != nullptr ? "on the device" : ""};
}

}  // namespace

DeviceKSpace *device_kspace_of(const Force &force) {
  auto *style = computes_kspace(force) ? dynamic_cast<DeviceKSpace *>(force.kspace) : nullptr;
  return style != nullptr && style->on_engine() ? style : nullptr;
}

bool ForceField::fits_styles() const {
  if (short_lists_ && !skin_is_watched(lmp_)) return false;
  return pair_signature_ == PairParts(lmp_).signature() && styles_ == styles_of(*lmp_->force);
}

ResidentPairTerm &ForceField::pair() const { return static_cast<ResidentPairTerm &>(*terms_[0]); }

bool ForceField::has_host_pairs() const { return !pair().parts().on_host.empty(); }

ForceField::ForceField(LAMMPS *lmp, Routes &routes)
    : lmp_(lmp),
      routes_(routes),
      styles_(styles_of(*lmp->force)),
      kspace_on_host_(computes_kspace(*lmp->force) && device_kspace_of(*lmp->force) == nullptr),
      host_terms_(kspace_on_host_) {
  for (const std::string &why : why_bonded_on_host(lmp)) {
    bonded_on_host_.push_back(!why.empty());
    host_terms_ = host_terms_ || !why.empty();
  }
  terms_.push_back(std::make_unique<ResidentPairTerm>(lmp));
  pair_signature_ = pair().parts().signature();
  short_lists_ = pair().parts().hybrid != nullptr && skin_is_watched(lmp);
  if (auto bonded = make_bonded_term(lmp, routes, bonded_on_host_))
    terms_.push_back(std::move(bonded));
  has_bonded_ = terms_.size() > 1;
  if (DeviceKSpace *kspace = device_kspace_of(*lmp->force)) {
    kspace->release_engine();
    kspace_term_ = static_cast<int>(terms_.size());
    terms_.push_back(std::make_unique<ResidentKSpaceTerm>(*lmp->force, kspace_term_));
  }
}

void ForceField::renew_kspace(Forces &forces, std::int64_t revision) {
  if (kspace_term_ == 0) return;
  forces.set_term(kspace_term_, dynamic_cast<DeviceKSpace &>(*lmp_->force->kspace).spec(revision));
}

void ForceField::send(Dynamics &dynamics, bool with_topology) {
  Forces &forces = dynamics.forces();
  if (with_topology) forces.keep_terms(static_cast<int>(terms_.size()));
  for (std::size_t k = 0; k < terms_.size(); ++k) {
    const TermSpec spec = terms_[k]->spec(with_topology);
    if (with_topology) join_four_site_water(lmp_, routes_, spec);
    routes_.introduce_partners(dynamics.transfer());
    forces.set_term(static_cast<int>(k), spec);
  }
}

// Some bonded styles, dihedral charmm among them, add to the pair style's tallies.
void ForceField::compute_host_terms(int eflag, int vflag) {
  const Force &force = *lmp_->force;
  pair().begin_on_host(eflag, vflag);
  compute_bonded_on_host(lmp_, bonded_on_host_, eflag, vflag);
  if (kspace_on_host_) force.kspace->compute(eflag, vflag);
  pair().keep_host_share();
}

void ForceField::collect_totals(Forces &forces) {
  totals_.clear();
  for (int k = 0; k < static_cast<int>(terms_.size()); ++k) {
    std::vector<Totals> &totals = totals_.emplace_back(forces.totals(k));
    // LAMMPS adds up the ranks' energies and virials, but for those of k-space.
    const bool of_kspace = k > 0 && k == kspace_term_;
    if (routes_.team().rank() != 0 && !of_kspace) std::fill(totals.begin(), totals.end(), Totals{});
  }
  publish();
}

void ForceField::publish() {
  for (std::size_t k = 0; k < totals_.size(); ++k) terms_[k]->publish(totals_[k]);
}

bool ForceField::tallies_need_ghosts(int vflag) const {
  return has_bonded_ && (vflag & VIRIAL_CENTROID) != 0;
}

std::int64_t ForceField::fetch_tallies(Dynamics &dynamics, int eflag, int vflag) {
  if (!has_host_terms()) pair().begin_on_host(eflag, vflag);
  std::int64_t bytes = 0;
  for (const auto &term : terms_) bytes += term->fetch_tallies(dynamics, eflag, vflag);
  publish();  // a barostat reads these again, and must find the same bits
  return bytes;
}

}  // namespace gale
