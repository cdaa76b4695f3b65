// Formatting many rows on several threads.
#pragma once

#include <cstdio>
#include <functional>
#include <string>

#include "output/row_format.h"

namespace gale {

// Throws std::system_error if the file does not take it all.
void write_text(const std::string &text, FILE *file);

struct Rows {
  static constexpr int numbers_of_a_piece = 32768;  // a few milliseconds' work, for a new thread

  RowFormat format;
  const double *values;
  int count;

  std::size_t numbers() const { return std::size_t{1} * count * format.columns(); }
  // How many threads they can keep busy, of those on offer.
  int threads_of(int offered) const;
  // Gives `take` the text in order and in pieces, on the calling thread. No more than one piece for
  // each thread is made ahead.
  void format_on(int threads, const std::function<void(const std::string &)> &take) const;
};

}  // namespace gale
