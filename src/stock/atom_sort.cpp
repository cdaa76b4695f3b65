#include "stock/atom_sort.h"

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

#include "atom.h"
#include "atom_vec.h"
#include "base/cores.h"
#include "base/scoped.h"
#include "fix.h"
#include "modify.h"
#include "stock/names.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

bool is_among(const std::string &name, std::initializer_list<const char *> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// These have AtomVec's own copy(), which goes by a list of arrays. Another style might not.
bool copies_listed_arrays(const Atom &atom) {
  return is_among(atom.atom_style, {"angle", "atomic", "bond", "charge", "dipole", "ellipsoid",
                                    "full", "hybrid", "molecular", "sphere", "template"});
}

// The copy_arrays() of these reads none of the atom style's arrays. Another fix's might.
bool keeps_to_its_arrays(const Fix *fix) {
  const std::string style = stock_name(fix->style);
  return style.rfind("rigid", 0) == 0 ||
         is_among(style, {"STORE/ATOM", "ave/atom", "cmap", "langevin", "move", "property/atom",
                          "rattle", "shake", "spring/self", "store/state"});
}

// Takes the atom style's place in Atom::sort, and ends that before the first atom moves.
class Interrupter : public AtomVec {
 public:
  struct AboutToMove {};

  explicit Interrupter(LAMMPS *lmp) : AtomVec(lmp), style_(atom->avec) {}

  void grow(int room) override {
    const Scoped<AtomVec *> restored(atom->avec, style_);
    style_->grow(room);
  }
  void copy(int /*from*/, int /*to*/, int /*deletes*/) override { throw AboutToMove{}; }

 private:
  AtomVec *style_;
};

// Where each atom is to come from, or null if they are in order. There is room for one more atom.
const int *stock_permutation(LAMMPS *lmp) {
  Interrupter interrupter(lmp);
  const Scoped<AtomVec *> replaced(lmp->atom->avec, &interrupter);
  try {
    lmp->atom->sort();
  } catch (const Interrupter::AboutToMove &) {
    return lmp->atom->permute;
  }
  return nullptr;
}

// For what can only be moved an atom at a time. Most atoms come from close by, so swaps in
// ascending order stay within the cache.
template <class Copy>
void swap_into_order(int atoms, const int *source, const Copy &copy) {
  const int spare = atoms;
  std::vector<int> place_of(atoms);  // by an atom's former index
  std::iota(place_of.begin(), place_of.end(), 0);
  std::vector<int> occupant = place_of;
  for (int i = 0; i < atoms; ++i) {
    const int from = place_of[source[i]];
    if (from == i) continue;
    copy(i, spare);
    copy(from, i);
    copy(spare, from);
    occupant[from] = occupant[i];
    place_of[occupant[i]] = from;
  }
}

// Row i becomes the one that was at source[i].
struct Gather {
  const int *source;
  int count, threads;

  template <class T, class Width>
  void rows(T *values, Width width) const {
    const auto at = [width](T *array, int row) { return array + std::size_t{1} * row * width; };
    const std::unique_ptr<T[]> sorted(new T[std::size_t{1} * count * width]);
    in_pieces(threads, count, [&](int, int first, int end) {
      for (int i = first; i < end; ++i) {
        for (int k = 0; k < width; ++k) at(sorted.get(), i)[k] = at(values, source[i])[k];
      }
    });
    in_pieces(threads, count, [&](int, int first, int end) {
      std::copy(at(sorted.get(), first), at(sorted.get(), end), at(values, first));
    });
  }

  template <class T>
  void operator()(T *vector) const {
    rows(vector, std::integral_constant<int, 1>{});
  }
  template <class T>
  void operator()(T **table) const {
    const int width = table != nullptr ? static_cast<int>(table[1] - table[0]) : 0;
    if (width == 3) return rows(table[0], std::integral_constant<int, 3>{});
    if (width > 0) rows(table[0], width);
  }
  template <class T>
  void field(void *address, int columns) const {
    columns == 0 ? (*this)(*static_cast<T **>(address)) : (*this)(*static_cast<T ***>(address));
  }
};

std::vector<Fix *> fixes_with_arrays(LAMMPS *lmp) {
  const Atom &atom = *lmp->atom;
  std::vector<Fix *> fixes(atom.nextra_grow);
  for (int k = 0; k < atom.nextra_grow; ++k) fixes[k] = lmp->modify->fix[atom.extra_grow[k]];
  return fixes;
}

bool arrays_are_known(LAMMPS *lmp) {
  const std::vector<Fix *> fixes = fixes_with_arrays(lmp);
  return copies_listed_arrays(*lmp->atom) &&
         std::all_of(fixes.begin(), fixes.end(), keeps_to_its_arrays);
}

}  // namespace

void sort_atoms(LAMMPS *lmp) {
  if (!arrays_are_known(lmp)) return lmp->atom->sort();
  if (const int *source = stock_permutation(lmp)) permute_atoms(lmp, source);
}

void permute_atoms(LAMMPS *lmp, const int *source) {
  Atom &atom = *lmp->atom;
  if (atom.nlocal == atom.nmax) atom.avec->grow(0);
  if (!arrays_are_known(lmp)) {
    return swap_into_order(atom.nlocal, source,
                           [&](int from, int to) { atom.avec->copy(from, to, 0); });
  }
  const std::vector<Fix *> fixes = fixes_with_arrays(lmp);
  if (atom.avec->bonus_flag != 0 || !fixes.empty()) {
    swap_into_order(atom.nlocal, source, [&](int from, int to) {
      if (atom.avec->bonus_flag != 0) atom.avec->copy_bonus(from, to, 0);
      for (Fix *fix : fixes) fix->copy_arrays(from, to, 0);
    });
  }

  if (atom.nlocal == 0) return;
  const Gather gather{source, atom.nlocal, threads_for_atoms(lmp)};
  gather(atom.tag);
  gather(atom.type);
  gather(atom.mask);
  gather(atom.image);
  gather(atom.x);
  gather(atom.v);
  const AtomVec::Method &own = atom.avec->mcopy;
  for (int k = 0; k < atom.avec->ncopy; ++k) {
    if (own.datatype[k] == Atom::DOUBLE) gather.field<double>(own.pdata[k], own.cols[k]);
    if (own.datatype[k] == Atom::INT) gather.field<int>(own.pdata[k], own.cols[k]);
    if (own.datatype[k] == Atom::BIGINT) gather.field<bigint>(own.pdata[k], own.cols[k]);
  }
}

}  // namespace gale
