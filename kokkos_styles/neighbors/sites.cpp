#include "neighbors/sites.h"

namespace gale {
namespace {

// The atoms themselves, then their periodic images, and then the padding.
struct Candidates {
  static constexpr int padding = 1 << 30;  // a shift by no edge

  Span<SiteSource> ghosts;
  int owned, atoms, count;

  GALE_INLINE SiteSource operator[](int c) const {
    return c < atoms ? SiteSource{c, 0} : ghosts[c - atoms];
  }
  GALE_INLINE bool is_owned(const SiteSource &image) const {
    return image.shift == 0 && image.atom < owned;
  }
  GALE_INLINE bool is_last_ghost(int c, int atom) const {
    if (c + 1 == count) return true;
    const SiteSource next = (*this)[c + 1];
    return next.atom != atom || next.shift == padding;
  }
};

// One thread a site.
struct Place {
  SiteWriter sites;
  Positions position;
  Span<const double> charge;
  Span<float> short_charges;
  Span<double> charges;

  GALE_INLINE void operator()(int site) const { (*this)(site, sites.images[site]); }

  GALE_INLINE void operator()(int site, const SiteSource &image) const {
    sites.write(site, position(image), sites.type[image.atom]);
    if (short_charges) short_charges[site] = static_cast<float>(charge[image.atom]);
    if (charges) charges[site] = charge[image.atom];
  }
};

struct CountCells {
  Candidates candidates;
  Span<int> ghosts_made;
  Positions position;
  CellGrid grid;
  Span<Count> occupancy;
  Span<int> cell_of, slot_of;

  // One more cell holds the ghosts that no owned atom can reach.
  GALE_INLINE void operator()(int c) const {
    const int ghost = c - candidates.atoms;
    const bool pads = ghost >= 0 && ghost >= ghosts_made[0];
    if (pads) candidates.ghosts[ghost] = {0, Candidates::padding};
    const SiteSource image = candidates[c];
    const bool owned = candidates.is_owned(image);
    const CellGrid::Place at = grid.place(position(image));
    const int cell =
        (at.inside || owned) && !pads ? grid.row(at.cell.y, at.cell.z) + at.cell.x : grid.cells();
    const Count one = 1 + (static_cast<Count>(owned) << 32);
    cell_of[c] = cell;
    // Many of another engine's atoms meet in that cell, and its count is the low half of its word.
    slot_of[c] = cell == grid.cells()
                     ? take_places(reinterpret_cast<int &>(occupancy[cell]), 1)
                     : static_cast<int>(Kokkos::atomic_fetch_add(&occupancy[cell], one) & ~0U);
  }
};

// It leaves the counts at zero for the next sort.
struct FillCells {
  Candidates candidates;
  CellStarts start;
  Span<const int> cell_of, slot_of;
  Span<SiteSource> unordered;
  Span<int> from;
  Span<Count> occupancy;
  Span<int> ghosts_made;

  GALE_INLINE void operator()(int c) const {
    const int slot = start[cell_of[c]] + slot_of[c];
    unordered[slot] = candidates[c];
    from[slot] = c;
    if (slot_of[c] == 0) occupancy[cell_of[c]] = 0;
    if (c == 0 && ghosts_made) ghosts_made[0] = 0;
  }
};

struct OrderCells {
  Candidates candidates;
  CellStarts start;
  int outside;
  Span<const SiteSource> unordered;
  Span<const int> from, cell_of, tag;
  Place place;
  Span<SiteSource> images;
  Span<GhostSite> ghost_sites;
  Span<int> centers, old_of;
  Span<const int> halt;

  GALE_INLINE void operator()(int slot) const {
    if (is_raised(halt)) {
      if (slot < candidates.owned) old_of[slot] = slot;
      return;
    }
    if (slot >= candidates.count) {
      place.sites.fixed[slot] = {};
      return;
    }
    const SiteSource image = unordered[slot];
    const int c = from[slot];
    const int cell = cell_of[c];
    int site = cell == outside ? slot : start[cell];
    int center = start.owned(cell);
    const int end = cell == outside ? site : start[cell + 1];
    for (int other = site; other < end; ++other) {
      const SiteSource rival = unordered[other];
      // By ID, so that no sum depends on the order in which the atoms came.
      const bool by_tag = tag && rival.atom != image.atom && tag[rival.atom] != tag[image.atom];
      if (by_tag ? tag[rival.atom] < tag[image.atom] : rival < image) {
        ++site;
        if (candidates.is_owned(rival)) ++center;
      }
    }
    images[site] = image;
    place(site, image);
    if (c >= candidates.atoms) {
      const int mark = candidates.is_last_ghost(c, image.atom) ? GhostSite::last : 0;
      ghost_sites[c - candidates.atoms] = {site, image.shift | mark};
    }
    if (c >= candidates.owned && c < candidates.atoms) centers[c] = site;
    if (!candidates.is_owned(image)) return;
    centers[center] = site;
    old_of[center] = image.atom;
  }
};

struct Renumber {
  SiteWriter sites;
  Span<const int> old_of, old_first_ghost;
  Span<int> first_ghost;
  Span<SiteSource> images;
  int owned;

  GALE_INLINE void operator()(int atom) const {
    const int first = first_ghost[atom] = old_first_ghost[atom < owned ? old_of[atom] : atom];
    if (atom >= owned) return;
    images[sites.centers[atom]].atom = atom;
    sites.for_each_ghost(first, [&](const GhostSite &ghost) { images[ghost.site].atom = atom; });
  }
};

}  // namespace

// A power of two, so that scaling by it is exact.
void SiteTable::cover(double distance) {
  quantum_ = std::exp2(std::ceil(std::log2(distance)) - 31);
}

void SiteTable::sort(const Particles &atoms, const Ghosts &ghosts, const Box &box,
                     const Bounds &bounds, double cutoff) {
  // Two listed atoms would have to fly 30 cutoffs apart between rebuilds to seem close again, and
  // the run takes double before they do.
  cover(16 * cutoff);
  grid_ = CellGrid(bounds, cutoff, atoms.total + ghosts.count);
  sort_again(atoms, ghosts, box, {});
}

void SiteTable::sort_again(const Particles &atoms, const Ghosts &ghosts, const Box &box,
                           Span<const int> halt) {
  const int count = atoms.total + ghosts.room;
  const int cells = grid_.cells() + 1;

  middle_.reset();
  renumbered_ = false;
  searchable_ = true;
  if (occupancy_.values().size() < std::size_t{1} * cells) occupancy_.values().zeroed(cells);
  for (Buffer<int> *scratch : {&cell_of_, &slot_of_, &unordered_from_}) scratch->resize(count);
  unordered_.resize(count);
  images_.resize(count);
  ghost_sites_.resize(ghosts.room);
  centers_.resize(atoms.total);
  old_index_.resize(atoms.owned);
  occupancy_.make_room(cells);
  make_room(atoms);

  const Candidates candidates{ghosts.sources, atoms.owned, atoms.total, count};
  const Positions position{atoms.x.view(), box.edges};
  const Span<Count> occupancy = occupancy_.values().span();
  launch("gale::count_cells", count,
         CountCells{candidates, ghosts.made, position, grid_, occupancy, cell_of_.span(),
                    slot_of_.span()});
  occupancy_.accumulate();
  launch("gale::fill_cells", count,
         FillCells{candidates, cell_start(), cell_of_.view(), slot_of_.view(), unordered_.span(),
                   unordered_from_.span(), occupancy, ghosts.made});
  const Place place{writer(atoms, box), position, atoms.charge.view(), short_charges(),
                    long_charges()};
  launch("gale::order_cells", count + search_overrun,
         OrderCells{candidates, cell_start(), grid_.cells(), unordered_.view(),
                    unordered_from_.view(), cell_of_.view(), atoms.tag.view(), place,
                    images_.span(), ghost_sites_.span(), centers_.span(), old_index_.span(), halt});
}

void SiteTable::keep_order(const Particles &atoms, const Bounds &bounds) {
  const Vec3d extent = bounds.hi - bounds.lo;
  middle_ = bounds.lo + extent * 0.5;
  // Room for the atoms to spread far before the next rebuild, if there ever is one.
  cover(std::max(4 * std::max({extent.x, extent.y, extent.z}), 2048.0));
  first_ghost_.resize(0);
  images_.resize(atoms.total);
  centers_.resize(atoms.owned);
  const auto images = images_.span();
  const auto centers = centers_.span();
  const int owned = atoms.owned;
  launch(
      "gale::number_sites", atoms.total, KOKKOS_LAMBDA(int atom) {
        images[atom] = {atom, 0};
        if (atom < owned) centers[atom] = atom;
      });
}

const Buffer<int> &SiteTable::renumber(const Particles &atoms, const Ghosts &ghosts) {
  renumbered_ = true;
  first_ghost_.resize(atoms.total);
  launch("gale::renumber_sites", atoms.total,
         Renumber{writer(atoms, {}), old_index_.view(), ghosts.first, first_ghost_.span(),
                  images_.span(), atoms.owned});
  return old_index_;
}

bool SiteTable::use(const Arithmetic &arithmetic) {
  const bool same = precision_ == arithmetic.precision && dilation_ == arithmetic.dilation;
  precision_ = arithmetic.precision;
  dilation_ = arithmetic.dilation;
  return !same;
}

void SiteTable::make_room(const Particles &atoms) {
  const int charged = atoms.charge.size() > 0 ? count() : 0;
  if (fixed_point()) {
    fixed_.resize(count() + search_overrun);
    coarse_.resize(middle_ ? count() : 0);
    short_charges_.resize(mixed() ? charged : 0);
  } else {
    exact_.resize(count());
    charges_.resize(charged);
  }
}

void SiteTable::refresh(const Particles &atoms, const Box &box) {
  searchable_ = false;
  make_room(atoms);
  launch("gale::place_sites", count(),
         Place{writer(atoms, box),
               {atoms.x.view(), box.edges},
               atoms.charge.view(),
               short_charges(),
               long_charges()});
}

SiteWriter SiteTable::writer(const Particles &atoms, const Box &box) const {
  return {images_.view(),
          atoms.type.view(),
          box.edges,
          1 / quantum_,
          dilation_,
          middle_.value_or(Vec3d{}),
          fixed_point() ? fixed_.span() : Span<Site<float>>{},
          exact_.span(),
          mixed() ? coarse_.span() : Span<CoarseSite>{},
          centers_.view(),
          first_ghost_.view(),
          ghost_sites_.view()};
}

SiteWriter SiteTable::second_writer(const Particles &atoms, const Box &box) {
  // No atom writes the sites of the padding.
  const auto match = [](auto &second, std::size_t size) {
    if (second.size() != size) second.zeroed(size);
  };
  match(second_fixed_, mixed() ? fixed_.size() : 0);
  match(second_exact_, mixed() ? 0 : exact_.size());
  SiteWriter second = writer(atoms, box);
  second.fixed = second_fixed_.span();
  second.exact = second_exact_.span();
  return second;
}

Bounds find_bounds(const Particles &atoms, int count, Reduction<6, true> &scratch) {
  if (count == 0) return {};
  const auto x = atoms.x.view();
  reduce(
      "gale::find_bounds", count, scratch, KOKKOS_LAMBDA(int i, Sums<double, 6> &share) {
        if (!std::isfinite(x[i].x + x[i].y + x[i].z)) return;
        share.set(0, -x[i]);
        share.set(3, x[i]);
      });
  const auto most = scratch.read();
  if (!std::isfinite(most[0])) return {};
  return {{-most[0], -most[1], -most[2]}, {most[3], most[4], most[5]}};
}

}  // namespace gale
