#include "output/frame_writer.h"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/cores.h"
#include "error.h"

namespace gale {

FrameWriter::FrameWriter(LAMMPS_NS::LAMMPS *lmp, std::string id)
    : Pointers(lmp), id_(std::move(id)), cores_(cores_of_this_rank(lmp)) {}

int FrameWriter::threads_for(const Rows &rows, int offered) {
  constexpr int more_than_a_disk_takes = 16;
  const int threads = rows.threads_of(std::min(offered, more_than_a_disk_takes));
  most_threads_ = std::max(most_threads_, threads);
  return threads;
}

void FrameWriter::fail(const std::exception &failure) {
  error->one(FLERR, "Error writing dump {}: {}", id_, failure.what());
}

std::string FrameWriter::text_of(const Rows &rows) {
  std::string text;
  try {
    rows.format_on(threads_for(rows, cores_), [&](const std::string &piece) { text += piece; });
  } catch (const std::exception &failure) {
    fail(failure);
  }
  return text;
}

void FrameWriter::write_now(const Rows &rows, FILE *file) {
  if (failure_) return;
  try {
    rows.write_on(threads_for(rows, cores_), file);
  } catch (const std::exception &) {
    failure_ = std::current_exception();
  }
}

void FrameWriter::write_in_background(Rows rows, std::shared_ptr<FILE> file) {
  const int threads = threads_for(rows, cores_ - 1);  // the steps keep a core
  auto write = [threads, rows = std::move(rows), file = std::move(file)]() mutable {
    const std::shared_ptr<FILE> held = std::move(file);  // to be closed on this thread
    rows.write_on(threads, held.get());
    if (std::fflush(held.get()) != 0) throw std::system_error(errno, std::generic_category());
  };
  try {
    writing_ = std::async(std::launch::async, std::move(write));
  } catch (const std::exception &failure) {
    fail(failure);
  }
  ++frames_in_background_;
}

void FrameWriter::wait() {
  try {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    if (writing_.valid()) writing_.get();
  } catch (const std::exception &failure) {
    fail(failure);
  }
}

void FrameWriter::check() {
  if (!writing_.valid()) return;
  if (writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) wait();
}

std::string FrameWriter::statistics() const {
  return fmt::format("dump {}: {} frames formatted by GALE, {} in the background, threads {}", id_,
                     frames_, frames_in_background_, most_threads_);
}

}  // namespace gale
