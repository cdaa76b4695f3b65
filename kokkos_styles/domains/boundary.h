// The owned atoms that other engines have as guests. Reach is mutual, so only these can have a
// guest among their neighbors.
#pragma once

#include "core/prefix_sum.h"

namespace gale {

class Boundary {
 public:
  // `senders` and `place` are those of Shipment::pack(). Until this is called, all atoms count as
  // being at the boundary.
  void find(int owned, const Buffer<int> &senders, Span<const int> place);

  Part near() const;
  Part interior() const;
  Part near_first() const { return {groups_.view(), groups_.size() > 0 ? groups() : -1}; }
  // As StancePacker has them.
  Span<const int> first_items() const { return first_item_.view(); }
  Span<const int> next_items() const { return next_item_.view(); }

 private:
  int groups() const { return static_cast<int>(groups_.size()); }
  int groups_near() const { return counted_.hear() - 1; }

  Buffer<int> first_item_{"atoms' messages"}, next_item_{"atoms' messages"};
  PrefixSum marks_{"atoms near other engines"};
  Buffer<int> groups_{"atoms near other engines"};  // the near ones first
  Signal counted_;
};

}  // namespace gale
