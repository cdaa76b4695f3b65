#include "stock/dump_rows.h"

#include <utility>

#include "atom.h"
#include "dump_atom.h"
#include "dump_custom.h"
#include "dump_xyz.h"
#include "label_map.h"
#include "platform.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

PrintArgument element_names(int column, char *const *names, int types) {
  PrintArgument argument{column, PrintArgument::word, {""}};
  argument.words.insert(argument.words.end(), names + 1, names + 1 + types);
  return argument;
}

PrintArgument type_labels(int column, const LabelMap &map) {
  PrintArgument argument{column, PrintArgument::word, {""}};
  argument.words.insert(argument.words.end(), map.typelabel.begin(), map.typelabel.end());
  return argument;
}

// In LAMMPS 4 Jul 2026 the handle closes its file by itself.
template <class Handle>
std::shared_ptr<FILE> take_from(Handle &handle, [[maybe_unused]] bool is_pipe) {
  if constexpr (std::is_pointer_v<Handle>) {
    return {std::exchange(handle, nullptr),
            [is_pipe](FILE *file) { return is_pipe ? platform::pclose(file) : std::fclose(file); }};
  } else {
    const auto owner = std::make_shared<Handle>(std::move(handle));
    return {owner, *owner};
  }
}

template <class Handle>
FILE *&pointer_in(Handle &handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return handle;
  } else {
    return handle.fp;
  }
}

}  // namespace

std::vector<PrintCall> calls_for_a_row(const DumpAtom &dump) {
  if (dump.format == nullptr) return {};
  constexpr bool big_ids = sizeof(tagint) > sizeof(int);
  PrintCall call{dump.format, {{0, big_ids ? PrintArgument::big_integer : PrintArgument::integer}}};
  for (int column = 1; column < dump.size_one; ++column) {
    const bool is_position = column >= 2 && column <= 4;
    call.arguments.push_back({column, is_position ? PrintArgument::real : PrintArgument::integer});
  }
  return {call};
}

std::vector<PrintCall> calls_for_a_row(const DumpCustom &dump) {
  std::vector<PrintCall> calls;
  for (int column = 0; column < dump.nfield; ++column) {
    if (dump.vformat[column] == nullptr) return {};
    const auto print = [&](PrintArgument argument) {
      calls.push_back({dump.vformat[column], {std::move(argument)}});
    };
    switch (dump.vtype[column]) {
      case Dump::INT: print({column, PrintArgument::integer}); break;
      case Dump::BIGINT: print({column, PrintArgument::big_integer}); break;
      case Dump::DOUBLE: print({column, PrintArgument::real}); break;
      case Dump::STRING: print(element_names(column, dump.typenames, dump.ntypes)); break;
      case Dump::STRING2:
        if (dump.atom->lmap == nullptr) return {};
        print(type_labels(column, *dump.atom->lmap));
        break;
      default: return {};
    }
  }
  calls.push_back({"\n", {}});
  return calls;
}

std::vector<PrintCall> calls_for_a_row(const DumpXYZ &dump) {
  if (dump.format == nullptr || dump.typenames == nullptr) return {};
  PrintCall call{dump.format, {element_names(1, dump.typenames, dump.ntypes)}};
  for (const int column : {2, 3, 4}) call.arguments.push_back({column, PrintArgument::real});
  return {call};
}

FILE *&file_of(Dump &dump) { return pointer_in(dump.fp); }

std::shared_ptr<FILE> take_file(Dump &dump) { return take_from(dump.fp, dump.compressed != 0); }

}  // namespace gale
