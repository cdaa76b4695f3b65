// Work that has been recorded once, and is queued again in one launch.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "core/device.h"

namespace gale::device {

class Graph {
 public:
  virtual ~Graph() = default;

  virtual Status launch() = 0;
  // Gives the kernel of a job other contents from the next launch on, or returns false. Their
  // padding must be zero.
  virtual bool amend(int job, const void *before, const void *after, std::size_t bytes) = 0;
};

// Of what `start` queues for each job. It is null if the recording has failed, as when another
// library waits for the whole device meanwhile. On the host, `start` is called at each launch.
std::unique_ptr<Graph> record(int jobs, const std::function<void(int)> &start);

#ifdef GALE_CUDA
// The next launch is of a kernel that awaits its turn (core/turns.h).
void overlap_next();
#endif

}  // namespace gale::device
