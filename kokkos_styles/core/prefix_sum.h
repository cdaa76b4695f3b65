#pragma once

#include "core/blocks.h"
#include "core/device.h"

namespace gale {

using Count = unsigned long long;

// For few values one launch beats the library's two, though each block adds up all before its own.
struct ShortScan {
  static constexpr int threads = warp_size * warp_size, phases = 3;
  static constexpr int most = on_gpu ? 1 << 16 : 1 << 12;

  struct Shared {
    Count earlier[warp_size][warp_size + 1], own[warp_size][warp_size + 1];
    Count earlier_in_warp[warp_size], own_in_warp[warp_size];
  };

  Span<const Count> values;
  Span<Count> sums;
  int count;

  GALE_INLINE void operator()(int phase, int block, int thread, Shared &shared) const {
    const int first = block * threads;
    const int warp = thread / warp_size;
    const int lane = thread % warp_size;
    const auto sum_of = [](const Count *some, int many) {
      Count sum = 0;
      for (int k = 0; k < many; ++k) sum += some[k];
      return sum;
    };
    if (phase == 0) {
      Count earlier = 0;
      for (int k = thread; k < first; k += threads) earlier += values[k];
      shared.earlier[warp][lane] = earlier;
      shared.own[warp][lane] = first + thread < count ? values[first + thread] : 0;
    } else if (phase == 1 && warp == 0) {
      shared.earlier_in_warp[lane] = sum_of(shared.earlier[lane], warp_size);
      shared.own_in_warp[lane] = sum_of(shared.own[lane], warp_size);
    } else if (phase == 2 && first + thread < count) {
      sums[first + thread] = sum_of(shared.earlier_in_warp, warp_size) +
                             sum_of(shared.own_in_warp, warp) + sum_of(shared.own[warp], lane);
    }
  }
};

// Counts on the device, which can be turned into the places where each item's share begins.
class PrefixSum {
 public:
  explicit PrefixSum(const char *label) : values_(label), sums_(label) {}

  Buffer<Count> &values() { return values_; }
  const Buffer<Count> &values() const { return values_; }

  // Replaces each value by the sum of those before it. Spans of the values are then out of date.
  void accumulate() {
    const int count = static_cast<int>(values_.size());
    if (count <= ShortScan::most) {
      sums_.resize(count);
      launch_blocks("gale::prefix_sum", (count + ShortScan::threads - 1) / ShortScan::threads,
                    ShortScan{values_.view(), sums_.span(), count});
      return values_.swap(sums_);
    }
    std::size_t bytes = scratch_.size();
    if (count > served_) {
      runtime::check(device::exclusive_sum(values_.data(), count, nullptr, bytes));
      scratch_.resize(bytes);
      served_ = count;
    }
    runtime::check(device::exclusive_sum(values_.data(), count, scratch_.data(), bytes));
    runtime::launched("gale::prefix_sum");
  }

 private:
  Buffer<Count> values_, sums_;
  Buffer<char> scratch_{"scan scratch"};
  int served_ = -1;  // the most values that the scratch suffices for
};

}  // namespace gale
