#include "core/milestone.h"

namespace gale {
namespace {

struct TellHost {
  Span<int> word;
  int stamp;
  GALE_INLINE void operator()(int /*thread*/) const { Signal::tell(word, stamp); }
};

}  // namespace

// A queued one is always awaited, so it takes one stamp, and its kernel can be replayed.
void Milestone::queue() {
  stamp_ = -1;
  launch("gale::milestone", 1, TellHost{signal_.expect(), stamp_});
}

// The last one may not have been awaited, and may yet be told.
Countdown Milestone::count_down(int items) {
  if (finished_.size() == 0) finished_.zeroed(1);
  stamp_ = stamp_ == 1 ? 2 : 1;
  return {finished_.span(), signal_.expect(), items, stamp_};
}

}  // namespace gale
