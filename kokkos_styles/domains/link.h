// An engine's way to the others, for the device's memory too. It takes the profile, if one is
// wanted.
#pragma once

#include <chrono>
#include <functional>

#include "core/milestone.h"
#include "interface/peers.h"

namespace gale {

class Link : public Peers {
 public:
  explicit Link(Peers &wire) : wire_(wire) {}

  int count() const override { return wire_.count(); }
  int self() const override { return wire_.self(); }
  void gather(const void *own, void *all, std::size_t bytes_each) override;
  std::vector<int> swap_counts(const std::vector<int> &counts) override;
  void swap(Messages out, Messages in, std::size_t item_bytes) override;

  // A swap of the device's memory, beside whatever has been queued since `packed`. No kernel from
  // there on may touch either side, until this returns.
  void trade(Profile::Kind kind, const Milestone &packed, Messages out, Messages in,
             std::size_t item_bytes);

  // The messages of the next trade will be ready before the device has done all that is queued.
  void foresee(const Milestone &packed) { foreseen_ = profile_ != nullptr ? &packed : nullptr; }

  // Around a call that all engines make. For a profile they take it one at a time, from each
  // exchange to the next, so that it shows what each would take on a GPU of its own.
  class Turn {
   public:
    explicit Turn(Link &link);
    Turn(const Turn &) = delete;
    Turn &operator=(const Turn &) = delete;
    ~Turn() noexcept(false);

   private:
    Link &link_;
    int exceptions_ = std::uncaught_exceptions();
  };

 private:
  using Work = std::function<void()>;
  using Clock = std::chrono::steady_clock;

  void exchange(Profile::Kind kind, std::size_t bytes, const Work &send, const Work &copy_out = {},
                const Work &copy_in = {});
  void await_own_turn();
  void start_clock();
  void stop_clock();
  void await_other_turns();
  void let_pass(int turns);

  Peers &wire_;
  Pinned<char> staged_out_{"messages"}, staged_in_{"messages"};

  Profile *profile_ = nullptr;  // within a Turn
  const Milestone *foreseen_ = nullptr;
  Clock::time_point start_;
  double idle_ = 0;   // from the launch of an empty kernel to the end of a wait for it
  double ahead_ = 0;  // the work that the device would still have, had the host not waited for it
  double *cover_ = nullptr;  // of the last exchange, until that work is used up
};

inline Link &no_link() {
  static auto *const none = new Link(no_peers());
  return *none;
}

}  // namespace gale
