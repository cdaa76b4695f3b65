// An engine's copies of other engines' atoms, which follow its own in the columns.
//
// Guests are the atoms within reach of its pairs. They are chosen anew at each rebuild, and have
// sites. Partners, which come last, share a bonded term, a cluster or a body with an owned atom.
// They stay until the next load, and have indices in the caller's order, after the owned atoms.
//
// On an engine that is alone there are neither, and all calls return at once.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "domains/boundary.h"
#include "domains/territory.h"

namespace gale {

class Guests {
 public:
  // What kernels read of guests or of partners, besides their motion.
  static constexpr Columns labels =
      column::type | column::tag | column::mask | column::molecule | column::charge | column::mass;

  Guests(Particles &atoms, Link &peers)
      : atoms_(atoms), peers_(peers), halo_(peers), partners_(peers) {}

  // A rebuild calls the first before it sorts the atoms, and the second afterwards.
  Gaps invite(const Box &box, double reach);
  void settle_in();
  void forget();  // at a load
  void renew_labels();
  const Territory &territory() const { return territory_; }

  // These start an exchange, which the next sweep completes. Any other kernel that reads the guests
  // has to come after await().
  void send_for_forces(bool exactly, Columns besides, const SiteWriter &sites);
  template <class T>
  void send(Buffer<T> &values) {
    if (peers_.alone()) return;
    Cargo cargo;
    cargo.add(Words(values));
    halo_.pack(cargo, atoms_.places());
    expect_arrival();
    values_on_the_way_ = true;
  }
  void on_arrival(std::function<void()> work) { arrival_.push_back(std::move(work)); }
  bool on_the_way() const { return !arrival_.empty(); }
  bool values_on_the_way() const { return values_on_the_way_; }  // by send()
  void await();
  const Boundary &boundary() const { return boundary_; }
  void renew_positions();  // exactly and at once, but not their sites

  // For a kernel that leaves all atoms where the next forces will find them. It saves
  // send_for_forces() its packing, once it has been noted and if nothing has moved since. If it
  // `tells` when it has packed, the messages can leave while it goes on.
  StancePacker packer(bool tells);
  void note_packed(const StancePacker &by);
  void foresee(const StancePacker &by) {
    if (by.packed.finished) peers_.foresee(stances_ready_);
  }
  void note_motion() { packed_ = Packed::no; }

  // Adds the guests' rows to their owners', and leaves zeros. The sums have to be exact in any
  // order.
  void send_back(Buffer<double> &sums, int width) {
    if (!peers_.alone()) halo_.send_back(sums, width, atoms_.owned, atoms_.places());
  }

  // The list may only grow.
  void set_partners(const std::vector<Home> &homes);
  void renew_partners(Columns columns);
  bool any_partners() const { return any_partners_; }

  // These make room in an array that has the owned atoms' values, and fill in the others'.
  template <class T>
  void complete_guests(Buffer<T> &values) {
    complete(Profile::halo, halo_, values, atoms_.owned, atoms_.total);
  }
  template <class T>
  void complete_partners(Buffer<T> &values) {
    complete(Profile::partners, partners_, values, atoms_.total, atoms_.total + atoms_.partners);
  }

 private:
  template <class T>
  void complete(Profile::Kind kind, Shipment &shipment, Buffer<T> &values, int first, int end) {
    if (peers_.alone()) return;
    values.extend(end);
    Cargo cargo;
    cargo.add(Words(values));
    shipment.pack(cargo, atoms_.places());
    shipment.deliver(kind, first);
  }
  Cargo cargo_of(Columns columns, int rows);
  Stance stance(bool exactly) const;
  void expect_arrival(const SiteWriter &sites = {});
  void renew(Profile::Kind kind, Columns columns);

  Particles &atoms_;
  Link &peers_;
  Territory territory_;
  Shipment halo_, partners_;
  bool any_partners_ = false;  // on any engine
  Boundary boundary_;
  // As the last forces did. It is empty if they took more than stances.
  std::optional<bool> packs_exactly_;
  enum class Packed : std::uint8_t { no, yes, and_told } packed_ = Packed::no;
  bool values_on_the_way_ = false;
  Milestone stances_ready_;
  Buffer<std::uint32_t> stances_{"messages"};
  std::vector<std::function<void()>> arrival_;
};

}  // namespace gale
