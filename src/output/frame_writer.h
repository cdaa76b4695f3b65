// Writes the rows of one dump's frames, at once or while the run goes on.
#pragma once

#include <cstdint>
#include <exception>
#include <future>
#include <memory>
#include <string>

#include "output/rows.h"
#include "pointers.h"

namespace gale {

class FrameWriter : protected LAMMPS_NS::Pointers {
 public:
  FrameWriter(LAMMPS_NS::LAMMPS *lmp, std::string id);

  std::string text_of(const Rows &rows);
  // A failure is kept for wait().
  void write_now(const Rows &rows, FILE *file);
  // The rows' values and the file must be left alone until wait(). The file is then flushed.
  void write_in_background(Rows rows, std::shared_ptr<FILE> file);

  // These raise LAMMPS's error if a write has failed. The second asks only the background.
  void wait();
  void check();

  void count_frame() { ++frames_; }
  std::string statistics() const;

 private:
  int threads_for(const Rows &rows, int offered);
  [[noreturn]] void fail(const std::exception &failure);

  std::string id_;
  int cores_;
  std::int64_t frames_ = 0, frames_in_background_ = 0;
  int most_threads_ = 0;
  std::exception_ptr failure_;
  std::future<void> writing_;  // its destructor waits
};

}  // namespace gale
