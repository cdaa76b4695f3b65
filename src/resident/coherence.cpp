#include "resident/coherence.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <tuple>
#include <utility>

#include "atom.h"
#include "base/cores.h"
#include "comm.h"
#include "compat/pair_lists.h"
#include "compute.h"
#include "domain.h"
#include "host/data.h"
#include "host/migration.h"
#include "host/reneighbor.h"
#include "modify.h"
#include "neighbor.h"
#include "resident/residence.h"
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
  for (Fix *fix : modify.get_fix_list()) {
    if (auto *twin = dynamic_cast<DeviceFix *>(fix)) visit(*twin);
  }
}

}  // namespace

void Coherence::renew_revision() {
  static std::atomic<std::int64_t> last{0};
  revision_ = ++last;
}

std::int64_t Coherence::revision() {
  send_changes();
  return revision_;
}

bool Coherence::fits_host() {
  constexpr Fields other_count = field::ranks;
  const Fields found =
      residence_.team().unite(residence_.mirror().columns() |
                              (atom->nlocal != residence_.routes().rank_atoms() ? other_count : 0));
  return found == columns_ && residence_.forces().field().fits_styles();
}

void Coherence::count_bytes_of(Columns columns) {
  instance_.traffic.count_bytes(bytes_of(columns, residence_.routes().rank_atoms()));
}

void Coherence::load() {
  lock_pages();
  residence_.forces().follow_styles();
  residence_.routes().start();
  columns_ = residence_.team().unite(residence_.mirror().columns());
  on_device_ = field::everything;
  renew_revision();

  residence_.mirror().gather(all_columns);
  transfer().set_type_masses(residence_.mirror().type_masses());
  transfer().load(residence_.mirror().arrays());
  count_bytes_of(columns_);
  residence_.rebuilds().follow_load();
  on_host_ = field::everything;
  host_has_listed_ghosts_ = true;
  for_each_device_fix(*modify, [](DeviceFix &fix) { fix.follow_ghosts(); });
}

void Coherence::resume() {
  touch(field::everything);
  renew_revision();
}

Dynamics &Coherence::device() {
  send_changes();
  return residence_.dynamics();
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
  residence_.dynamics().transfer().lock_pages(pays ? residence_.mirror().own_arrays() : Atoms{},
                                              atom->nmax);
}

void Coherence::touch(Fields fields) {
  on_device_ &= ~(fields & (all_columns | field::coefficients | field::topology));
}

void Coherence::forget(Fields fields) { on_host_ &= ~fields; }

void Coherence::take_from_host(Fields fields) {
  on_host_ |= fields;
  touch(fields);
}

void Coherence::lend_forces(const std::string &cause, const std::function<void()> &code) {
  fetch(field::unwrapped, cause);
  std::vector<std::pair<Vec3d *, std::vector<Vec3d>>> kept;
  for (Vec3d *array : {rows(atom->f), rows(atom->torque)}) {
    if (array != nullptr) kept.emplace_back(array, std::vector(array, array + atom->nlocal));
  }
  fetch(field::forces, cause);
  code();
  for (const auto &[array, values] : kept) std::copy(values.begin(), values.end(), array);
  forget(field::forces);
}

void Coherence::add_host_forces() {
  transfer().add_forces(residence_.mirror().own_arrays());
  count_bytes_of(field::forces & columns_);
}

void Coherence::discard_changes(Columns columns) { on_device_ |= columns; }

void Coherence::note_device_wrote(Columns columns) { forget(columns | field::fix_data); }

void Coherence::send_changes() {
  const Fields stale = ~std::exchange(on_device_, field::everything) & field::everything;
  if (stale == 0) return;
  lock_pages();
  Columns changed = column::tag;
  if (fits_host()) {
    const Columns sent = stale & columns_;
    residence_.mirror().gather(sent);
    if ((stale & column::mass) != 0)
      residence_.dynamics().transfer().set_type_masses(residence_.mirror().type_masses());
    changed =
        sent != 0 ? residence_.dynamics().transfer().send(sent, residence_.mirror().arrays()) : 0;
    count_bytes_of(sent);
  }
  if ((changed & column::tag) != 0) {
    reneighbor_with_forces(lmp);
    if (residence_.mirror().search() != nullptr)
      residence_.mirror().search()->follow_reneighboring();
    return load();
  }
  if ((changed & (column::type | column::charge)) != 0) instance_.force_field_changed = true;
  if ((changed & field::labels) != 0) {
    renew_revision();
    // Borders, not forward communication, bring these to the ghosts.
    if ((stale & field::topology) == 0) host_has_listed_ghosts_ = false;
  }
  if (!host_has_listed_ghosts_) forget(field::ghosts);
  // An atom that was wrapped has left its listed neighbors behind.
  if ((changed & column::image) != 0) residence_.rebuilds().demand();
  // As on the host, new bonds act from the next rebuild.
  if ((stale & field::topology) != 0) residence_.rebuilds().note_new_bonds();
  if ((stale & field::coefficients) != 0)
    residence_.forces().field().send(residence_.dynamics(), /*with_topology=*/false);
}

void Coherence::fetch(Fields fields, const std::string &cause) {
  if (!residence_.forces().has_tallies()) fields &= ~field::tallies;
  if (!host_lists_are_read(lmp)) fields &= ~field::pair_lists;
  const bool tallies = (fields & field::tallies) != 0;
  if ((fields & field::pair_lists) != 0 || (tallies && residence_.forces().tallies_need_ghosts())) {
    fields |= field::ghosts;
  }
  if ((fields & field::ghosts) != 0) fields |= in_ghosts(*comm);
  if ((fields & (field::motion | field::tallies | field::fix_data)) != 0) fields |= field::ranks;
  const auto lacks = [&](Fields some) { return (fields & some & ~on_host_) != 0; };

  if (lacks(field::ranks)) send_changes();
  if (lacks(field::ranks)) list_ghosts(lacks(field::pair_lists));
  if (!cause.empty() && lacks(columns_ | field::tallies)) instance_.traffic.count_visit(cause);
  if (lacks(columns_)) {
    ++whole_transfers_;
    transfer();
  }
  if (lacks(field::ghosts | field::pair_lists)) {
    if (!host_has_listed_ghosts_ || lacks(field::pair_lists)) {
      list_ghosts(lacks(field::pair_lists));
    }
    fetch_columns(fields & in_ghosts(*comm));
    fetch_columns(fields, [&] { comm->forward_comm(); });
    on_host_ |= field::ghosts;
  }
  fetch_columns(fields);
  if (lacks(field::tallies)) {
    residence_.forces().fetch_tallies();
    on_host_ |= field::tallies;
  }
  if (lacks(field::fix_data)) {
    for_each_device_fix(*modify, [&](DeviceFix &fix) {
      fix.settle();
      fix.follow_to_host(residence_.system());
    });
    for (Compute *compute : modify->get_compute_list()) {
      if (auto *twin = dynamic_cast<DeviceStyle *>(compute))
        twin->follow_to_host(residence_.system());
    }
    on_host_ |= field::fix_data;
    residence_.system().check_fixes();
  }
}

// `meanwhile` runs while the columns travel.
void Coherence::fetch_columns(Fields fields, const std::function<void()> &meanwhile) {
  const Columns missing = fields & columns_ & ~on_host_;
  if (missing == 0) return meanwhile();
  residence_.dynamics().transfer().fetch(missing, residence_.mirror().arrays(), meanwhile);
  residence_.mirror().scatter(missing);
  on_host_ |= missing;
  count_bytes_of(missing);
  residence_.forces().report_alarms();
}

// Ghosts and lists are made for the positions and the box of the last rebuild, as they would have
// been on the host.
void Coherence::list_ghosts(bool with_pair_lists) {
  const bool migrates = (std::exchange(on_host_, on_host_ | field::ranks) & field::ranks) == 0;
  // Forward communication leaves out a dipole's length.
  fetch_columns(column::dipole);
  if (migrates) forget(field::motion | field::tallies | field::fix_data);
  const int held = on_host(column::x) ? atom->nlocal : 0;
  const int threads = held > 0 ? threads_for_atoms(lmp) : 1;
  const std::unique_ptr<Vec3d[]> present(new Vec3d[held]);
  copy_in_pieces(threads, rows(atom->x), held, present.get());
  const Box box = box_of(lmp);
  auto counters = std::tie(neighbor->ago, neighbor->ncalls, neighbor->lastcall);
  const std::tuple<int, bigint, bigint> kept = counters;

  residence_.dynamics().transfer().fetch_listed_positions(rows(atom->x));
  count_bytes_of(column::x);
  if (domain->box_change != 0) set_box(lmp, residence_.rebuilds().listed_box());
  if (migrates) {
    const auto moves = migrate_atoms(lmp, residence_.routes().homes());
    lock_pages();
    residence_.routes().follow(moves, residence_.dynamics().transfer());
  }
  // With the lists LAMMPS notes these positions, from which `run ... pre no` may go on.
  rebuild_host_ghosts(lmp, with_pair_lists || update->whichflag == 2);
  lock_pages();
  if (domain->box_change != 0) set_box(lmp, box);
  counters = kept;
  copy_in_pieces(threads, present.get(), held, rows(atom->x));
  for_each_device_fix(*modify, [](DeviceFix &fix) { fix.follow_ghosts(); });

  // The ghosts' part of the tallies has to be there, and to be zero.
  if (!host_has_listed_ghosts_ && !residence_.forces().field().has_host_terms())
    forget(field::tallies);
  host_has_listed_ghosts_ = true;
  ++listings_;
  if (with_pair_lists) on_host_ |= field::pair_lists;
}

void Coherence::note_device_listing() {
  forget(field::ghosts | field::pair_lists | (residence_.team().ranks() > 1 ? field::ranks : 0));
  host_has_listed_ghosts_ = false;
  ++listings_;
}

void Coherence::note_partial_listing() {
  forget(column::x | field::ghosts | field::pair_lists);
  host_has_listed_ghosts_ = false;
  ++listings_;
}

void Coherence::come_home(bool with_ghosts) {
  const Fields around = field::ghosts | field::pair_lists;
  fetch(field::everything & ~field::search & ~(with_ghosts ? 0 : around), {});
  residence_.forces().collect_totals();
  forget_stencils(lmp);
  whole_transfers_ = 0;
  lock_pages();
}

}  // namespace gale
