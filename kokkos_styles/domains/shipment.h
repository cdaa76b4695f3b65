// Sends rows of per-atom arrays to the engines that keep copies of those atoms.
#pragma once

#include <vector>

#include "core/launch.h"
#include "core/words.h"
#include "interface/peers.h"

namespace gale {

void rouse_device();

// Runs one of the stages that `gale profile` times.
template <class Work>
void in_stage(Peers &peers, Peers::Stage stage, const Work &work) {
  if (!peers.measures()) return work();
  runtime::wait();
  peers.measure(stage, rouse_device, [&] {
    work();
    runtime::wait();
  });
}

struct Cargo {
  static constexpr int most = 10;
  Words arrays[most];
  int count = 0;
  // If given, positions travel as three floats: the way from where both ends have listed the atom.
  Span<Vec3d> x;
  Span<const Vec3d> listed;

  void add(const Words &array) { arrays[count++] = array; }
  GALE_INLINE int width() const {
    int words = x ? 3 : 0;
    for (int k = 0; k < count; ++k) words += arrays[k].width;
    return words;
  }
};

class Shipment {
 public:
  explicit Shipment(Peers &peers)
      : out_counts(peers.count()), in_counts(peers.count()), peers_(peers) {}

  // Waits for the device. `place` is that of Particles.
  void pack(const Cargo &cargo, Span<const int> place);
  // Moves the messages beside whatever has been queued since, and queues their unpacking into the
  // rows from `first` on.
  void deliver(int first);

  // The other way, for rows of sums. Waits for the device.
  void send_back(Buffer<double> &sums, int width, int first, Span<const int> place);

  int arrivals() const;

  Buffer<int> senders{"atoms for other engines"};  // by engine, as the caller's indices
  Buffer<int> rows{"rows of arrivals"};            // empty if they stay in their order
  std::vector<int> out_counts, in_counts;

 private:
  void trade(const std::vector<int> &sent, const std::vector<int> &received, int width);

  Peers &peers_;
  Cargo cargo_;
  Buffer<std::uint32_t> out_{"messages"}, in_{"messages"};
  Pinned<std::uint32_t> staged_out_{"messages"}, staged_in_{"messages"};
};

// Sums an array of integers over the engines.
void add_over_engines(Peers &peers, Buffer<unsigned long long> &values,
                      Pinned<unsigned long long> &staged);

}  // namespace gale
