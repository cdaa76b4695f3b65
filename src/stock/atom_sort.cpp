#include "stock/atom_sort.h"

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "atom.h"
#include "atom_vec.h"
#include "base/cores.h"
#include "base/instance.h"
#include "base/words.h"
#include "domain.h"
#include "fix.h"
#include "modify.h"
#include "stock/data.h"
#include "stock/names.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// These have AtomVec's own copy(), which goes by a list of arrays. Another style might not.
bool copies_listed_arrays(const Atom &atom) {
  return among(atom.atom_style,
               "angle atomic bond charge dipole ellipsoid full hybrid molecular sphere template");
}

// The copy_arrays() of these reads none of the atom style's arrays. Another fix's might.
bool keeps_to_its_arrays(const Fix *fix) {
  const std::string style = stock_name(fix->style);
  return style.rfind("rigid", 0) == 0 ||
         among(style,
               "MINIMIZE STORE/ATOM ave/atom cmap langevin move property/atom rattle shake "
               "spring/self store/state");
}

// LAMMPS's bins for sorting, numbered with x running fastest.
void find_bins(LAMMPS *lmp, int threads, int *bin_of) {
  const Atom &atom = *lmp->atom;
  const Vec3d lo{atom.bboxlo[0], atom.bboxlo[1], atom.bboxlo[2]};
  const Vec3d per_length{atom.bininvx, atom.bininvy, atom.bininvz};
  const Vec3<int> bins{atom.nbinx, atom.nbiny, atom.nbinz};
  const auto along = [](double place, int count) {
    return std::clamp(static_cast<int>(place), 0, count - 1);
  };
  // As in stock, the way back to box fractions rounds.
  if (lmp->domain->triclinic != 0) lmp->domain->lamda2x(atom.nlocal);
  in_pieces(threads, atom.nlocal, [=, x = rows(atom.x)](int, int first, int end) {
    for (int i = first; i < end; ++i) {
      const Vec3d d = x[i] - lo;
      const int layer = along(d.z * per_length.z, bins.z);
      const int row = layer * bins.y + along(d.y * per_length.y, bins.y);
      bin_of[i] = row * bins.x + along(d.x * per_length.x, bins.x);
    }
  });
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(atom.nlocal);
}

// Where each atom is to come from. Those of one bin keep their order. A thread takes a range of
// bins.
std::vector<int> order_by_bins(LAMMPS *lmp) {
  const int count = lmp->atom->nlocal;
  const int threads = threads_for_atoms(lmp);
  int *const bin_of = scratch_for<int>(lmp, count);
  int *const places = lmp->atom->binhead;
  find_bins(lmp, threads, bin_of);
  std::vector<int> source(count);
  in_pieces(threads, lmp->atom->nbins, [=, sources = source.data()](int, int first, int end) {
    const int atoms = count;  // which no store can change
    std::fill(places + first, places + end, 0);
    int before = 0;
    for (int i = 0; i < atoms; ++i) {
      const int bin = bin_of[i];
      if (bin < first) {
        ++before;
      } else if (bin < end) {
        ++places[bin];
      }
    }
    for (int bin = first; bin < end; ++bin) {
      const int members = std::exchange(places[bin], before);
      before += members;
    }
    for (int i = 0; i < atoms; ++i) {
      if (bin_of[i] >= first && bin_of[i] < end) sources[places[bin_of[i]]++] = i;
    }
  });
  return source;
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

// A per-atom array, whatever it holds.
struct Rows {
  char *data;
  std::size_t bytes;  // of a row

  template <class T>
  explicit Rows(T *vector) : data(reinterpret_cast<char *>(vector)), bytes(sizeof(T)) {}
  template <class T>
  explicit Rows(T **table)
      : data(table != nullptr ? reinterpret_cast<char *>(table[0]) : nullptr),
        bytes(table != nullptr ? (table[1] - table[0]) * sizeof(T) : 0) {}

  // The usual widths are constants, so that a row takes no call.
  void gather(const int *source, int first, int end, char *sorted) const {
    const auto with = [=, from = data](auto width) {
      for (int i = first; i < end; ++i)
        std::memcpy(sorted + i * width, from + source[i] * width, width);
    };
    switch (bytes) {
      case 0: return;
      case sizeof(int): return with(std::integral_constant<std::size_t, sizeof(int)>{});
      case sizeof(double): return with(std::integral_constant<std::size_t, sizeof(double)>{});
      case sizeof(Vec3d): return with(std::integral_constant<std::size_t, sizeof(Vec3d)>{});
      default: return with(bytes);
    }
  }
  void take(int first, int end, const char *sorted) const {
    std::copy(sorted + first * bytes, sorted + end * bytes, data + first * bytes);
  }
};

std::vector<Rows> arrays_of(const Atom &atom) {
  std::vector<Rows> arrays{Rows(atom.tag),   Rows(atom.type), Rows(atom.mask),
                           Rows(atom.image), Rows(atom.x),    Rows(atom.v)};
  const AtomVec::Method &own = atom.avec->mcopy;
  for (int k = 0; k < atom.avec->ncopy; ++k) {
    const auto add = [&](auto element) {
      using T = decltype(element);
      arrays.push_back(own.cols[k] == 0 ? Rows(*static_cast<T **>(own.pdata[k]))
                                        : Rows(*static_cast<T ***>(own.pdata[k])));
    };
    if (own.datatype[k] == Atom::DOUBLE) add(double{});
    if (own.datatype[k] == Atom::INT) add(int{});
    if (own.datatype[k] == Atom::BIGINT) add(bigint{});
  }
  return arrays;
}

// Row i becomes the one that was at source[i]. Narrow arrays go together, since to start the
// threads takes longer than to move one of them.
void gather_arrays(LAMMPS *lmp, const int *source) {
  constexpr std::size_t together = 64;  // bytes of an atom
  const int count = lmp->atom->nlocal;
  const int threads = threads_for_atoms(lmp);
  const std::vector<Rows> arrays = arrays_of(*lmp->atom);
  for (auto next = arrays.begin(); next != arrays.end();) {
    const auto batch = next;
    std::size_t bytes = (next++)->bytes;
    while (threads > 1 && next != arrays.end() && bytes + next->bytes <= together)
      bytes += (next++)->bytes;
    char *const room = scratch_for<char>(lmp, count * bytes);
    for (const bool back : {false, true}) {
      in_pieces(threads, count, [&](int, int first, int end) {
        char *sorted = room;
        for (auto array = batch; array != next; sorted += count * (array++)->bytes)
          back ? array->take(first, end, sorted) : array->gather(source, first, end, sorted);
      });
    }
  }
}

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
  Atom &atom = *lmp->atom;
  if (!arrays_are_known(lmp)) return atom.sort();
  const int period = atom.sortfreq;
  atom.nextsort = lmp->update->ntimestep - lmp->update->ntimestep % period + period;
  if (lmp->domain->box_change != 0) atom.setup_sort_bins();
  if (atom.nbins == 1) return;
  const std::vector<int> source = order_by_bins(lmp);
  if (!std::is_sorted(source.begin(), source.end())) permute_atoms(lmp, source.data());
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

  if (atom.nlocal > 0) gather_arrays(lmp, source);
}

}  // namespace gale
