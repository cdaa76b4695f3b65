// Writes the rows of one dump's frames, at once or while the run goes on.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>

#include "output/frame_queue.h"
#include "pointers.h"

namespace gale {

class FrameWriter : protected LAMMPS_NS::Pointers {
 public:
  FrameWriter(LAMMPS_NS::LAMMPS *lmp, std::string id);

  std::string text_of(const Rows &rows);
  // A failure is kept for wait().
  void write_now(const Rows &rows, FILE *file);
  // The file must be left alone until wait(), which also flushes it, and the rows' values until
  // that or give_back_values().
  void write_in_background(std::string header, Rows rows, std::shared_ptr<FILE> file);

  // These raise LAMMPS's error if a write has failed.
  void wait();
  void give_back_values();
  void check();  // does not wait

  void count_frame() { ++frames_; }
  std::string statistics() const;

 private:
  int threads_for(const Rows &rows, int offered);
  template <class Work>
  void reporting(const Work &work);

  std::string id_;
  int cores_;
  std::int64_t frames_ = 0, frames_in_background_ = 0;
  int most_threads_ = 0;
  std::exception_ptr failure_;
  FrameQueue background_;
};

}  // namespace gale
