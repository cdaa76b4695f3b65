// How a kernel reports an error without making the host wait.
#pragma once

#include <cstdint>

#include "interface/vec3.h"

namespace gale {

struct Tripwire {
  std::int64_t *word;  // on the device: zero, or the `stamp` of the first kernel that tripped it
  std::int64_t stamp;

  // Whether no earlier step has tripped it. All threads that write store the same number.
  GALE_INLINE bool trip() const {
    if (*word != 0 && *word != stamp) return false;
    *word = stamp;
    return true;
  }
};

}  // namespace gale
