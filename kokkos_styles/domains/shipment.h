// Sends rows of per-atom arrays to the engines that keep copies of those atoms.
#pragma once

#include <vector>

#include "domains/cargo.h"
#include "domains/link.h"
#include "neighbors/sites.h"

namespace gale {

class Shipment {
 public:
  explicit Shipment(Link &link) : out_counts(link.count()), in_counts(link.count()), link_(link) {}

  // `place` is that of Particles.
  void pack(const Cargo &cargo, Span<const int> place);
  // In place of that, for a cargo that a kernel has packed into these words, and that is ready at a
  // milestone of its own if one is given. Both are traded for others.
  void adopt(const Cargo &cargo, Buffer<std::uint32_t> &words, Milestone *ready);
  // Moves the messages beside whatever has been queued since, and queues their unpacking into the
  // rows from `first` on, and into those rows' sites if a writer is given.
  void deliver(Profile::Kind kind, int first, const SiteWriter &sites = {});

  // The other way, for rows of sums.
  void send_back(Buffer<double> &sums, int width, int first, Span<const int> place);

  int arrivals() const;

  Buffer<int> senders{"atoms for other engines"};  // by engine, as the caller's indices
  Buffer<int> rows{"rows of arrivals"};            // empty if they stay in their order
  std::vector<int> out_counts, in_counts;

 private:
  void trade(Profile::Kind kind, const std::vector<int> &sent, const std::vector<int> &received,
             int width);

  Link &link_;
  Cargo cargo_;
  Milestone packed_;
  Buffer<std::uint32_t> out_{"messages"}, in_{"messages"};
};

}  // namespace gale
