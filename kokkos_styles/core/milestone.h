// Tells the host that the device has come to some point, while it goes on.
#pragma once

#include "core/launch.h"

namespace gale {

// For a kernel whose threads each finish some of a known number of items.
struct Countdown {
  Span<int> finished;  // zero between kernels; empty to tell nobody
  Span<int> for_host;
  int items, stamp;

  GALE_INLINE void operator()(int more) const {
    if (!finished) return;
    Signal::publish();
    if (take_places(finished[0], more) + more < items) return;
    finished[0] = 0;
    Signal::publish();
    Signal::tell(for_host, stamp);
  }
};

class Milestone {
 public:
  // The end of all that has been queued.
  void queue();
  // The end of so many items of one kernel, which need not be launched. At least one is needed.
  Countdown count_down(int items);
  void await() const { signal_.hear(stamp_); }

  void swap(Milestone &other) noexcept {
    signal_.swap(other.signal_);
    std::swap(stamp_, other.stamp_);
  }

 private:
  Signal signal_;
  int stamp_ = 0;
  Buffer<int> finished_{"count of finished items"};
};

}  // namespace gale
