#include "neighbors/neighbor_list.h"

#include <algorithm>

#include "neighbors/pair_filter.h"

namespace gale {
namespace {

// One thread searches for one atom, along the rows of cells that its sphere touches. With `shells`,
// the neighbors beyond the inner reach come last in the row.
template <class Filter, bool shells>
struct Search {
  Span<const Site<float>> sites;
  Span<const SiteSource> images;
  Span<const int> centers;
  CellStarts cell_start;
  Span<const Vec3d> x;
  CellGrid grid;
  Filter filter;
  float quantum_sq, reach_in_quanta_sq, inner_in_quanta_sq;
  RowFiller rows;

  using Row = RowFiller::Row;

  // Special pairs take a slower way through the kernels, so they go together, at the start of the
  // row. This pads whole chunks for them.
  GALE_INLINE void reserve(Row &found, int entries, std::uint32_t own) const {
    for (; found.count < entries; found.count += 4) {
      if (Chunk *home = rows.home_of(found)) *home = {own, own, own, own};
    }
  }

  GALE_INLINE void put(const Row &found, int place, std::uint32_t entry) const {
    if (Chunk *home = rows.chunk_at(found, place >> 2)) words_of(home)[place & 3] = entry;
  }

  // The distance, in cells, from a point within its cell to the cell `steps` away.
  static GALE_INLINE float gap(int steps, float within) {
    const float from = static_cast<float>(steps) - within;
    return larger(larger(from, -1 - from), 0.0F);
  }

  // Calls `search(first, end)` for each run of sites in the cells that the atom's sphere touches.
  template <class Visit>
  GALE_INLINE void for_each_run(const CellGrid::Place &at, const Visit &search) const {
    constexpr int reach = CellGrid::reach;
    constexpr float radius = reach;
    constexpr float stretch = CellGrid::reach_x / radius;
    const float within = clamp(at.within.x, 0.0F, 0.9999F);
    GALE_NO_UNROLL
    for (int dz = -reach; dz <= reach; ++dz) {
      const float gap_z = gap(dz, at.within.z);
      GALE_NO_UNROLL
      for (int dy = -reach; dy <= reach; ++dy) {
        const float gap_y = gap(dy, at.within.y);
        const float rest = radius * radius - gap_z * gap_z - gap_y * gap_y;
        if (!(rest > 0)) continue;
        const float half_chord = clamp(std::sqrt(rest), 0.0F, radius) * stretch;
        const int cells = grid.row(at.cell.y + dy, at.cell.z + dz);
        const int end = at.cell.x + static_cast<int>(within + half_chord) + 1;
        // Twice only where the row wraps around a folded grid.
        for (int from = at.cell.x + static_cast<int>(std::floor(within - half_chord));
             from < end;) {
          const int cell = CellGrid::wrap(from, grid.size.x);
          const int length = smaller(end - from, grid.size.x - cell);
          search(cell_start[cells + cell], cell_start[cells + cell + length]);
          from += length;
        }
      }
    }
  }

  GALE_INLINE void operator()(int row, Sums<double, 1> &longest) const {
    const int own = centers[row];
    const int atom = images[own].atom;
    const Site<float> me = sites[own];
    longest[0] = 0;
    if (rows.is_done(row)) return;
    if (!filter.takes_part(atom, me.type)) {
      rows.counts[row] = -1;
      return;
    }
    const auto center = filter.center(atom, me.type);
    Row found = rows.begin(row);
    [[maybe_unused]] Row outer = found;
    const int reserved = filter.marks_at_most(center);
    reserve(found, reserved, own);
    int marked = 0;
    for_each_run(grid.place(x[atom]), [&](int first, int end) {
      constexpr int batch = SiteTable::search_overrun + 1;  // loads in flight
      static_assert(batch <= 4);
      for (; first < end; first += batch) {
        Site<float> others[batch];
        int ids[batch];
        GALE_UNROLL
        for (int k = 0; k < batch; ++k) {
          others[k] = sites[first + k];
          ids[k] = filter.id_of(first + k);
        }
        float rsq[batch];
        bool wanted[batch];
        std::uint32_t entries[batch];
        bool doubtful = false;
        GALE_UNROLL
        for (int k = 0; k < batch; ++k) {
          const int j = first + k;
          const Vec3<float> d = me.minus(others[k], 1);
          rsq[k] = dot(d, d);
          entries[k] = j;
          wanted[k] = (j < end) & (j != own) & (rsq[k] <= reach_in_quanta_sq);
          doubtful |= wanted[k] & filter.doubts(center, ids[k]);
        }
        if (doubtful) {
          GALE_UNROLL
          for (int k = 0; k < batch; ++k) {
            if (!wanted[k]) continue;
            const int level =
                filter.level(center, first + k, ids[k], others[k].type, rsq[k] * quantum_sq);
            entries[k] |= static_cast<std::uint32_t>(level) << level_shift;
            const bool goes_first = level > 0 && marked < reserved;
            if (goes_first) put(found, marked++, entries[k]);
            wanted[k] = level >= 0 && !goes_first;
          }
        }
        if constexpr (shells) {
          Chunk *home = rows.home_at_end(outer);
          GALE_UNROLL
          for (int k = 0; k < batch; ++k) {
            const bool far = rsq[k] > inner_in_quanta_sq;
            RowFiller::append(outer, home, wanted[k] & far, entries[k]);
            wanted[k] &= !far;
          }
        }
        Chunk *home = rows.home_of(found);
        GALE_UNROLL
        for (int k = 0; k < batch; ++k) RowFiller::append(found, home, wanted[k], entries[k]);
      }
    });

    if constexpr (shells) rows.join(found, outer);
    longest[0] = rows.end(row, found, own);
  }
};

struct FindIds {
  Span<const SiteSource> images;
  Span<const int> tag;
  Span<int> ids;
  int sites;

  GALE_INLINE void operator()(int site) const {
    ids[site] = site < sites ? tag[images[site].atom] : 0;
  }
};

// Long rows get at least four lanes, however many atoms there are: a row is then written in whole
// lines of the cache, and its lanes read neighboring sites.
int lane_bits_of_rows(int rows, const SiteTable &sites) {
  constexpr int most = 3;
  constexpr double long_row = 300;
  constexpr double cells_in_reach =
      4 * M_PI / 3 * CellGrid::reach * CellGrid::reach * CellGrid::reach_x;
  const Vec3d span = sites.grid().span;
  const double typical = sites.count() * cells_in_reach / (span.x * span.y * span.z);
  return larger(typical > long_row ? 2 : 0, lane_bits_for(rows, most));
}

bool needs_filter(const ListRules &rules, double longest_cutoff) {
  for (int i = 1; i <= rules.types; ++i) {
    for (int j = 1; j <= rules.types; ++j) {
      if (rules.cutoff[pair_index(rules.types, i, j)] != longest_cutoff) return true;
    }
  }
  return longest_cutoff == 0 || rules.include_bit != 0 || !rules.exclusions.empty();
}

}  // namespace

void NeighborList::set_specials(const Specials &specials) {
  special_start_.upload(specials.start);
  partners_.upload(specials.partners);
}

void NeighborList::build(const Particles &atoms, const SiteTable &sites, const Box &box,
                         const ListRules &rules) {
  const double cutoff = rules.longest_cutoff();
  // Whatever rounds to the cutoff is listed; the force kernels make the exact test.
  const double reach = cutoff * (1 + 1e-6) / sites.quantum();
  const double inner = (cutoff - rules.outer_shell) / sites.quantum();
  const auto search_in = [&](const auto &filter, auto shells) {
    const OnAllThreads threaded;
    rows_.fill("gale::build_list", atoms.owned, lane_bits_of_rows(atoms.owned, sites),
               [&](const RowFiller &rows) {
                 return Search<std::decay_t<decltype(filter)>, decltype(shells)::value>{
                     sites.sites<float>(),
                     sites.images().view(),
                     sites.centers().view(),
                     sites.cell_start(),
                     atoms.x.view(),
                     sites.grid(),
                     filter,
                     static_cast<float>(sites.quantum() * sites.quantum()),
                     static_cast<float>(reach * reach),
                     static_cast<float>(inner * inner),
                     rows};
               });
  };
  const auto search = [&](const auto &filter) {
    rules.outer_shell > 0 ? search_in(filter, std::true_type{})
                          : search_in(filter, std::false_type{});
  };

  const bool plain = !sites.grid().folded && !needs_filter(rules, cutoff);
  if (plain && partners_.size() == 0) return search(KeepAll{});
  ids_.resize(partners_.size() > 0 ? sites.count() + SiteTable::search_overrun : 0);
  launch("gale::find_ids", static_cast<int>(ids_.size()),
         FindIds{sites.images().view(), atoms.tag.view(), ids_.span(), sites.count()});
  cutoffs_.upload(rules.cutoff);
  has_type_.upload(rules.has_type);
  exclusions_.upload(rules.exclusions);
  const auto half = [&](int axis) {
    return box.periodic[axis] ? (box.hi[axis] - box.lo[axis]) / 2 : HUGE_VAL;
  };
  const PairFilter filter{sites.images().view(),
                          {atoms.x.view(), box.edges},
                          ids_.view(),
                          atoms.mask.view(),
                          atoms.molecule.view(),
                          atoms.origin.view(),
                          cutoffs_.view(),
                          has_type_.view(),
                          exclusions_.view(),
                          special_start_.view(),
                          partners_.view(),
                          {rules.special[0], rules.special[1], rules.special[2], rules.special[3]},
                          {half(0), half(1), half(2)},
                          rules.types,
                          static_cast<int>(rules.exclusions.size()),
                          rules.include_bit,
                          sites.grid().folded};
  plain ? search(BondFilter{filter}) : search(filter);
}

std::vector<std::vector<ListEntry>> NeighborList::rows(const Particles &atoms,
                                                       const SiteTable &sites) const {
  const auto rows = rows_.download();
  std::vector<SiteSource> images = sites.images().to_vector();
  const std::vector<int> origin = atoms.origin.to_vector();
  for (SiteSource &image : images) image.atom = origin.empty() ? image.atom : origin[image.atom];
  const std::vector<int> centers = sites.centers().to_vector();
  std::vector<std::vector<ListEntry>> result(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const std::uint32_t entry : rows[row]) {
      if (entry == static_cast<std::uint32_t>(centers[row])) continue;
      result[images[centers[row]].atom].push_back(
          {images[entry & site_bits].atom, static_cast<int>(entry >> level_shift)});
    }
  }
  return result;
}

}  // namespace gale
