#include "resident/coherence.h"

#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>

#include "atom.h"
#include "base/cores.h"
#include "comm.h"
#include "compute.h"
#include "domain.h"
#include "modify.h"
#include "neighbor.h"
#include "resident/residence.h"
#include "stock/data.h"
#include "stock/defined.h"
#include "stock/migration.h"
#include "stock/pair_lists.h"
#include "stock/reneighbor.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

Columns in_ghosts(const Comm &comm) {
  const Columns speeds = column::v | column::angmom | column::omega;
  return column::x | column::orientation | column::dipole | (comm.ghost_velocity != 0 ? speeds : 0);
}

template <class Visit>
void for_each_device_fix(Modify &modify, const Visit &visit) {
  for (Fix *fix : fixes_of(modify)) {
    if (auto *twin = dynamic_cast<DeviceFix *>(fix)) visit(*twin);
  }
}

}  // namespace

Coherence::Coherence(LAMMPS *lmp, Residence &residence)
    : Pointers(lmp),
      residence_(residence),
      mirror_(residence.mirror()),
      routes_(residence.routes()),
      engines_(residence.dynamics()) {}

void Coherence::renew_revision() {
  static std::atomic<std::int64_t> last{0};
  revision_ = ++last;
}

std::int64_t Coherence::revision() {
  send_changes();
  return revision_;
}

bool Coherence::fits_host() {
  const bool same_count = atom->nlocal == routes_.rank_atoms();
  return routes_.team().unite(same_count ? mirror_.columns() : ~Columns{0}) == columns_ &&
         residence_.forces().field().fits_styles();
}

void Coherence::count_bytes_of(Columns columns) {
  instance_.traffic.count_bytes(bytes_of(columns, routes_.rank_atoms()));
}

void Coherence::load(Fields lacking) {
  lock_pages();
  residence_.forces().follow_styles();
  routes_.start();
  columns_ = routes_.team().unite(mirror_.columns());
  touched_ = {};
  renew_revision();

  mirror_.gather(all_columns);
  transfer().set_type_masses(mirror_.type_masses());
  transfer().load(mirror_.arrays(), lacking.columns());
  count_bytes_of(columns_ & ~lacking.columns());
  residence_.rebuilds().follow_load();
  on_host_ = field::everything - lacking;
  host_has_listed_ghosts_ = !lacking.has_any(field::ghosts);
  for_each_device_fix(*modify, [](DeviceFix &fix) { fix.follow_ghosts(); });
}

void Coherence::resume() {
  touch(field::everything);
  renew_revision();
}

Dynamics &Coherence::device() {
  send_changes();
  return engines_;
}

Transfer &Coherence::transfer() {
  lock_pages();
  return device().transfer();
}

// Locking takes about as long as three transfers, so a run that has had few goes without. LAMMPS
// moves its arrays as they grow, so this follows whatever may add atoms or ghosts, and comes before
// any transfer could use memory that is locked in their name.
void Coherence::lock_pages() {
  const bool pays = whole_transfers_ > 3;
  engines_.transfer().lock_pages(pays ? mirror_.own_arrays() : Atoms{}, atom->nmax);
}

void Coherence::touch(Fields fields) {
  if (fields.has_any(column::x)) as_listed_ = false;
  ++changes_;
  touched_ |= fields.among(all_columns | field::coefficients | field::topology);
}

void Coherence::forget(Fields fields) { on_host_ -= fields; }

void Coherence::take_from_host(Fields fields) {
  on_host_ |= fields;
  touch(fields);
}

void Coherence::lend_forces(const std::string &cause, const std::function<void()> &code) {
  fetch(column::unwrapped, cause);
  std::vector<std::pair<Vec3d *, std::vector<Vec3d>>> kept;
  for (Vec3d *array : {rows(atom->f), rows(atom->torque)}) {
    if (array != nullptr) kept.emplace_back(array, std::vector(array, array + atom->nlocal));
  }
  fetch(column::forces, cause);
  code();
  for (const auto &[array, values] : kept) std::copy(values.begin(), values.end(), array);
  forget(column::forces);
}

void Coherence::add_host_forces() {
  transfer().add_forces(mirror_.own_arrays());
  count_bytes_of(column::forces & columns_);
}

void Coherence::discard_changes(Columns columns) { touched_ -= columns; }

void Coherence::note_device_wrote(Columns columns) {
  if ((columns & column::x) != 0) as_listed_ = false;
  if (columns != 0) ++changes_;
  forget(columns | field::fix_data | field::computed);
}

void Coherence::reload() {
  reneighbor_with_forces(lmp);
  if (mirror_.search() != nullptr) mirror_.search()->follow_reneighboring();
  load();
}

void Coherence::send_changes() {
  const Fields stale = std::exchange(touched_, {});
  if (stale.empty()) return;
  lock_pages();
  if (!fits_host()) return reload();
  const Columns sent = stale.columns() & columns_;
  mirror_.gather(sent);
  if (stale.has_any(column::mass)) engines_.transfer().set_type_masses(mirror_.type_masses());
  const Columns changed = sent != 0 ? engines_.transfer().send(sent, mirror_.arrays()) : 0;
  count_bytes_of(sent);
  if ((changed & column::tag) != 0) return reload();  // the atoms are in another order
  if ((changed & (column::type | column::charge)) != 0) instance_.force_field_changed = true;
  if ((changed & column::labels) != 0) {
    renew_revision();
    // Borders, not forward communication, bring these to the ghosts.
    if (!stale.has_any(field::topology)) host_has_listed_ghosts_ = false;
  }
  if (!host_has_listed_ghosts_) forget(field::ghosts);
  // An atom that was wrapped has left its listed neighbors behind.
  if ((changed & column::image) != 0) residence_.rebuilds().demand();
  // As on the host, new bonds act from the next rebuild.
  if (stale.has_any(field::topology)) residence_.rebuilds().note_new_bonds();
  if (stale.has_any(field::coefficients))
    residence_.forces().field().send(engines_, /*with_topology=*/false);
}

void Coherence::fetch(Fields fields, const std::string &cause) {
  if (!residence_.forces().has_tallies()) fields -= column::tallies;
  if (!host_lists_are_read(lmp)) fields -= field::pair_lists;
  const bool tallies = fields.has_any(column::tallies);
  if (fields.has_any(field::pair_lists) || (tallies && residence_.forces().tallies_need_ghosts())) {
    fields |= field::ghosts;
  }
  if (fields.has_any(field::ghosts)) fields |= in_ghosts(*comm);
  if (fields.has_any(column::motion | column::tallies | field::fix_data | field::computed))
    fields |= field::ranks;
  const auto lacks = [&](Fields some) { return (fields - on_host_).has_any(some); };

  if (lacks(field::ranks)) send_changes();
  if (lacks(field::ranks)) list_ghosts(lacks(field::pair_lists));
  if (!cause.empty() && lacks(columns_ | column::tallies | field::computed))
    instance_.traffic.count_visit(cause);
  on_host_ |= fields.among(field::computed);
  if (lacks(columns_)) {
    ++whole_transfers_;
    transfer();
  }
  if (lacks(field::lists)) {
    if (!host_has_listed_ghosts_ || lacks(field::pair_lists)) {
      list_ghosts(lacks(field::pair_lists));
    }
    fetch_columns(fields.columns() & in_ghosts(*comm));
    fetch_columns(fields.columns(), [&] { comm->forward_comm(); });
    on_host_ |= field::ghosts;
  }
  fetch_columns(fields.columns());
  if (fields.has_any(column::tallies |
                     field::fix_data))  // a fix may have acted since the last time
    for_each_device_fix(*modify, [&](DeviceFix &fix) { fix.bring_tallies(residence_.system()); });
  if (lacks(column::tallies)) {
    residence_.forces().fetch_tallies();
    on_host_ |= column::tallies;
  }
  if (lacks(field::fix_data)) {
    for_each_device_fix(*modify, [&](DeviceFix &fix) {
      fix.settle();
      fix.follow_to_host(residence_.system());
    });
    for (Compute *compute : computes_of(*modify)) {
      if (auto *twin = dynamic_cast<DeviceStyle *>(compute))
        twin->follow_to_host(residence_.system());
    }
    on_host_ |= field::fix_data;
    residence_.system().check_fixes();
  }
}

// `meanwhile` runs while the columns travel.
void Coherence::fetch_columns(Columns columns, const std::function<void()> &meanwhile) {
  const Columns missing = lacking(columns);
  if (missing == 0) return meanwhile();
  engines_.transfer().fetch(missing, mirror_.arrays(), meanwhile);
  mirror_.scatter(missing);
  on_host_ |= missing;
  count_bytes_of(missing);
  residence_.forces().report_alarms();
}

// Ghosts and lists are made for the positions and the box of the last rebuild, as they would have
// been on the host.
void Coherence::list_ghosts(bool with_pair_lists) {
  const bool migrates = !on_host_.has_any(field::ranks);
  on_host_ |= field::ranks;
  // Forward communication leaves out a dipole's length.
  fetch_columns(column::dipole);
  if (migrates) forget(column::motion | column::tallies | field::fix_data);
  const bool in_place = as_listed_ && on_host_.has_any(column::x);
  // The way through box fractions rounds them.
  const bool disturbs = !in_place || domain->triclinic != 0;
  const int held = disturbs && on_host_.has_any(column::x) ? atom->nlocal : 0;
  const int threads = held > 0 ? threads_for_atoms(lmp) : 1;
  Vec3d *const present = scratch_for<Vec3d>(lmp, held);  // atoms that migrate are not held
  copy_in_pieces(threads, rows(atom->x), held, present);
  const Box box = box_of(lmp);
  auto counters = std::tie(neighbor->ago, neighbor->ncalls, neighbor->lastcall);
  const std::tuple<int, bigint, bigint> kept = counters;

  if (!in_place) {
    engines_.transfer().fetch_listed_positions(rows(atom->x));
    count_bytes_of(column::x);
  }
  if (domain->box_change != 0) set_box(lmp, residence_.rebuilds().listed_box());
  if (migrates) {
    const auto moves = migrate_atoms(lmp, routes_.homes());
    lock_pages();
    routes_.follow(moves, engines_.transfer());
  }
  // With the lists LAMMPS notes these positions, from which `run ... pre no` may go on.
  rebuild_host_ghosts(lmp, with_pair_lists || update->whichflag == 2);
  lock_pages();
  if (domain->box_change != 0) set_box(lmp, box);
  counters = kept;
  copy_in_pieces(threads, present, held, rows(atom->x));
  for_each_device_fix(*modify, [](DeviceFix &fix) { fix.follow_ghosts(); });

  // The ghosts' part of the tallies has to be there, and to be zero.
  if (!host_has_listed_ghosts_ && !residence_.forces().field().has_host_terms())
    forget(column::tallies);
  host_has_listed_ghosts_ = true;
  ++listings_;
  if (with_pair_lists) on_host_ |= field::pair_lists;
}

void Coherence::note_device_listing() {
  ++changes_;
  as_listed_ = !touched_.has_any(column::x);
  forget(field::lists | (routes_.team().ranks() > 1 ? field::ranks : 0));
  host_has_listed_ghosts_ = false;
  ++listings_;
}

void Coherence::note_partial_listing() {
  forget(column::x | field::lists);
  host_has_listed_ghosts_ = false;
  ++listings_;
}

void Coherence::come_home(bool with_ghosts) {
  fetch(field::everything - column::search - (with_ghosts ? Fields{} : field::lists), {});
  residence_.forces().collect_totals();
  forget_stencils(lmp);
  whole_transfers_ = 0;
  lock_pages();
}

}  // namespace gale
