#pragma once

#include <cstddef>

namespace gale {

class Backend;

// A rank's GPU, as open_gpus() has chosen it.
struct GpuSeat {
  Backend *module = nullptr;
  int number = 0;
  std::size_t identity = 0;      // the same on all ranks that share it
  bool first = false;            // among those
  bool sees_the_others = false;  // the GPUs of the node's other ranks
  bool refused = false;          // it has not let this rank in, beside the first
};

}  // namespace gale
