#include "domains/guests.h"

#include <algorithm>
#include <numeric>

namespace gale {
namespace {

constexpr Columns labels_of_guests = Guests::labels & ~column::mass;
constexpr Columns labels_of_partners = Guests::labels & ~(column::mask | column::molecule);

// Reach is mutual, so these are the atoms that are sent.
struct MarkBoundary {
  Span<const int> senders, place;
  Span<char> at_boundary;

  GALE_INLINE void operator()(int k) const { at_boundary[place[senders[k]] / warp_size] = 1; }
};

}  // namespace

// An engine with no atoms has no columns, and no messages either.
Cargo Guests::cargo_of(Columns columns, int rows) {
  Cargo cargo;
  for_each_column(
      columns,
      [&](Columns, auto &column) {
        if (column.size() == 0) return;
        column.extend(rows);
        cargo.add(Words(column));
      },
      atoms_);
  return cargo;
}

void Guests::forget() {
  arrival_.clear();
  any_partners_ = false;
  for (Shipment *shipment : {&halo_, &partners_}) {
    shipment->senders.resize(0);
    shipment->out_counts.assign(peers_.count(), 0);
    shipment->in_counts = shipment->out_counts;
  }
}

Gaps Guests::invite(const Box &box, double reach) {
  if (peers_.alone()) return {};
  for_each_column(
      all_columns,
      [&](Columns, auto &column) {
        column.resize(smaller<std::size_t>(column.size(), atoms_.owned));
      },
      atoms_);
  territory_.choose(atoms_, box, reach, peers_, halo_);
  check_atom_limit(std::int64_t{atoms_.owned} + halo_.arrivals() + atoms_.partners);
  atoms_.set_others(halo_.arrivals(), atoms_.partners);
  send(cargo_of(column::x | column::orientation | labels_of_guests, atoms_.total));
  await();
  return territory_.gaps(box);
}

void Guests::settle_in() {
  if (peers_.alone()) return;
  at_boundary_.zeroed((atoms_.owned + warp_size - 1) / warp_size);
  launch("gale::mark_boundary", static_cast<int>(halo_.senders.size()),
         MarkBoundary{halo_.senders.view(), atoms_.places(), at_boundary_.span()});
  renew_partners(column::x | labels_of_partners);
}

void Guests::renew_labels() {
  if (peers_.alone()) return;
  send(cargo_of(labels_of_guests, atoms_.total));
  await();
  renew_partners(labels_of_partners);
}

void Guests::send(const Cargo &cargo) {
  halo_.pack(cargo, atoms_.places());
  on_arrival([this] { halo_.deliver(atoms_.owned); });
}

// A float holds the way since the last rebuild as finely as a fixed-point site does.
void Guests::send_positions(bool exactly, Columns besides) {
  if (peers_.alone()) return;
  Cargo cargo = cargo_of(besides | column::orientation | (exactly ? column::x : 0), atoms_.total);
  if (!exactly) {
    cargo.x = atoms_.x.span();
    cargo.listed = atoms_.listed.view();
  }
  send(cargo);
}

void Guests::await() {
  for (const auto &work : std::exchange(arrival_, {})) work();
}

void Guests::set_partners(const std::vector<Home> &homes) {
  if (peers_.alone()) return;
  std::vector<int> rows(homes.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::sort(rows.begin(), rows.end(), [&](int a, int b) { return homes[a] < homes[b]; });
  std::vector<int> wanted;
  partners_.in_counts.assign(peers_.count(), 0);
  for (const int row : rows) {
    ++partners_.in_counts[homes[row].engine];
    wanted.push_back(homes[row].index);
  }
  const std::vector<int> &counts = partners_.out_counts = peers_.swap_counts(partners_.in_counts);
  std::vector<int> senders(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
  peers_.swap({wanted.data(), partners_.in_counts}, {senders.data(), counts}, sizeof(int));
  partners_.senders.upload(senders);
  partners_.rows.upload(rows);
  atoms_.set_others(atoms_.total - atoms_.owned, static_cast<int>(homes.size()));
  any_partners_ = peers_.any(!homes.empty());
  renew_partners(column::x | labels_of_partners);
}

void Guests::renew_partners(Columns columns) {
  if (!any_partners_ || columns == 0) return;
  partners_.pack(cargo_of(columns, atoms_.total + atoms_.partners), atoms_.places());
  partners_.deliver(atoms_.total);
}

}  // namespace gale
