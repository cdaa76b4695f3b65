#include "output/frame_queue.h"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

namespace gale {

FrameQueue::~FrameQueue() {
  for (const Task &task : tasks_) task.done.wait();
}

// Until the earlier batches are written, this one can only be formatted.
void FrameQueue::Batch::write(const std::shared_future<void> &after) const {
  constexpr std::size_t most_held = 1 << 20;
  std::string text;
  const auto put = [&] {
    if (after.valid()) after.get();
    write_text(text, file.get());
    text.clear();
  };
  for (const Frame &frame : frames) {
    text += frame.header;
    frame.rows.format_on(threads, [&](const std::string &piece) {
      text += piece;
      if (text.size() > most_held) put();
    });
  }
  put();
  if (std::fflush(file.get()) != 0) throw std::system_error(errno, std::generic_category());
}

void FrameQueue::add(std::string header, Rows rows, int threads, std::shared_ptr<FILE> file) {
  if (file.get() != batch_.file.get()) start_batch();
  batch_.file = std::move(file);
  batch_.numbers += rows.numbers();
  batch_.threads = std::max(batch_.threads, threads);
  Frame &frame = batch_.frames.emplace_back(Frame{std::move(header), std::move(rows), {}});
  // A larger frame keeps all threads busy by itself.
  borrows_ = frame.rows.numbers() > std::size_t{1} * threads_ * Rows::numbers_of_a_piece;
  if (!borrows_) {
    frame.values.assign(frame.rows.values, frame.rows.values + frame.rows.numbers());
    frame.rows.values = frame.values.data();
  }
  batch_.numbers >= Rows::numbers_of_a_piece ? start_batch() : poll();
}

// A file that takes nothing at all is to be found at once.
void FrameQueue::give_back_values() {
  if (borrows_ || !has_written_) wait();
}

void FrameQueue::wait() {
  borrows_ = false;
  start_batch();
  while (!tasks_.empty()) end_oldest();
}

void FrameQueue::poll() {
  constexpr std::chrono::milliseconds between_starts(5);
  if (!batch_.frames.empty() && Clock::now() - last_start_ > between_starts) start_batch();
  while (!tasks_.empty() &&
         tasks_.front().done.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    end_oldest();
}

void FrameQueue::start_batch() {
  if (batch_.frames.empty()) return;
  Batch batch = std::exchange(batch_, {});
  const int threads = batch.threads;
  while (!tasks_.empty() && busy_threads_ + threads > threads_) end_oldest();
  auto after = tasks_.empty() ? std::shared_future<void>() : tasks_.back().done;
  // The task lets go of both when it ends, which closes a file of one frame.
  auto write = [batch = std::move(batch), after = std::move(after)]() mutable {
    Batch(std::move(batch)).write(std::shared_future<void>(std::move(after)));
  };
  tasks_.push_back({std::async(std::launch::async, std::move(write)), threads});
  busy_threads_ += threads;
  last_start_ = Clock::now();
}

void FrameQueue::end_oldest() {
  try {
    tasks_.front().done.get();
  } catch (const std::exception &) {
    for (const Task &task : std::exchange(tasks_, {})) task.done.wait();
    batch_ = {};
    busy_threads_ = 0;
    throw;
  }
  has_written_ = true;
  busy_threads_ -= tasks_.front().threads;
  tasks_.pop_front();
}

}  // namespace gale
