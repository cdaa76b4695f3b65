// The atoms on the device: owned ones first, then any ghosts that the caller has made or the
// guests of domains/guests.h, and then partners.
#pragma once

#include <stdexcept>
#include <string>

#include "core/launch.h"
#include "interface/system.h"

namespace gale {

// An atom, or one of its periodic images.
struct alignas(8) SiteSource {
  int atom;
  int shift;  // three signed ten-bit counts of box edges; 0 for the atom itself

  static GALE_INLINE int pack(int a, int b, int c) {
    return (a & 1023) | (b & 1023) << 10 | (c & 1023) << 20;
  }
  GALE_INLINE Vec3d edges_away() const {
    const auto count = [](int bits) { return static_cast<double>(((bits & 1023) ^ 512) - 512); };
    return {count(shift), count(shift >> 10), count(shift >> 20)};
  }
  GALE_INLINE bool operator<(const SiteSource &other) const {
    return atom != other.atom ? atom < other.atom : shift < other.shift;
  }
};

struct Positions {
  Span<const Vec3d> x;
  Triangular edges;

  GALE_INLINE Vec3d operator()(const SiteSource &image) const {
    const Vec3d at = x[image.atom];
    return image.shift == 0 ? at : at + edges * image.edges_away();
  }
};

inline void check_atom_limit(std::int64_t atoms_with_ghosts) {
  if (atoms_with_ghosts <= max_atoms_with_ghosts) return;
  throw std::runtime_error("one rank holds " + std::to_string(atoms_with_ghosts) +
                           " atoms with their ghosts, and the limit is " +
                           std::to_string(max_atoms_with_ghosts) + ". Use more ranks");
}

template <class T>
using DeviceColumn = Buffer<T>;

struct Particles : ColumnSet<DeviceColumn> {
  int owned = 0;
  int total = 0;  // of those that have sites
  int partners = 0;
  bool alike = false;  // all atoms have the first one's type and mass, so a step need read no other
  Buffer<int> origin{"caller's order"};  // each atom's index there; empty if the order is the same
  Buffer<Vec3d> listed{"positions at the last rebuild"};

  void upload(const Atoms &atoms) {
    check_atom_limit(atoms.total);
    owned = atoms.owned;
    total = atoms.total;
    partners = 0;
    for_each_column(
        all_columns, [&](Columns, auto &own, const auto *host) { own.upload(host, total); }, *this,
        atoms);
    origin.resize(0);
    place_.resize(0);
  }

  ColumnSet<Span> spans() const {
    ColumnSet<Span> result;
    for_each_column(
        all_columns, [](Columns, auto &span, const auto &own) { span = own.span(); }, result,
        *this);
    return result;
  }

  // For a kernel that gives the atoms a new `origin`: their places, if those are in use and as
  // simple as its inverse. Otherwise they are found again when asked for.
  Span<int> places_to_renew() {
    if (partners > 0) place_.resize(0);
    return place_.span();
  }

  void set_others(int guests, int partner_count) {
    total = owned + guests;
    partners = partner_count;
    place_.resize(0);
  }

  // The inverse of `origin`, and the partners' places. Empty if each atom is at its index.
  Span<const int> places() {
    if (place_.size() == 0 && (origin.size() > 0 || (partners > 0 && total > owned))) {
      place_.resize(owned + partners);
      launch("gale::find_places", owned + partners,
             Invert{origin.view(), place_.span(), owned, total - owned});
    }
    return place_.view();
  }

  struct Invert {
    Span<const int> origin;
    Span<int> place;
    int owned, guests;

    GALE_INLINE void operator()(int i) const {
      place[i < owned && origin ? origin[i] : i] = i < owned ? i : i + guests;
    }
  };

 private:
  Buffer<int> place_{"atoms' places"};
};

}  // namespace gale
