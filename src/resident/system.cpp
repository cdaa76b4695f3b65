// The device's work for fixes and computes, and the forces.

#include "resident/system.h"

#include <utility>

#include "base/scoped.h"
#include "error.h"
#include "force.h"
#include "host/data.h"
#include "modify.h"
#include "neighbor.h"
#include "team/team_dynamics.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

Columns written_by(const Operation &operation) {
  const Columns turning = operation.spin ? all_columns : 0;
  switch (operation.kind) {
    case Operation::drift: return column::x | (turning & column::orientation);
    case Operation::remap: return column::x;
    case Operation::langevin: return column::f | (turning & column::torque);
    default: return column::v | (turning & column::angmom);
  }
}

}  // namespace

ResidentSystem::ResidentSystem(LAMMPS *lmp, SearchVectors *search)
    : ResidentSystem(lmp, search, PairParts(lmp->force->pair)) {}

ResidentSystem::ResidentSystem(LAMMPS *lmp, SearchVectors *search, const PairParts &parts)
    : Pointers(lmp),
      instance_(instance_of(lmp)),
      mirror_(lmp, search),
      team_(lmp, parts.engines_of_ranks(lmp), parts.module()),
      routes_(lmp, team_),
      dynamics_(make_team_dynamics(routes_, parts.module())) {
  load();
}

// Having waited for the device anyway, this collects the totals, which a barostat asks for next.
template <class Values>
Values ResidentSystem::with_totals(Values values) {
  collect_totals();
  return values;
}

std::vector<double> ResidentSystem::share(std::vector<double> sums) const {
  if (team_.rank() != 0) std::fill(sums.begin(), sums.end(), 0);
  return sums;
}

void ResidentSystem::push(const Operation &operation) {
  device().integrator().push(operation);
  note_device_wrote(written_by(operation));
}

void ResidentSystem::apply(Key key, const Selection &selection, const char *label,
                           const void *action, Columns writes) {
  routes_.introduce_partners(device().transfer());
  dynamics_->actions().apply(key, label, action, selection, box_of(lmp));
  note_device_wrote(writes);
}

std::vector<double> ResidentSystem::sums(Key key) {
  return with_totals(dynamics_->actions().sums(key));
}

std::array<double, 6> ResidentSystem::kinetic(int group_bit, bool translation, bool rotation) {
  return with_totals(
      device().integrator().kinetic({group_bit, translation, rotation, fix_is_acting}));
}

double *ResidentSystem::array(Key key, std::size_t size) {
  return device().actions().array(key, size);
}

const double *ResidentSystem::constant_array(Key key, const double *values, std::size_t size) {
  double *data = array(key, size);
  if (std::exchange(sent_at_[key], revision_) != revision_) upload(data, values, size);
  return data;
}

void ResidentSystem::upload(double *device, const double *host, std::size_t size) {
  dynamics_->actions().upload(device, host, size);
  instance_.traffic.count_bytes(static_cast<std::int64_t>(size * sizeof *host));
}

void ResidentSystem::download(const double *device, double *host, std::size_t size) {
  dynamics_->actions().download(device, host, size);
  instance_.traffic.count_bytes(static_cast<std::int64_t>(size * sizeof *host));
}

double *ResidentSystem::atom_array(Key key, int width) {
  send_changes();  // which may load other atoms
  return array(key, std::size_t{1} * width * routes_.engine_atoms());
}

const double *ResidentSystem::constant_atom_array(Key key, const double *values, int width) {
  double *data = atom_array(key, width);
  if (std::exchange(sent_at_[key], revision_) != revision_) upload_atoms(data, values, width);
  return data;
}

void ResidentSystem::upload_atoms(double *device, const double *host, int width) {
  const std::size_t size = std::size_t{1} * width * routes_.engine_atoms();
  if (team_.ranks() == 1) return upload(device, host, size);
  std::vector<double> staged(size);
  routes_.to_engine(host, staged.data(), width * sizeof *host);
  upload(device, staged.data(), size);
}

void ResidentSystem::download_atoms(const double *device, double *host, int width) {
  const std::size_t size = std::size_t{1} * width * routes_.engine_atoms();
  if (team_.ranks() == 1) return download(device, host, size);
  std::vector<double> staged(size);
  download(device, staged.data(), size);
  routes_.to_ranks(staged.data(), host, width * sizeof *host);
}

Atoms ResidentSystem::engine_labels() {
  return team_.ranks() == 1 ? mirror_.own_arrays() : routes_.stage(columns_ & field::labels);
}

void ResidentSystem::keep_forces() { device().integrator().keep_forces(); }

bool ResidentSystem::has_tallies() const { return tallies_by_atom(eflag_, vflag_); }

void ResidentSystem::start_forces(int eflag, int vflag) {
  if (team_.engines() > 1) return;  // the verdict is not this engine's alone
  dynamics_->forces().start(box_of(lmp), forces_->pair().begin_evaluation(eflag, vflag));
}

void ResidentSystem::compute_forces(int eflag, int vflag) {
  on_device_ |= field::forces;  // about to be overwritten
  send_changes();
  if (must_rebuild_) {
    dynamics_->integrator().survey();
    list();
  }
  if (!instance_.arithmetic.trial) just_rebuilt_ = false;
  ++mingling_.evaluations;
  eflag_ = eflag;
  vflag_ = vflag;
  const Request request = forces_->pair().begin_evaluation(eflag, vflag);
  forces_->renew_kspace(dynamics_->forces(), revision_);
  dynamics_->forces().compute(box_of(lmp), request);
  note_device_wrote(field::forces | field::tallies);
  totals_due_ = request.tally;
}

void ResidentSystem::try_forces() {
  report_alarms();
  const Scoped<std::int64_t> uncounted(mingling_.evaluations, mingling_.evaluations);
  compute_forces(0, 0);
  dynamics_->forces().alarms();
}

// Some pair styles renew their own tables of the ghosts on the step of a rebuild.
void ResidentSystem::compute_host_terms(int eflag, int vflag) {
  const bool relisted = std::exchange(listing_computed_, listings_) != listings_;
  const Scoped<int> ago(neighbor->ago, relisted ? 0 : neighbor->ago);
  forces_->compute_host_terms(eflag, vflag);
}

void ResidentSystem::add_host_forces() {
  transfer().add_forces(mirror_.own_arrays());
  count_bytes_of(field::forces & columns_);
}

void ResidentSystem::collect_totals() {
  if (!std::exchange(totals_due_, false)) return;
  forces_->collect_totals(dynamics_->forces());
  report_alarms();
}

void ResidentSystem::report_alarms() {
  const Alarms alarms = dynamics_->forces().alarms();
  if (alarms.bond_broken) error->one(FLERR, "Bad FENE bond by step {}", update->ntimestep);
  if (alarms.bond_clamped)
    error->warning(FLERR, "FENE bond too long by step {}", update->ntimestep);
  forces_->pair().report(alarms);
}

void ResidentSystem::check_fixes() {
  for (int k = 0; k < modify->nfix; ++k) {
    if (auto *twin = dynamic_cast<DeviceFix *>(modify->fix[k])) twin->check(*this);
  }
}

}  // namespace gale
