// Rows of numbers as text, with the bytes that a dump's calls of printf would give.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stock/dump_rows.h"

namespace gale {

// It holds all that it needs, so any thread may use it.
class RowFormat {
 public:
  // Nothing if a conversion does not suit its argument or is unusual, as `%1$d` and `%*d` are.
  static std::optional<RowFormat> of(const std::vector<PrintCall> &calls, int columns);

  int columns() const { return columns_; }
  std::string text_of(const double *rows, int count) const;

 private:
  // One conversion, with the plain text that leads up to it.
  struct Field {
    std::string lead;
    PrintArgument argument{};
    std::string conversion;  // as printf takes it
    char letter = 0;
    int width = 0, precision = -1;
    bool left_aligned = false;
    bool plain = false;  // std::to_chars, which is several times as fast, gives the same

    bool read(std::string_view &format);
    bool append_plainly(double value, std::string &text) const;
    void append_by_printf(double value, std::string &text) const;
  };

  bool add(const PrintCall &call);

  int columns_ = 0;
  std::vector<Field> fields_;
  std::string ending_;
};

}  // namespace gale
