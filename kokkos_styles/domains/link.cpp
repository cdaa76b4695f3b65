#include "domains/link.h"

#include <numeric>

#include "core/device.h"

namespace gale {
namespace {

struct Idle {
  GALE_INLINE void operator()(int /*thread*/) const {}
};

using Clock = std::chrono::steady_clock;

double seconds_between(Clock::time_point start, Clock::time_point end) {
  return std::chrono::duration<double>(end - start).count();
}

double seconds_for(const std::function<void()> &work) {
  const Clock::time_point start = Clock::now();
  work();
  return seconds_between(start, Clock::now());
}

std::size_t bytes_in(const Peers::Messages &messages, std::size_t item_bytes) {
  return std::accumulate(messages.counts.begin(), messages.counts.end(), std::size_t{0}) *
         item_bytes;
}

}  // namespace

void Link::gather(const void *own, void *all, std::size_t bytes_each) {
  exchange(Profile::sums, bytes_each * count(), [&] { wire_.gather(own, all, bytes_each); });
}

std::vector<int> Link::swap_counts(const std::vector<int> &counts) {
  std::vector<int> theirs;
  exchange(Profile::sums, sizeof(int) * count(), [&] { theirs = wire_.swap_counts(counts); });
  return theirs;
}

void Link::swap(Messages out, Messages in, std::size_t item_bytes) {
  exchange(Profile::partners, bytes_in(out, item_bytes), [&] { wire_.swap(out, in, item_bytes); });
}

void Link::trade(Profile::Kind kind, const Milestone &packed, Messages out, Messages in,
                 std::size_t item_bytes) {
  const std::size_t bytes = bytes_in(out, item_bytes);
  replay::submit();  // the device works while the messages travel
  packed.await();
  if (wire_.swaps_device_memory())
    return exchange(kind, bytes, [&] { wire_.swap(out, in, item_bytes); });

  staged_out_.resize_amply(bytes);
  staged_in_.resize_amply(bytes_in(in, item_bytes));
  const auto copy = [](void *to, const void *from, std::size_t size) {
    if (size > 0) runtime::check(device::copy_beside(to, from, size));
  };
  exchange(
      kind, bytes,
      [&] {
        wire_.swap({staged_out_.data(), out.counts}, {staged_in_.data(), in.counts}, item_bytes);
      },
      [&] { copy(staged_out_.data(), out.data, staged_out_.size()); },
      [&] { copy(in.data, staged_in_.data(), staged_in_.size()); });
}

void Link::exchange(Profile::Kind kind, std::size_t bytes, const Work &send, const Work &copy_out,
                    const Work &copy_in) {
  if (profile_ == nullptr) {
    for (const Work *part : {&copy_out, &send, &copy_in}) {
      if (*part) (*part)();
    }
    return;
  }
  Profile::Exchanges &own = profile_->exchanges[kind];
  own.count += 1;
  own.bytes += static_cast<double>(bytes);
  stop_clock();
  own.cover += ahead_;
  cover_ = &own.cover;
  if (copy_out) own.copying += seconds_for(copy_out);
  await_other_turns();
  send();
  await_own_turn();
  if (copy_in) own.copying += seconds_for(copy_in);
  start_clock();
}

Link::Turn::Turn(Link &link) : link_(link) {
  Profile *const profile = link.wire_.profile();
  if (profile == nullptr) return;
  link.profile_ = profile;
  link.await_own_turn();
  link.start_clock();
}

Link::Turn::~Turn() noexcept(false) {
  if (link_.profile_ == nullptr) return;
  if (std::uncaught_exceptions() == exceptions_) {
    link_.stop_clock();
    link_.await_other_turns();
  }
  link_.profile_ = nullptr;
  link_.cover_ = nullptr;
}

// The first launch has a GPU that processes share change over to this one.
void Link::await_own_turn() {
  let_pass(self() + 1);
  for (int pass = 0; pass < 2; ++pass) {
    launch("gale::idle", 1, Idle{});
    replay::submit();
    idle_ = seconds_for(runtime::wait);
  }
}

void Link::start_clock() {
  replay::take_first_launch();
  start_ = Clock::now();
}

// A run does not wait here. It saves the idle time, and the host's time up to its first launch is
// hidden by the work that the device has left.
void Link::stop_clock() {
  replay::submit();
  const Clock::time_point now = Clock::now();
  const std::optional<Clock::time_point> launched = replay::take_first_launch();
  const double hidden = smaller(seconds_between(start_, launched.value_or(now)), ahead_);
  if (cover_ != nullptr) *cover_ -= hidden;
  ahead_ -= hidden;
  profile_->work += seconds_between(start_, now) - hidden;
  if (!launched) return;
  const Milestone *const packed = std::exchange(foreseen_, nullptr);
  const double before = packed != nullptr ? seconds_for([&] { packed->await(); }) : 0;
  const double left = larger(before + seconds_for(runtime::wait) - idle_, 0.0);
  profile_->work += left;
  ahead_ = larger(left - before, 0.0);
}

void Link::await_other_turns() { let_pass(count() - self()); }

void Link::let_pass(int turns) {
  for (int turn = 0; turn < turns; ++turn) wire_.any(false);
}

}  // namespace gale
