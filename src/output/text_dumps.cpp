#include "output/text_dumps.h"

#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

#include "dump_atom.h"
#include "dump_xyz.h"
#include "exceptions.h"
#include "output/text_dump.h"

using namespace LAMMPS_NS;

namespace gale {

bool is_open_twice(FILE *file) {
  struct stat own {};
  fstat(fileno(file), &own);
  int times = 0;
  std::error_code unlisted;
  for (const auto &descriptor : std::filesystem::directory_iterator("/proc/self/fd", unlisted)) {
    struct stat other {};
    const bool same = stat(descriptor.path().c_str(), &other) == 0 && other.st_dev == own.st_dev &&
                      other.st_ino == own.st_ino;
    times += same ? 1 : 0;
  }
  return times > 1;
}

std::string printed_by(const std::function<void(FILE *)> &print) {
  struct Memory {
    char *text = nullptr;
    std::size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    ~Memory() {
      if (file != nullptr) static_cast<void>(std::fclose(file));
      std::free(text);
    }
  } memory;
  if (memory.file == nullptr) throw std::bad_alloc();
  print(memory.file);
  if (std::fflush(memory.file) != 0) throw std::bad_alloc();
  return {memory.text, memory.size};
}

namespace {

template <class Act>
void for_each_text_dump(LAMMPS *lmp, const Act &act) {
  for (int k = 0; k < lmp->output->ndump; ++k) {
    if (auto *dump = dynamic_cast<TextDump *>(lmp->output->dump[k])) act(*dump);
  }
}

// Waits for all, whatever becomes of each. LAMMPS has logged an error by the time that it throws.
std::exception_ptr end_background(LAMMPS *lmp) {
  std::exception_ptr failure;
  for_each_text_dump(lmp, [&](TextDump &dump) {
    dump.allow_background(false);
    try {
      dump.writer.wait();
    } catch (const LAMMPSException &) {
      failure = std::current_exception();
    }
  });
  return failure;
}

}  // namespace

void take_over_text_dumps(LAMMPS *lmp) {
  auto &styles = *lmp->output->dump_map;
  styles["atom"] = make_dump<TextDumpOf<DumpAtom>>;
  styles["xyz"] = make_dump<TextDumpOf<DumpXYZ>>;
}

void with_dumps_in_background(LAMMPS *lmp, const std::function<void()> &steps) {
  for_each_text_dump(lmp, [](TextDump &dump) { dump.allow_background(true); });
  try {
    steps();
  } catch (...) {
    end_background(lmp);
    throw;
  }
  if (const std::exception_ptr failure = end_background(lmp)) std::rethrow_exception(failure);
}

void wait_for_dumps(LAMMPS *lmp) {
  for_each_text_dump(lmp, [](TextDump &dump) { dump.writer.wait(); });
}

void check_dumps(LAMMPS *lmp) {
  for_each_text_dump(lmp, [](TextDump &dump) { dump.writer.check(); });
}

std::string dump_statistics(LAMMPS *lmp) {
  std::string text;
  for_each_text_dump(lmp, [&](TextDump &dump) { text += "  " + dump.writer.statistics() + "\n"; });
  return text;
}

}  // namespace gale
