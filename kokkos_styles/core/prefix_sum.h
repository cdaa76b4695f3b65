#pragma once

#include "core/buffer.h"
#include "core/device.h"

namespace gale {

using Count = unsigned long long;

// Counts on the device, which can be turned into the places where each item's share begins.
class PrefixSum {
 public:
  explicit PrefixSum(const char *label) : values_(label) {}

  Buffer<Count> &values() { return values_; }
  const Buffer<Count> &values() const { return values_; }

  // Replaces each value by the sum of those before it.
  void accumulate() {
    const int count = static_cast<int>(values_.size());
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
  Buffer<Count> values_;
  Buffer<char> scratch_{"scan scratch"};
  int served_ = -1;  // the most values that the scratch suffices for
};

}  // namespace gale
