// An engine's copies of other engines' atoms, which follow its own in the columns.
//
// Guests are the atoms within reach of its pairs. They are chosen anew at each rebuild, and have
// sites. Partners, which come last, share a bonded term, a cluster or a body with an owned atom.
// They stay until the next load, and have indices in the caller's order, after the owned atoms.
//
// On an engine that is alone there are neither, and all calls return at once.
#pragma once

#include <functional>
#include <vector>

#include "domains/territory.h"

namespace gale {

class Guests {
 public:
  // What kernels read of guests or of partners, besides their motion.
  static constexpr Columns labels =
      column::type | column::tag | column::mask | column::molecule | column::charge | column::mass;

  Guests(Particles &atoms, Peers &peers)
      : atoms_(atoms), peers_(peers), halo_(peers), partners_(peers) {}

  // A rebuild calls the first before it sorts the atoms, and the second afterwards.
  Gaps invite(const Box &box, double reach);
  void settle_in();
  void forget();  // at a load
  void renew_labels();

  // These start an exchange, which the next sweep completes once it has done the atoms that need
  // no guests. Any other kernel that reads the guests has to come after await().
  void send_positions(bool exactly, Columns besides = 0);
  template <class T>
  void send(Buffer<T> &values) {
    if (peers_.alone()) return;
    Cargo cargo;
    cargo.add(Words(values));
    send(cargo);
  }
  void on_arrival(std::function<void()> work) { arrival_.push_back(std::move(work)); }
  bool on_the_way() const { return !arrival_.empty(); }
  void await();
  // For each 32 owned atoms, whether one of them may have a guest among its neighbors.
  Span<const char> at_boundary() const { return at_boundary_.view(); }

  // Adds the guests' rows to their owners', and leaves zeros. The sums have to be exact in any
  // order.
  void send_back(Buffer<double> &sums, int width) {
    if (!peers_.alone()) halo_.send_back(sums, width, atoms_.owned, atoms_.places());
  }

  // The list may only grow.
  void set_partners(const std::vector<Home> &homes);
  void renew_partners(Columns columns);

  // These make room in an array that has the owned atoms' values, and fill in the others'.
  template <class T>
  void complete_guests(Buffer<T> &values) {
    complete(halo_, values, atoms_.owned, atoms_.total);
  }
  template <class T>
  void complete_partners(Buffer<T> &values) {
    complete(partners_, values, atoms_.total, atoms_.total + atoms_.partners);
  }

 private:
  template <class T>
  void complete(Shipment &shipment, Buffer<T> &values, int first, int end) {
    if (peers_.alone()) return;
    values.extend(end);
    Cargo cargo;
    cargo.add(Words(values));
    shipment.pack(cargo, atoms_.places());
    shipment.deliver(first);
  }
  Cargo cargo_of(Columns columns, int rows);
  void send(const Cargo &cargo);

  Particles &atoms_;
  Peers &peers_;
  Territory territory_;
  Shipment halo_, partners_;
  bool any_partners_ = false;  // on any engine
  Buffer<char> at_boundary_{"atoms near other engines"};
  std::vector<std::function<void()>> arrival_;
};

}  // namespace gale
