// Moves columns between the caller's order on the host and cell order on the device.
#pragma once

#include <map>

#include "dynamics/operation_queue.h"
#include "potentials/potential.h"

namespace gale {

class DeviceTransfer : public Transfer {
 public:
  DeviceTransfer(Workspace &work, OperationQueue &queue)
      : work_(work), atoms_(work.atoms), queue_(queue) {}
  DeviceTransfer(const DeviceTransfer &) = delete;
  DeviceTransfer &operator=(const DeviceTransfer &) = delete;
  ~DeviceTransfer() override { DeviceTransfer::lock_pages({}, 0); }

  void set_type_masses(const std::vector<double> &masses) override;
  void load(const Atoms &atoms, Columns blank) override;
  void set_partners(const std::vector<Home> &homes) override;
  void set_fetch_order(const std::vector<int> &order) override { fetch_order_.upload(order); }
  void fetch(Columns columns, const Atoms &atoms, const std::function<void()> &meanwhile) override;
  Columns send(Columns columns, const Atoms &atoms) override;
  void add_forces(const Atoms &atoms) override;
  void fetch_listed_positions(Vec3d *x) override;
  void choose(Key subset, const std::vector<int> &members) override;
  Atoms fetch_chosen(Key subset, Columns columns) override;
  void send_chosen(Key subset, Columns columns) override;
  void add_chosen_forces(Key subset, const std::vector<Vec3d> &forces) override;
  void lock_pages(const Atoms &atoms, int capacity) override;

  std::vector<BondedTally> fetch_tallies(const BondedTally *by_atom);  // none for null
  // Atom i becomes the one that was at `old_index[i]`.
  // Their positions become the listed ones, unless the word `halt` is set.
  void reorder(const Buffer<int> &old_index, Span<const int> halt);

 private:
  template <class T>
  using PinnedColumn = Pinned<T>;
  struct Subset {
    Buffer<int> members{"members of a group"};
    ColumnSet<PinnedColumn> compact;
  };

  template <class T>
  void download(const Buffer<T> &source, Buffer<T> &scratch, T *destination);
  template <bool to_host>
  void move_chosen(Subset &subset, Columns columns);
  void follow_types_and_masses();

  Workspace &work_;
  Particles &atoms_;
  OperationQueue &queue_;
  Particles spare_;  // to reorder into
  std::vector<double> type_masses_;
  Buffer<double> mass_table_{"masses of the types"};
  Buffer<int> fetch_order_{"order of fetched atoms"};
  Buffer<int> differs_{"changed columns"};
  Buffer<BondedTally> ordered_tallies_{"bonded tallies for the host"};
  std::map<Key, Subset> subsets_;
  std::map<Columns, std::pair<void *, std::size_t>> locked_;
};

}  // namespace gale
