#pragma once

#include "core/blocks.h"
#include "core/device.h"

namespace gale {

using Count = unsigned long long;

// For few values one launch beats the library's two, though each block adds up all before its own.
struct ShortScan {
  static constexpr int threads = warp_size * warp_size, phases = 4;
  static constexpr int most = on_gpu ? 1 << 16 : 1 << 12;

  struct Shared {
    Count earlier[warp_size][warp_size + 1], own[warp_size][warp_size + 1];
    Count earlier_in_warp[warp_size], own_in_warp[warp_size], before_warp[warp_size];
  };

  Span<const Count> values;
  Span<Count> sums;
  int count;

  GALE_INLINE void operator()(int phase, int block, int thread, Shared &shared) const {
    const int first = block * threads;
    const int warp = thread / warp_size;
    const int lane = thread % warp_size;
    if (phase == 0) {
      Count earlier = 0;
      for (int k = thread; k < first; k += threads) earlier += values[k];
      shared.earlier[warp][lane] = earlier;
      shared.own[warp][lane] = first + thread < count ? values[first + thread] : 0;
    } else if (phase == 1 && warp < 2) {
      Count *const row = (warp == 0 ? shared.own : shared.earlier)[lane];
      Count sum = 0;
      GALE_UNROLL
      for (int k = 0; k < warp_size; ++k) {
        const Count value = row[k];
        row[k] = sum;
        sum += value;
      }
      (warp == 0 ? shared.own_in_warp : shared.earlier_in_warp)[lane] = sum;
    } else if (phase == 2 && warp == 0) {
      Count sum = 0;
      GALE_UNROLL
      for (int k = 0; k < warp_size; ++k)
        sum += shared.earlier_in_warp[k] + (k < lane ? shared.own_in_warp[k] : 0);
      shared.before_warp[lane] = sum;
    } else if (phase == 3 && first + thread < count) {
      sums[first + thread] = shared.before_warp[warp] + shared.own[warp][lane];
    }
  }
};

// Counts on the device, and the places where each item's share begins.
class PrefixSum {
 public:
  explicit PrefixSum(const char *label) : values_(label), sums_(label) {}

  Buffer<Count> &values() { return values_; }
  const Buffer<Count> &sums() const { return sums_; }

  // For the sums of so many of the first values.
  void make_room(int count) {
    sums_.resize(count);
    if (count <= std::max(served_, ShortScan::most)) return;
    std::size_t bytes = 0;
    runtime::check(device::exclusive_sum(nullptr, nullptr, count, nullptr, bytes));
    scratch_.resize(bytes);
    served_ = count;
  }

  // Gives each the sum of the values before it.
  void accumulate() {
    const int count = static_cast<int>(sums_.size());
    if (count <= ShortScan::most) {
      return launch_blocks("gale::prefix_sum",
                           (count + ShortScan::threads - 1) / ShortScan::threads,
                           ShortScan{values_.view(), sums_.span(), count});
    }
    enqueue("gale::prefix_sum",
            LongScan{values_.data(), sums_.data(), count, scratch_.data(), scratch_.size()});
  }

 private:
  struct LongScan {
    const Count *values;
    Count *sums;
    int count;
    void *scratch;
    std::size_t room;

    void operator()() const {
      std::size_t bytes = room;
      device::require(device::exclusive_sum(values, sums, count, scratch, bytes));
    }
  };

  Buffer<Count> values_, sums_;
  Buffer<char> scratch_{"scan scratch"};
  int served_ = -1;  // the most values that the scratch suffices for
};

}  // namespace gale
