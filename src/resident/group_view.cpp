#include "resident/group_view.h"

#include <list>

#include "atom.h"
#include "base/scoped.h"
#include "error.h"
#include "stock/named_atoms.h"

using namespace LAMMPS_NS;

namespace gale {

void GroupView::find_named(const Atoms &all) {
  constexpr int absent = -1;
  constexpr int wanted = -2;
  const std::vector<int> ids = atoms_named_by(*naming_);
  places_.clear();
  for (const int id : ids) {
    if (id < 0 || id > highest_id)
      lmp_->error->all(FLERR, "Fix {} names the atom {}, which does not exist", naming_->id, id);
    places_.resize(std::max<std::size_t>(places_.size(), id + 1), absent);
    places_[id] = wanted;
  }
  for (int i = 0; i < all.owned; ++i) {
    if (all.tag[i] >= static_cast<int>(places_.size()) || places_[all.tag[i]] != wanted) continue;
    places_[all.tag[i]] = static_cast<int>(members_.size());
    members_.push_back(i);
  }
  for (const int id : ids) places_[id] = std::max(places_[id], absent);
}

void GroupView::follow_members(Residence &residence) {
  if (!chosen_.is_new(residence.system())) return;
  seen_ahead_.reset();
  const Atoms all = residence.system().engine_labels();
  members_.clear();
  if (naming_ != nullptr) find_named(all);
  for (int i = 0; i < all.owned && naming_ == nullptr; ++i) {
    if ((all.mask[i] & group_bit_) != 0) members_.push_back(i);
  }
  for_each_column(
      column::labels,
      [&](Columns, auto &own, const auto *whole) {
        own.clear();
        if (whole == nullptr) return;
        for (const int member : members_) own.push_back(whole[member]);
      },
      labels_, all);
  residence.coherence().transfer().choose(this, members_);
}

double **GroupView::rows_of(void *data, int width, std::vector<double *> &pointers) const {
  if (data == nullptr || members_.empty()) return nullptr;
  if (pointers.size() != members_.size() || pointers[0] != data) {
    pointers.resize(members_.size());
    for (std::size_t k = 0; k < pointers.size(); ++k)
      pointers[k] = static_cast<double *>(data) + k * width;
  }
  return pointers.data();
}

void GroupView::bring(Residence &residence, Columns reads, const std::string &cause) {
  Coherence &coherence = residence.coherence();
  follow_members(residence);
  const Columns missing = coherence.lacking(reads);
  if (missing == 0) return;
  const Atoms compact = coherence.transfer().fetch_chosen(this, missing);
  residence.forces().report_alarms();
  const Atoms whole = residence.mirror().own_arrays();
  for_each_column(
      missing,
      [&](Columns, const auto *from, auto *to) {
        for (const int member : members_) to[member] = *from++;
      },
      compact, whole);
  Traffic &traffic = instance_of(lmp_).traffic;
  traffic.count_visit(cause);
  traffic.count_bytes(bytes_of(missing, compact.owned));
}

void GroupView::look_ahead(Residence &residence, Columns reads) {
  Coherence &coherence = residence.coherence();
  follow_members(residence);
  seen_ahead_ =
      coherence.transfer().fetch_chosen(this, reads & coherence.columns() & column::motion);
}

// The arrays that were not asked for are null meanwhile.
void GroupView::visit(Residence &residence, Columns reads, Columns writes, const std::string &cause,
                      const std::function<void(const Atoms &)> &code) {
  Coherence &coherence = residence.coherence();
  follow_members(residence);
  const int count = static_cast<int>(members_.size());
  const Columns present = coherence.columns() & column::motion;
  const std::optional<Atoms> ahead = std::exchange(seen_ahead_, {});
  const Columns fetched = (ahead ? reads & ~writes : reads | writes) & present;
  Atoms shown = ahead ? *ahead : coherence.transfer().fetch_chosen(this, fetched);
  if (ahead) {
    added_.assign(count, {});
    shown.f = added_.data();
  }
  for_each_column(
      column::labels, [](Columns, auto *&pointer, auto &own) { pointer = own.data(); }, shown,
      labels_);
  Traffic &traffic = instance_of(lmp_).traffic;
  traffic.count_visit(cause);
  traffic.count_bytes(bytes_of(fetched, count) + bytes_of(writes & present, count));
  {
    Atom &atom = *lmp_->atom;
    std::list<Scoped<int>> counts;
    std::list<Scoped<int *>> integers;
    std::list<Scoped<double *>> numbers;
    std::list<Scoped<double **>> vectors;
    counts.emplace_back(atom.nlocal, count);
    counts.emplace_back(atom.nfirst, count);
    counts.emplace_back(atom.nghost, 0);
    if (naming_ != nullptr) {
      counts.emplace_back(atom.map_style, Atom::MAP_ARRAY);
      integers.emplace_back(map_array_of(atom), places_.data());
    }
    integers.emplace_back(atom.image, shown.image);
    integers.emplace_back(atom.type, shown.type);
    integers.emplace_back(atom.tag, shown.tag);
    integers.emplace_back(atom.mask, shown.mask);
    integers.emplace_back(atom.molecule, shown.molecule);
    numbers.emplace_back(atom.q, shown.charge);
    numbers.emplace_back(atom.rmass, shown.mass);
    numbers.emplace_back(atom.radius, shown.radius);
    vectors.emplace_back(atom.x, rows_of(shown.x, 3, rows_[column::x]));
    vectors.emplace_back(atom.v, rows_of(shown.v, 3, rows_[column::v]));
    vectors.emplace_back(atom.f, rows_of(shown.f, 3, rows_[column::f]));
    vectors.emplace_back(atom.angmom, rows_of(shown.angmom, 3, rows_[column::angmom]));
    vectors.emplace_back(atom.omega, rows_of(shown.omega, 3, rows_[column::omega]));
    vectors.emplace_back(atom.torque, rows_of(shown.torque, 3, rows_[column::torque]));
    vectors.emplace_back(atom.mu, rows_of(shown.dipole, 4, rows_[column::dipole]));
    code(shown);
  }
  ahead ? coherence.transfer().add_chosen_forces(this, added_)
        : coherence.transfer().send_chosen(this, writes & present);
  coherence.note_device_wrote(writes & present);
}

}  // namespace gale
