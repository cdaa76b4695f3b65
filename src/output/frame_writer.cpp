#include "output/frame_writer.h"

#include <algorithm>
#include <utility>

#include "base/cores.h"
#include "error.h"

namespace gale {
namespace {

int threads_of(int cores) {
  constexpr int more_than_a_disk_takes = 16;
  return std::clamp(cores, 1, more_than_a_disk_takes);
}

}  // namespace

// In the background, the steps keep a core.
FrameWriter::FrameWriter(LAMMPS_NS::LAMMPS *lmp, std::string id)
    : Pointers(lmp),
      id_(std::move(id)),
      cores_(cores_of_this_rank(lmp)),
      background_(threads_of(cores_ - 1)) {}

int FrameWriter::threads_for(const Rows &rows, int offered) {
  const int threads = rows.threads_of(threads_of(offered));
  most_threads_ = std::max(most_threads_, threads);
  return threads;
}

template <class Work>
void FrameWriter::reporting(const Work &work) {
  try {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    work();
  } catch (const std::exception &failure) {
    error->one(FLERR, "Error writing dump {}: {}", id_, failure.what());
  }
}

std::string FrameWriter::text_of(const Rows &rows) {
  std::string text;
  reporting([&] {
    rows.format_on(threads_for(rows, cores_), [&](const std::string &piece) { text += piece; });
  });
  return text;
}

void FrameWriter::write_now(const Rows &rows, FILE *file) {
  if (failure_) return;
  try {
    rows.format_on(threads_for(rows, cores_),
                   [file](const std::string &piece) { write_text(piece, file); });
  } catch (const std::exception &) {
    failure_ = std::current_exception();
  }
}

void FrameWriter::write_in_background(std::string header, Rows rows, std::shared_ptr<FILE> file) {
  const int threads = threads_for(rows, cores_ - 1);
  reporting([&] { background_.add(std::move(header), std::move(rows), threads, std::move(file)); });
  ++frames_in_background_;
}

void FrameWriter::wait() {
  reporting([&] { background_.wait(); });
}

void FrameWriter::give_back_values() {
  reporting([&] { background_.give_back_values(); });
}

void FrameWriter::check() {
  reporting([&] { background_.poll(); });
}

std::string FrameWriter::statistics() const {
  return fmt::format("dump {}: {} frames formatted by GALE, {} in the background, threads {}", id_,
                     frames_, frames_in_background_, most_threads_);
}

}  // namespace gale
