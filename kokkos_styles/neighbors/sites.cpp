#include "neighbors/sites.h"

namespace gale {
namespace {

// The atoms themselves, then their periodic images.
struct Candidates {
  Span<const SiteSource> ghosts;
  int owned, atoms;

  GALE_INLINE SiteSource operator[](int c) const {
    return c < atoms ? SiteSource{c, 0} : ghosts[c - atoms];
  }
  GALE_INLINE bool is_owned(const SiteSource &image) const {
    return image.shift == 0 && image.atom < owned;
  }
};

// One thread a site. This may run at every step, and a functor launches faster than nvcc's lambdas.
struct Place {
  int first_atom;  // the sites of those before it stay as they are
  SiteWriter sites;
  Positions position;
  Span<const double> charge;
  Span<float> short_charges;
  Span<double> charges;

  GALE_INLINE void operator()(int site) const {
    const SiteSource image = sites.images[site];
    if (image.atom >= first_atom) (*this)(site, image);
  }

  GALE_INLINE void operator()(int site, const SiteSource &image) const {
    sites.write(site, position(image), sites.type[image.atom]);
    if (short_charges) short_charges[site] = static_cast<float>(charge[image.atom]);
    if (charges) charges[site] = charge[image.atom];
  }
};

}  // namespace

// A power of two, so that scaling by it is exact.
void SiteTable::cover(double distance) {
  quantum_ = std::exp2(std::ceil(std::log2(distance)) - 31);
}

void SiteTable::sort(const Particles &atoms, const Buffer<SiteSource> &ghosts, const Box &box,
                     const Bounds &bounds, double cutoff) {
  // Two listed atoms would have to fly 30 cutoffs apart between rebuilds to seem close again, and
  // the run takes double before they do.
  cover(16 * cutoff);
  const int count = atoms.total + static_cast<int>(ghosts.size());
  grid_ = CellGrid(bounds, cutoff, count);
  const CellGrid grid = grid_;
  const int outside = grid.cells();  // the cell of ghosts that no owned atom can reach

  occupancy_.values().zeroed(outside + 1);
  middle_.reset();
  renumbered_ = false;
  for (Buffer<int> *scratch : {&cell_of_, &slot_of_, &unordered_cell_}) scratch->resize(count);
  unordered_.resize(count);
  images_.resize(count);
  for (Buffer<int> *of_owned : {&centers_, &old_index_, &new_index_, &first_ghost_}) {
    of_owned->resize(atoms.owned);
  }

  const Candidates candidates{ghosts.view(), atoms.owned, atoms.total};
  const Positions position{atoms.x.view(), box.edges};
  const auto occupancy = occupancy_.values().span();
  const auto cell_of = cell_of_.span();
  const auto slot_of = slot_of_.span();
  const auto unordered = unordered_.span();
  const auto unordered_cell = unordered_cell_.span();
  const auto images = images_.span();
  const auto centers = centers_.span();
  const auto old_of = old_index_.span();
  const auto new_of = new_index_.span();
  const auto first_ghost = first_ghost_.span();
  const auto tag = atoms.tag.view();

  launch(
      "gale::count_cells", count, KOKKOS_LAMBDA(int c) {
        const SiteSource image = candidates[c];
        const bool owned = candidates.is_owned(image);
        const CellGrid::Place at = grid.place(position(image));
        const int cell = at.inside || owned ? grid.row(at.cell.y, at.cell.z) + at.cell.x : outside;
        const Count one = 1 + (static_cast<Count>(owned) << 32);
        cell_of[c] = cell;
        slot_of[c] = static_cast<int>(Kokkos::atomic_fetch_add(&occupancy[cell], one) & ~0U);
      });
  occupancy_.accumulate();
  const CellStarts start = cell_start();
  launch(
      "gale::fill_cells", count, KOKKOS_LAMBDA(int c) {
        const int slot = start[cell_of[c]] + slot_of[c];
        unordered[slot] = candidates[c];
        unordered_cell[slot] = cell_of[c];
      });
  searchable_ = true;
  make_room(atoms);
  const Place place{
      0, writer(atoms, box), position, atoms.charge.view(), short_charges(), long_charges()};
  launch(
      "gale::order_cells", count + search_overrun, KOKKOS_LAMBDA(int slot) {
        if (slot >= count) {
          place.sites.fixed[slot] = {};
          return;
        }
        const SiteSource image = unordered[slot];
        const int cell = unordered_cell[slot];
        if (cell == outside) {
          images[slot] = image;
          place(slot, image);
          return;
        }
        int site = start[cell];
        int center = start.owned(cell);
        for (int other = start[cell]; other < start[cell + 1]; ++other) {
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
        if (!candidates.is_owned(image)) return;
        centers[center] = site;
        old_of[center] = image.atom;
        new_of[image.atom] = center;
        first_ghost[center] = -1;
      });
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

const Buffer<int> &SiteTable::renumber() {
  const int owned = static_cast<int>(centers_.size());
  renumbered_ = true;
  next_ghost_.resize(count());
  const auto first_ghost = first_ghost_.span();
  const auto next_ghost = next_ghost_.span();
  const auto images = images_.span();
  const auto new_of = new_index_.view();
  launch(
      "gale::renumber_sites", count(), KOKKOS_LAMBDA(int site) {
        if (images[site].atom >= owned) return;
        const int atom = images[site].atom = new_of[images[site].atom];
        if (images[site].shift == 0) return;
        // The order of a chain varies from run to run, and touches no result.
        next_ghost[site] = Kokkos::atomic_exchange(&first_ghost[atom], site);
      });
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
  place(atoms, box, 0);
}

void SiteTable::place(const Particles &atoms, const Box &box, int first_atom) {
  launch("gale::place_sites", count(),
         Place{first_atom,
               writer(atoms, box),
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
          next_ghost_.view()};
}

SiteWriter SiteTable::second_writer(const Particles &atoms, const Box &box) {
  second_fixed_.resize(mixed() ? fixed_.size() : 0);
  second_exact_.resize(mixed() ? 0 : exact_.size());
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
