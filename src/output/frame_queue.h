// Frames that are formatted side by side while the run goes on, and written in their order.
#pragma once

#include <chrono>
#include <deque>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "output/rows.h"

namespace gale {

// Any call may throw what a write has thrown. All writes have ended by then.
class FrameQueue {
 public:
  explicit FrameQueue(int threads) : threads_(threads) {}
  FrameQueue(const FrameQueue &) = delete;
  FrameQueue &operator=(const FrameQueue &) = delete;
  ~FrameQueue();

  // The rows take so many threads. Their values must be left alone until give_back_values().
  void add(std::string header, Rows rows, int threads, std::shared_ptr<FILE> file);
  void give_back_values();
  void wait();  // until all is written and flushed
  void poll();  // starts frames that have waited long enough for company, and looks for failures

 private:
  using Clock = std::chrono::steady_clock;

  struct Frame {
    std::string header;
    Rows rows;
    std::vector<double> values;  // empty if they are the caller's
  };
  // For one task.
  struct Batch {
    std::vector<Frame> frames;
    std::shared_ptr<FILE> file;
    std::size_t numbers = 0;
    int threads = 1;

    void write(const std::shared_future<void> &after) const;
  };
  struct Task {
    std::shared_future<void> done;
    int threads;
  };

  void start_batch();
  void end_oldest();

  int threads_, busy_threads_ = 0;
  Batch batch_;
  Clock::time_point last_start_{};
  std::deque<Task> tasks_;
  bool borrows_ = false, has_written_ = false;
};

}  // namespace gale
