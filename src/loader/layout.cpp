// Compares the classes in GALE's copy of LAMMPS's headers with those of the running LAMMPS. Two
// snapshots of one branch, or a patched tree, differ in nothing else that can be seen.

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "atom.h"
#include "comm.h"
#include "domain.h"
#include "force.h"
#include "lammps.h"
#include "loader/any_lammps.h"
#include "loader/fit.h"
#include "stock_classes.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

struct ClassLayout {
  std::string name;
  std::size_t bytes, table_bytes;
};

// The bytes of a symbol of this process, or none.
std::string_view symbol(const std::string &name) {
  const void *address = dlsym(RTLD_DEFAULT, name.c_str());
  Dl_info file{};
  void *entry = nullptr;
  if (address == nullptr || dladdr1(address, &file, &entry, RTLD_DL_SYMENT) == 0 ||
      entry == nullptr)
    return {};
  return {static_cast<const char *>(address), static_cast<const ElfW(Sym) *>(entry)->st_size};
}

// A new virtual function goes after those of the base, and a pointer to it holds its offset in the
// table, plus one on x86 (Itanium C++ ABI, 2.3.2 and 2.5.2). Two words come before the functions.
template <class Stock>
std::size_t virtual_table_bytes() {
  struct Longer : Stock {
    virtual void one_more() = 0;
  };
  const auto pointer = &Longer::one_more;
  std::size_t offset = 0;
  std::memcpy(&offset, &pointer, sizeof offset);
  return offset / sizeof(void *) * sizeof(void *) + 2 * sizeof(void *);
}

template <class Stock>
void describe(const char *name, std::vector<ClassLayout> &all) {
  if constexpr (std::is_polymorphic_v<Stock> && !std::is_final_v<Stock>) {
    all.push_back({name, sizeof(Stock), virtual_table_bytes<Stock>()});
  }
}

std::string mangled(const ClassLayout &stock) {
  return "N9LAMMPS_NS" + std::to_string(stock.name.size()) + stock.name;
}

// A deleting destructor hands the size of its class to operator delete, on x86-64 with
// `mov $size, %esi`. That is the only place where a LAMMPS without debugging data states it.
bool destructor_states(std::string_view code, std::uint32_t bytes) {
  std::string instruction = "\xbe";
  instruction.append(reinterpret_cast<const char *>(&bytes), sizeof bytes);
  return code.find(instruction) != std::string_view::npos;
}

// Clang leaves just a trap for an abstract class, and GCC a jump where two destructors are alike.
constexpr std::size_t stub_bytes = 9;

std::string class_difference() {
  std::vector<ClassLayout> classes;
#define GALE_DESCRIBE(Stock) describe<Stock>(#Stock, classes);
  GALE_STOCK_CLASSES(GALE_DESCRIBE)
#undef GALE_DESCRIBE

  // Other processors and some compilers state no sizes. Memory adds no field to its base.
  const bool states_sizes = destructor_states(symbol("_ZN9LAMMPS_NS6MemoryD0Ev"), sizeof(Pointers));
  for (const ClassLayout &stock : classes) {
    const std::string_view table = symbol("_ZTV" + mangled(stock) + "E");
    if (!table.empty() && table.size() != stock.table_bytes)
      return "the virtual functions of " + stock.name;
    const std::string_view destructor = symbol("_Z" + mangled(stock) + "D0Ev");
    if (states_sizes && destructor.size() > stub_bytes &&
        !destructor_states(destructor, stock.bytes))
      return "the size of " + stock.name;
  }
  return {};
}

// The C interface gives the addresses of some fields. Nothing is read through GALE's own.
std::string field_difference(LAMMPS *lmp) {
  const std::pair<const char *, const void *> fields[] = {{"dt", &lmp->update->dt},
                                                          {"ntimestep", &lmp->update->ntimestep},
                                                          {"atime", &lmp->update->atime},
                                                          {"boxlo", lmp->domain->boxlo},
                                                          {"sublo", lmp->domain->sublo},
                                                          {"xy", &lmp->domain->xy},
                                                          {"natoms", &lmp->atom->natoms},
                                                          {"nlocal", &lmp->atom->nlocal},
                                                          {"ntypes", &lmp->atom->ntypes},
                                                          {"q_flag", &lmp->atom->q_flag},
                                                          {"procgrid", lmp->comm->procgrid},
                                                          {"boltz", &lmp->force->boltz},
                                                          {"special_lj", lmp->force->special_lj}};
  for (const auto &[name, expected] : fields) {
    const void *found = lammps_extract_global(lmp, name);
    if (found != nullptr && found != expected) return std::string("the place of the field ") + name;
  }
  return {};
}

}  // namespace

std::string layout_difference(void *lmp) {
  std::string what = class_difference();
  if (what.empty()) what = field_difference(static_cast<LAMMPS *>(lmp));
  return what.empty() ? what : "another class layout than this LAMMPS has, as seen in " + what;
}

}  // namespace gale
