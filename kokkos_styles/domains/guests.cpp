#include "domains/guests.h"

#include <algorithm>
#include <numeric>

namespace gale {
namespace {

constexpr Columns labels_of_guests = Guests::labels & ~column::mass;
constexpr Columns labels_of_partners = Guests::labels & ~(column::mask | column::molecule);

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
  note_motion();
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
  renew(Profile::guests, column::x | column::orientation | labels_of_guests);
  return territory_.gaps(box);
}

void Guests::settle_in() {
  if (peers_.alone()) return;
  boundary_.find(atoms_.owned, halo_.senders, atoms_.places());
  renew_partners(column::x | labels_of_partners);
}

void Guests::renew_labels() {
  if (peers_.alone()) return;
  renew(Profile::guests, labels_of_guests);
  renew_partners(labels_of_partners);
}

void Guests::renew_positions() {
  if (!peers_.alone()) renew(Profile::halo, column::x | column::orientation);
}

void Guests::renew(Profile::Kind kind, Columns columns) {
  halo_.pack(cargo_of(columns, atoms_.total), atoms_.places());
  halo_.deliver(kind, atoms_.owned);
}

void Guests::expect_arrival(const SiteWriter &sites) {
  on_arrival([this, sites] { halo_.deliver(Profile::halo, atoms_.owned, sites); });
}

// A float holds the way since the last rebuild as finely as a fixed-point site does.
Stance Guests::stance(bool exactly) const {
  return {atoms_.x.span(), exactly ? Span<const Vec3d>{} : atoms_.listed.view(),
          atoms_.orientation.span()};
}

void Guests::send_for_forces(bool exactly, Columns besides, const SiteWriter &sites) {
  if (peers_.alone()) return;
  const Columns more = besides & ~(column::x | column::orientation);
  Cargo cargo = cargo_of(more, atoms_.total);
  cargo.stance = stance(exactly);
  const std::optional<bool> way = more == 0 ? std::optional(exactly) : std::nullopt;
  const Packed packed = std::exchange(packed_, Packed::no);
  if (packed != Packed::no && way == packs_exactly_) {
    halo_.adopt(cargo, stances_, packed == Packed::and_told ? &stances_ready_ : nullptr);
    runtime::count(&Usage::packed_ahead);
  } else {
    halo_.pack(cargo, atoms_.places());
  }
  packs_exactly_ = way;
  expect_arrival(sites);
}

StancePacker Guests::packer(bool tells) {
  if (!packs_exactly_) return {};
  const Stance own = stance(*packs_exactly_);
  stances_.resize_amply(halo_.senders.size() * own.width());
  const auto items = static_cast<int>(halo_.senders.size());
  return {boundary_.first_items(), boundary_.next_items(), own, stances_.span(),
          tells && items > 0 ? stances_ready_.count_down(items) : Countdown{}};
}

void Guests::note_packed(const StancePacker &by) {
  packed_ = by.packed.finished ? Packed::and_told : by.first_item ? Packed::yes : Packed::no;
}

void Guests::await() {
  values_on_the_way_ = false;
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
  partners_.deliver(Profile::partners, atoms_.total);
}

}  // namespace gale
