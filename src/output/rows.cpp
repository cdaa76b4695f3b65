#include "output/rows.h"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <future>
#include <system_error>

namespace gale {
namespace {

int rows_of_a_piece(const RowFormat &format) {
  return std::max(1, Rows::numbers_of_a_piece / format.columns());
}

}  // namespace

int Rows::threads_of(int offered) const {
  return std::max(1, std::min(offered, 1 + (count - 1) / rows_of_a_piece(format)));
}

void Rows::format_on(int threads, const std::function<void(const std::string &)> &take) const {
  const std::launch policy = threads > 1 ? std::launch::async : std::launch::deferred;
  std::deque<std::future<std::string>> pieces;
  for (int first = 0; first < count || !pieces.empty();) {
    if (first < count && static_cast<int>(pieces.size()) < threads) {
      const int rows = std::min(rows_of_a_piece(format), count - first);
      pieces.push_back(std::async(policy, &RowFormat::text_of, &format,
                                  values + std::ptrdiff_t{first} * format.columns(), rows));
      first += rows;
    } else {
      take(pieces.front().get());
      pieces.pop_front();
    }
  }
}

void write_text(const std::string &text, FILE *file) {
  if (std::fwrite(text.data(), 1, text.size(), file) != text.size())
    throw std::system_error(errno, std::generic_category());
}

}  // namespace gale
