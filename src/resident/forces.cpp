#include "resident/forces.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/scoped.h"
#include "error.h"
#include "force.h"
#include "neighbor.h"
#include "resident/operations.h"
#include "resident/residence.h"
#include "stock/data.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {

void ResidentForces::follow_styles() {
  const PairParts parts(lmp);
  if (parts.on_device.empty()) {
    error->all(FLERR, "The pair style has left GALE in the middle of a run");
  }
  if (!field_ || !field_->fits_styles()) field_.emplace(lmp, residence_.routes());
  for (const PairParts::Part &part : parts.on_device)
    part.device->evaluated_by(residence_.lasting_dynamics());
  note_lost_tallies();
  totals_due_ = false;
}

Request ResidentForces::request_of(int eflag, int vflag) {
  Request request = field().pair().begin_evaluation(eflag, vflag);
  request.for_regulator = residence_.regulators().need_virial();
  return request;
}

void ResidentForces::note_queued(const Sequel &sequel) {
  for (const auto &item : sequel.items) {
    if (const auto *operation = std::get_if<Operation>(&item)) {
      residence_.coherence().note_device_wrote(written_by(*operation));
    } else {
      residence_.regulators().expect(std::get<Regulation>(item));
    }
  }
}

void ResidentForces::start(int eflag, int vflag, const Sequel &sequel) {
  note_queued(sequel);
  residence_.dynamics().forces().start(box_of(lmp), request_of(eflag, vflag), sequel);
}

void ResidentForces::compute(int eflag, int vflag, const Sequel &sequel) {
  Coherence &coherence = residence_.coherence();
  coherence.discard_changes(column::forces);
  Forces &forces = coherence.device().forces();
  residence_.rebuilds().before_forces(instance_.arithmetic.trial);
  eflag_ = eflag;
  vflag_ = vflag;
  const Request request = request_of(eflag, vflag);
  field().renew_kspace(forces, coherence.revision());
  note_queued(sequel);
  forces.compute(box_of(lmp), request, sequel);
  coherence.note_device_wrote(column::forces | column::tallies);
  totals_due_ = request.tally;
}

void ResidentForces::try_out(Arithmetic arithmetic) {
  arithmetic.trial = true;
  const Scoped<Arithmetic> trial(instance_.arithmetic, arithmetic);
  report_alarms();
  compute(0, 0);
  residence_.dynamics().forces().alarms();
}

// Some pair styles renew their own tables of the ghosts on the step of a rebuild.
void ResidentForces::compute_host_terms(int eflag, int vflag) {
  const std::int64_t listing = residence_.coherence().listings();
  const bool relisted = std::exchange(host_listing_, listing) != listing;
  const Scoped<int> ago(neighbor->ago, relisted ? 0 : neighbor->ago);
  field().compute_host_terms(eflag, vflag);
}

void ResidentForces::await_virial_of(DeviceFix &fix) {
  if (std::count(virials_due_.begin(), virials_due_.end(), &fix) == 0) virials_due_.push_back(&fix);
}

// A pressure also takes the temperature that a thermostat has found on its step.
void ResidentForces::collect_totals() {
  const bool late = residence_.caller().late;
  if (vflag_ != 0 && !late) residence_.regulators().hear_all();
  for (DeviceFix *fix : std::exchange(virials_due_, {})) fix->settle();
  if (!std::exchange(totals_due_, false)) return;
  field().collect_totals(residence_.dynamics().forces());
  if (!late) report_alarms();
}

void ResidentForces::keep_results(std::vector<KineticSum> sums) {
  kept_sums_ = std::move(sums);
  residence_.coherence().device().forces().keep_results(kept_sums_);
}

std::array<double, 6> ResidentForces::kept_kinetic(const KineticSum &sum) {
  const auto at = std::find_if(kept_sums_.begin(), kept_sums_.end(),
                               [&](const KineticSum &kept) { return kept.is_of_same(sum); });
  if (at == kept_sums_.end())
    throw std::logic_error("a late sample has asked for another temperature");
  return residence_.dynamics().forces().kept_kinetic(static_cast<int>(at - kept_sums_.begin()));
}

void ResidentForces::fetch_tallies() {
  collect_totals();
  instance_.traffic.count_bytes(
      field().fetch_tallies(residence_.coherence().device(), eflag_, vflag_));
}

void ResidentForces::report_alarms() {
  const Alarms alarms = residence_.dynamics().forces().alarms();
  if (alarms.bond_broken) error->one(FLERR, "Bad FENE bond by step {}", update->ntimestep);
  if (alarms.bond_clamped)
    error->warning(FLERR, "FENE bond too long by step {}", update->ntimestep);
  if (alarms.bond_below_table)
    error->one(FLERR, "Bond length < table inner cutoff by step {}", update->ntimestep);
  if (alarms.bond_above_table)
    error->one(FLERR, "Bond length > table outer cutoff by step {}", update->ntimestep);
  field().pair().report(alarms);
}

}  // namespace gale
