#include "potentials/charge_sites.h"

namespace gale {
namespace {

// The owned atoms, and then the partners.
struct OwnedAndPartners {
  int owned, total;

  explicit OwnedAndPartners(const Particles &atoms) : owned(atoms.owned), total(atoms.total) {}
  GALE_INLINE int operator[](int thread) const {
    return thread < owned ? thread : thread - owned + total;
  }
};

// A hash table of those. Its layout depends on scheduling, and its answers do not.
struct TagTable {
  Span<int> slots;  // each has an atom's index plus one, or zero
  Span<const int> tag;
  int bits;
  OwnedAndPartners atoms;

  GALE_INLINE int home(int id) const {
    return static_cast<int>(static_cast<std::uint32_t>(id) * 0x9e3779b1U >> (32 - bits));
  }
  GALE_INLINE int after(int slot) const {
    return static_cast<int>((slot + 1U) & ((1U << bits) - 1));
  }

  GALE_INLINE void operator()(int thread) const {
    const int atom = atoms[thread];
    int slot = home(tag[atom]);
    while (Kokkos::atomic_compare_exchange(&slots[slot], 0, atom + 1) != 0) slot = after(slot);
  }

  GALE_INLINE int find(int id) const {
    int slot = home(id);
    while (slots[slot] != 0 && tag[slots[slot] - 1] != id) slot = after(slot);
    return slots[slot] - 1;
  }
};

struct Locate {
  TagTable table;
  FourSiteWater water;
  Span<const Vec3d> x;
  Span<const int> type;
  Triangular edges, to_fraction;
  Vec3d periodic;  // 1 or 0
  Span<ChargeSites::Hydrogens> hydrogens;
  Span<Vec3d> positions;
  Span<int> missing, mistyped;
  int answers_for;  // the atoms from here on raise no alarm here

  GALE_INLINE Vec3d bond(int oxygen, int hydrogen) const {
    const Vec3d d = x[hydrogen] - x[oxygen];
    const Vec3d s = componentwise(to_fraction * d, periodic);
    return d - edges * Vec3d{std::rint(s.x), std::rint(s.y), std::rint(s.z)};
  }

  GALE_INLINE void operator()(int i) const {
    hydrogens[i] = {-1, -1};
    positions[i] = x[i];
    if (type[i] != water.oxygen_type) return;
    const int first = table.find(table.tag[i] + 1);
    const int second = table.find(table.tag[i] + 2);
    if (first < 0 || second < 0) {
      if (i < answers_for) missing[0] = 1;
    } else if (type[first] != water.hydrogen_type || type[second] != water.hydrogen_type) {
      if (i < answers_for) mistyped[0] = 1;
    } else {
      hydrogens[i] = {first, second};
      positions[i] = mad(bond(i, first) + bond(i, second), water.alpha / 2, x[i]);
    }
  }
};

// A hydrogen has one oxygen, so no two threads meet.
struct Share {
  Span<const ChargeSites::Hydrogens> hydrogens;
  Span<double> values;
  int width;
  double alpha;
  OwnedAndPartners atoms;

  GALE_INLINE void operator()(int thread) const {
    const int i = atoms[thread];
    const ChargeSites::Hydrogens own = hydrogens[i];
    for (std::int64_t k = 0; own.first >= 0 && k < width; ++k) {
      const auto of = [&](std::int64_t atom) -> double & { return values[atom * width + k]; };
      const double whole = of(i);
      of(i) = whole * (1 - alpha);
      of(own.first) += whole * alpha / 2;
      of(own.second) += whole * alpha / 2;
    }
  }
};

}  // namespace

void ChargeSites::locate(const FourSiteWater &water, Workspace &work, const Box &box) {
  const Particles &atoms = work.atoms;
  work.guests.await();
  work.guests.renew_partners(column::x);
  alpha_ = water.alpha;
  const int named = atoms.owned + atoms.partners;
  int bits = 1;
  while ((std::int64_t{1} << bits) <= 2 * std::int64_t{named}) ++bits;
  by_tag_.zeroed(std::size_t{1} << bits);
  const int all = atoms.total + atoms.partners;
  hydrogens_.resize(all);
  positions_.resize(all);
  const TagTable table{by_tag_.span(), atoms.tag.view(), bits, OwnedAndPartners(atoms)};
  launch("gale::index_ids", named, table);
  launch("gale::place_charges", all,
         Locate{table, water, atoms.x.view(), atoms.type.view(), box.edges, box.edges.inverse(),
                box.periodic.as<double>(), hydrogens_.span(), positions_.span(),
                work.hydrogen_missing.span(), work.hydrogen_mistyped.span(), atoms.owned});
}

void ChargeSites::share(const Particles &atoms, double *rows, int width) const {
  const Span<double> values(rows, std::size_t{1} * (atoms.total + atoms.partners) * width);
  launch("gale::share_among_atoms", atoms.owned + atoms.partners,
         Share{hydrogens_.view(), values, width, alpha_, OwnedAndPartners(atoms)});
}

}  // namespace gale
