// Formatting many rows on several threads.
#pragma once

#include <cstdio>
#include <functional>
#include <string>

#include "output/row_format.h"

namespace gale {

struct Rows {
  RowFormat format;
  const double *values;
  int count;

  // How many threads they can keep busy, of those on offer.
  int threads_of(int offered) const;
  // Gives `take` the text in order and in pieces, on the calling thread. No more than one piece for
  // each thread is made ahead.
  void format_on(int threads, const std::function<void(const std::string &)> &take) const;
  // Throws std::system_error if the file does not take it all.
  void write_on(int threads, FILE *file) const;
};

}  // namespace gale
