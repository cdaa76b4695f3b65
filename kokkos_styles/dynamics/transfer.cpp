#include "dynamics/transfer.h"

#include "core/device.h"
#include "core/words.h"

namespace gale {
namespace {

GALE_INLINE bool replace(std::uint32_t &to, const std::uint32_t &from) {
  const bool differs = to != from;
  to = from;
  return differs;
}

struct ToCallerOrder {
  Words from, to;
  Span<const int> origin;

  GALE_INLINE void operator()(int i) const {
    const int there = origin ? origin[i] : i;
    for (int k = 0; k < from.width; ++k) to(there, k) = from(i, k);
  }
};

struct ToGivenOrder {
  Words from, to;
  Span<const int> order, place;

  GALE_INLINE void operator()(int row) const {
    const int i = place ? place[order[row]] : order[row];
    for (int k = 0; k < from.width; ++k) to(row, k) = from(i, k);
  }
};

struct FromCallerOrder {
  Words from, to;
  Span<const int> origin;
  Span<int> differs;
  int column;

  GALE_INLINE void operator()(int i) const {
    const int there = origin ? origin[i] : i;
    bool changed = false;
    for (int k = 0; k < from.width; ++k) changed |= replace(to(i, k), from(there, k));
    if (changed && differs[column] == 0) differs[column] = 1;
  }
};

// One thread a word, so that a warp's part of the host's memory is contiguous.
struct MoveChosen {
  Words all, compact;
  Span<const int> members, place;
  bool to_host;

  GALE_INLINE void operator()(int thread) const {
    const int row = thread / all.width;
    const int word = thread % all.width;
    std::uint32_t &own = all(place ? place[members[row]] : members[row], word);
    replace(to_host ? compact(row, word) : own, to_host ? own : compact(row, word));
  }
};

struct AddFromCallerOrder {
  Span<const Vec3d> from;
  Span<Vec3d> to;
  Span<const int> origin;
  GALE_INLINE void operator()(int i) const { to[i] += from[origin ? origin[i] : i]; }
};

struct AddToChosen {
  Span<const Vec3d> from;
  Span<Vec3d> to;
  Span<const int> members, place;
  GALE_INLINE void operator()(int k) const {
    to[place ? place[members[k]] : members[k]] += from[k];
  }
};

struct Reorder {
  ColumnSet<Span> from, to;
  Span<const int> old_index, old_origin;
  Span<int> origin;
  Span<Vec3d> listed;
  Span<int> place;  // may be empty
  Span<const int> halt;

  GALE_INLINE void operator()(int i) const {
    const int old = old_index[i];
    if (!is_raised(halt)) listed[i] = from.x[old];
#define GALE_COPY(name, Type, label) \
  if (from.name) to.name[i] = from.name[old];
    GALE_COLUMNS(GALE_COPY)
#undef GALE_COPY
    const int first_index = origin[i] = old_origin ? old_origin[old] : old;
    if (place) place[first_index] = i;
  }
};

struct Weigh {
  Span<const int> type;
  Span<const double> mass_of_type;
  Span<double> mass;
  Span<int> unlike;

  GALE_INLINE void operator()(int i) const {
    if (mass_of_type) mass[i] = mass_of_type[type[i]];
    const bool differs = type[i] != type[0] || (!mass_of_type && mass[i] != mass[0]);
    if (differs && unlike[0] == 0) unlike[0] = 1;
  }
};

}  // namespace

void DeviceTransfer::set_type_masses(const std::vector<double> &masses) {
  if (masses == type_masses_) return;
  queue_.flush(false);
  type_masses_ = masses;
  mass_table_.upload(masses);
  follow_types_and_masses();
  queue_.note_changes(column::mass);
  work_.guests.renew_partners(column::mass);
}

void DeviceTransfer::follow_types_and_masses() {
  atoms_.mass.extend(atoms_.owned);
  differs_.zeroed(1);
  launch("gale::weigh_atoms", atoms_.owned,
         Weigh{atoms_.type.view(), mass_table_.view(), atoms_.mass.span(), differs_.span()});
  atoms_.alike = differs_.to_vector()[0] == 0;
}

void DeviceTransfer::load(const Atoms &atoms, Columns blank) {
  queue_.clear();
  Atoms given = atoms;
  for_each_column(
      blank, [](Columns, auto *&host) { host = nullptr; }, given);
  atoms_.upload(given);
  fetch_order_.resize(0);
  work_.guests.forget();
  for_each_column(
      all_columns,
      [](Columns, const auto &column) {
        runtime::count(&Usage::bytes_to_device, column.size() * sizeof *column.data());
      },
      atoms_);
  for_each_column(
      blank,
      [&](Columns, auto &own, const auto *host) {
        if (host != nullptr) own.zeroed(atoms.total);
      },
      atoms_, atoms);
  follow_types_and_masses();
}

void DeviceTransfer::set_partners(const std::vector<Home> &homes) {
  queue_.flush(false);
  work_.guests.set_partners(homes);
}

template <class T>
void DeviceTransfer::download(const Buffer<T> &source, Buffer<T> &scratch, T *destination) {
  if (source.size() == 0 || destination == nullptr) return;
  scratch.resize(atoms_.owned);
  if (fetch_order_.size() > 0) {
    launch("gale::give_atoms", atoms_.owned,
           ToGivenOrder{Words(source), Words(scratch), fetch_order_.view(), atoms_.places()});
  } else {
    launch("gale::give_atoms", atoms_.owned,
           ToCallerOrder{Words(source), Words(scratch), atoms_.origin.view()});
  }
  scratch.download(destination);
  runtime::count(&Usage::bytes_to_host, scratch.size() * sizeof(T));
}

void DeviceTransfer::fetch(Columns columns, const Atoms &atoms,
                           const std::function<void()> &meanwhile) {
  queue_.flush(false);
  for_each_column(
      columns,
      [&](Columns, const auto &own, auto &spare, auto *host) { download(own, spare, host); },
      atoms_, spare_, atoms);
  meanwhile();
  runtime::wait();
  runtime::count(&Usage::downloads);
}

void DeviceTransfer::fetch_listed_positions(Vec3d *x) {
  download(atoms_.listed, spare_.x, x);
  runtime::wait();
}

std::vector<BondedTally> DeviceTransfer::fetch_tallies(const BondedTally *by_atom) {
  if (by_atom == nullptr) return {};
  ordered_tallies_.resize(atoms_.owned);
  launch("gale::give_atoms", atoms_.owned,
         ToCallerOrder{Words(by_atom), Words(ordered_tallies_), atoms_.origin.view()});
  runtime::count(&Usage::bytes_to_host, atoms_.owned * sizeof *by_atom);
  return ordered_tallies_.to_vector();
}

Columns DeviceTransfer::send(Columns columns, const Atoms &atoms) {
  queue_.flush(false);
  differs_.zeroed(column::count);
  for_each_column(
      columns,
      [&](Columns bit, auto &own, auto &spare, const auto *host) {
        if (own.size() == 0 || host == nullptr) return;
        spare.resize(atoms_.owned);
        runtime::copy(spare.data(), host, spare.size() * sizeof *host);
        launch("gale::take_atoms", atoms_.owned,
               FromCallerOrder{Words(spare), Words(own), atoms_.origin.view(), differs_.span(),
                               __builtin_ctz(bit)});
        runtime::count(&Usage::bytes_to_device, spare.size() * sizeof *host);
      },
      atoms_, spare_, atoms);
  const std::vector<int> differs = differs_.to_vector();
  Columns changed = 0;
  for (int k = 0; k < column::count; ++k) changed |= static_cast<Columns>(differs[k]) << k;
  changed = work_.peers.unite(changed);
  if ((changed & (column::type | column::mass)) != 0) follow_types_and_masses();
  if ((changed & Guests::labels) != 0) work_.guests.renew_labels();
  queue_.note_changes(changed);
  replay::submit();  // this may end a command, and the next may come from another thread
  return changed;
}

void DeviceTransfer::add_forces(const Atoms &atoms) {
  queue_.flush(false);
  const auto add = [&](Buffer<Vec3d> &own, Buffer<Vec3d> &spare, const Vec3d *host) {
    if (own.size() == 0) return;
    spare.resize(atoms_.owned);
    runtime::copy(spare.data(), host, spare.size() * sizeof *host);
    launch("gale::add_host_forces", atoms_.owned,
           AddFromCallerOrder{spare.view(), own.span(), atoms_.origin.view()});
    runtime::count(&Usage::bytes_to_device, spare.size() * sizeof *host);
  };
  add(atoms_.f, spare_.f, atoms.f);
  add(atoms_.torque, spare_.torque, atoms.torque);
  runtime::wait();
}

void DeviceTransfer::choose(Key subset, const std::vector<int> &members) {
  subsets_[subset].members.upload(members);
}

template <bool to_host>
void DeviceTransfer::move_chosen(Subset &subset, Columns columns) {
  queue_.flush(false);
  const Span<const int> place = atoms_.places();
  for_each_column(
      columns,
      [&](Columns, const auto &own, auto &compact) {
        if (own.size() == 0) return;
        compact.resize(subset.members.size());
        const Words all(own);
        launch(to_host ? "gale::give_group" : "gale::take_group",
               static_cast<int>(compact.size()) * all.width,
               MoveChosen{all, Words(compact), subset.members.view(), place, to_host});
        runtime::count(to_host ? &Usage::bytes_to_host : &Usage::bytes_to_device,
                       compact.size() * sizeof *own.data());
      },
      atoms_, subset.compact);
}

Atoms DeviceTransfer::fetch_chosen(Key key, Columns columns) {
  Subset &subset = subsets_.at(key);
  move_chosen<true>(subset, columns);
  runtime::wait();
  runtime::count(&Usage::downloads);
  Atoms result;
  result.owned = result.total = static_cast<int>(subset.members.size());
  for_each_column(
      columns, [](Columns, auto *&pointer, const auto &compact) { pointer = compact.data(); },
      result, subset.compact);
  return result;
}

void DeviceTransfer::send_chosen(Key subset, Columns columns) {
  move_chosen<false>(subsets_.at(subset), columns);
  queue_.note_changes(columns);
}

void DeviceTransfer::add_chosen_forces(Key subset, const std::vector<Vec3d> &forces) {
  queue_.flush(false);
  spare_.f.upload(forces);
  launch("gale::add_host_forces", static_cast<int>(forces.size()),
         AddToChosen{spare_.f.view(), atoms_.f.span(), subsets_.at(subset).members.view(),
                     atoms_.places()});
  runtime::count(&Usage::bytes_to_device, forces.size() * sizeof(Vec3d));
}

void DeviceTransfer::lock_pages(const Atoms &atoms, int capacity) {
  constexpr std::size_t worth_it = 1 << 17;
  std::map<Columns, std::pair<void *, std::size_t>> wanted;
  for_each_column(
      all_columns,
      [&](Columns bit, auto *host) {
        const std::size_t bytes = capacity * sizeof *host;
        if (host != nullptr && bytes >= worth_it) wanted[bit] = {host, bytes};
      },
      atoms);
  if (wanted == locked_) return;
  for (const auto &[bit, range] : locked_) device::unlock_pages(range.first);
  for (const auto &[bit, range] : wanted) device::lock_pages(range.first, range.second);
  locked_ = wanted;
}

void DeviceTransfer::reorder(const Buffer<int> &old_index, Span<const int> halt) {
  atoms_.energy.resize(0);
  atoms_.virial.resize(0);
  for_each_column(
      all_columns, [](Columns, const auto &own, auto &spare) { spare.resize(own.size()); }, atoms_,
      spare_);
  spare_.origin.resize(atoms_.owned);
  atoms_.listed.resize(atoms_.total);
  launch("gale::reorder_atoms", atoms_.owned,
         Reorder{atoms_.spans(), spare_.spans(), old_index.view(), atoms_.origin.view(),
                 spare_.origin.span(), atoms_.listed.span(), atoms_.places_to_renew(), halt});
  for_each_column(
      all_columns,
      [owned = std::size_t{1} * atoms_.owned](Columns, auto &own, auto &spare) {
        if (own.size() > owned) {  // the guests keep their places
          runtime::copy(spare.data() + owned, own.data() + owned,
                        (own.size() - owned) * sizeof *own.data());
        }
        own.swap(spare);
      },
      atoms_, spare_);
  atoms_.origin.swap(spare_.origin);
}

}  // namespace gale
