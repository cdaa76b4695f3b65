#include "output/row_format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <clocale>
#include <utility>

namespace gale {
namespace {

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

// Takes the leading characters off `text`, as long as they are among `letters`.
std::string_view take_any(std::string_view &text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

int take_number(std::string_view &text) {
  int number = 0;
  const std::string_view digits = take_any(text, "0123456789");
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

bool suits(PrintArgument::Type type, std::string_view length, char letter) {
  switch (type) {
    case PrintArgument::integer: return length.empty() && is_among(letter, "diouxX");
    case PrintArgument::big_integer:
      return (length == "l" || length == "ll") && is_among(letter, "diouxX");
    case PrintArgument::real:
      return (length.empty() || length == "l") && is_among(letter, "aAeEfFgG");
    default: return length.empty() && letter == 's';
  }
}

std::chars_format notation_of(char letter) {
  if (letter == 'e') return std::chars_format::scientific;
  return letter == 'f' ? std::chars_format::fixed : std::chars_format::general;
}

template <class Value>
void append_printed(const std::string &conversion, Value value, std::string &text) {
  const std::size_t start = text.size();
  std::size_t length = 31;
  for (std::size_t room = 0; room < length;) {
    room = length;
    text.resize(start + room + 1);
    length = std::max(0, std::snprintf(&text[start], room + 1, conversion.c_str(), value));
  }
  text.resize(start + length);
}

}  // namespace

// `format` starts at the percent sign, and loses the conversion.
bool RowFormat::Field::read(std::string_view &format) {
  std::string_view rest = format.substr(1);
  const std::string_view flags = take_any(rest, "-+ #0");
  width = take_number(rest);
  if (rest.substr(0, 1) == ".") {
    rest.remove_prefix(1);
    precision = take_number(rest);
  }
  const std::string_view length = take_any(rest, "l");
  if (rest.empty() || !suits(argument.type, length, rest[0])) return false;

  letter = rest[0];
  left_aligned = flags == "-";
  plain = (flags.empty() || left_aligned) &&
          (is_among(letter, "efg") || (is_among(letter, "di") && precision < 0));
  conversion = format.substr(0, format.size() - rest.size() + 1);
  format.remove_prefix(conversion.size());
  return true;
}

// Fails for a very long number.
bool RowFormat::Field::append_plainly(double value, std::string &text) const {
  std::array<char, 64> digits;
  char *const first = digits.data();
  char *const last = first + digits.size();
  const auto [end, failure] =
      argument.type == PrintArgument::real
          ? std::to_chars(first, last, value, notation_of(letter), precision < 0 ? 6 : precision)
      : argument.type == PrintArgument::integer
          ? std::to_chars(first, last, static_cast<int>(value))
          : std::to_chars(first, last, static_cast<std::int64_t>(value));
  if (failure != std::errc()) return false;
  const std::ptrdiff_t padding = width - (end - first);
  if (padding > 0 && !left_aligned) text.append(padding, ' ');
  text.append(first, end - first);
  if (padding > 0 && left_aligned) text.append(padding, ' ');
  return true;
}

void RowFormat::Field::append_by_printf(double value, std::string &text) const {
  switch (argument.type) {
    case PrintArgument::integer: return append_printed(conversion, static_cast<int>(value), text);
    case PrintArgument::big_integer:
      return append_printed(conversion, static_cast<std::int64_t>(value), text);
    case PrintArgument::real: return append_printed(conversion, value, text);
    default:
      return append_printed(conversion, argument.words.at(static_cast<int>(value)).c_str(), text);
  }
}

// As with printf, arguments may be left over.
bool RowFormat::add(const PrintCall &call) {
  auto argument = call.arguments.begin();
  for (std::string_view rest = call.format; !rest.empty();) {
    if (rest[0] != '%' || rest.substr(0, 2) == "%%") {
      ending_ += rest[0];
      rest.remove_prefix(rest[0] == '%' ? 2 : 1);
      continue;
    }
    if (argument == call.arguments.end()) return false;
    Field &field = fields_.emplace_back();
    field.lead = std::exchange(ending_, {});
    field.argument = *argument++;
    if (!field.read(rest)) return false;
  }
  return true;
}

std::optional<RowFormat> RowFormat::of(const std::vector<PrintCall> &calls, int columns) {
  // A program that holds LAMMPS as a library may have set a locale, which only printf heeds.
  if (calls.empty() || std::string_view(std::localeconv()->decimal_point) != ".") return {};
  RowFormat format;
  format.columns_ = columns;
  for (const PrintCall &call : calls) {
    if (!format.add(call)) return {};
  }
  return format;
}

std::string RowFormat::text_of(const double *rows, int count) const {
  std::string text;
  for (int k = 0; k < count; ++k, rows += columns_) {
    for (const Field &field : fields_) {
      text += field.lead;
      const double value = rows[field.argument.column];
      if (!field.plain || !field.append_plainly(value, text)) field.append_by_printf(value, text);
    }
    text += ending_;
    if (k == 0) text.reserve(text.size() * count * 2);
  }
  return text;
}

}  // namespace gale
