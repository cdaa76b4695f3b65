#include "base/instance.h"

#include <cstdlib>
#include <mutex>

#include "base/catalog.h"
#include "comm.h"
#include "utils.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Instances may live in different threads.
Instance &slot_of(const LAMMPS *lmp) {
  static std::mutex guard;
  static auto *const all = new std::map<const LAMMPS *, Instance>;
  const std::lock_guard<std::mutex> lock(guard);
  return (*all)[lmp];
}

}  // namespace

Instance &instance_of(LAMMPS *lmp) {
  Catalog::all().install(lmp);
  return slot_of(lmp);
}

void reset_instance(LAMMPS *lmp) {
  Instance &instance = slot_of(lmp) = {};
  const char *options = std::getenv("GALE_OPTIONS");
  instance.settings = parse_settings(lmp, {}, utils::split_words(options != nullptr ? options : ""),
                                     "GALE_OPTIONS");
}

void note(LAMMPS *lmp, const std::string &text) {
  if (lmp->comm->me == 0) utils::logmesg(lmp, note_line(text));
}

bool correct_stock(LAMMPS *lmp, const std::string &right) {
  if (!corrects_stock(lmp)) return false;
  if (instance_of(lmp).corrections.insert(right).second) note(lmp, "unlike in stock, " + right);
  return true;
}

}  // namespace gale
