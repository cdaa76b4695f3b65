#include "domains/boundary.h"

namespace gale {
namespace {

struct MarkSenders {
  Span<const int> senders, place;
  Span<int> first_item, next_item;
  Span<Count> marks;

  GALE_INLINE void operator()(int item) const {
    const int atom = place[senders[item]];
    next_item[item] = Kokkos::atomic_exchange(&first_item[atom], item + 1);
    raise_flag(marks[atom / warp_size]);
  }
};

struct OrderGroups {
  Span<const Count> marked_before;
  Span<int> groups, for_host;
  int count;

  GALE_INLINE void operator()(int group) const {
    const auto before = static_cast<int>(marked_before[group]);
    const auto all = static_cast<int>(marked_before[count]);
    const bool marked = marked_before[group + 1] > marked_before[group];
    groups[marked ? before : all + group - before] = group;
    if (group == 0) Signal::tell(for_host, all + 1);
  }
};

}  // namespace

void Boundary::find(int owned, const Buffer<int> &senders, Span<const int> place) {
  const int count = warps_for(owned, 0);
  first_item_.zeroed(owned);
  next_item_.resize_amply(senders.size());
  groups_.resize(count);
  if (count == 0) return;
  marks_.values().zeroed(count + 1);
  marks_.make_room(count + 1);
  launch("gale::mark_senders", static_cast<int>(senders.size()),
         MarkSenders{senders.view(), place, first_item_.span(), next_item_.span(),
                     marks_.values().span()});
  marks_.accumulate();
  launch("gale::order_groups", count,
         OrderGroups{marks_.sums().view(), groups_.span(), counted_.expect(), count});
}

Part Boundary::near() const { return groups() > 0 ? Part{groups_.view(), groups_near()} : Part{}; }

Part Boundary::interior() const {
  if (groups() == 0) return {{}, 0};
  const int count = groups() - groups_near();
  return {{groups_.data() + groups_near(), static_cast<std::size_t>(count)}, count};
}

}  // namespace gale
