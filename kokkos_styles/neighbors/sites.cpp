#include "neighbors/sites.h"

namespace gale {
namespace {

using Count = unsigned long long;
constexpr int owned_shift = 32;

// The atoms themselves, then their periodic images.
struct Candidates {
  Span<const Image> ghosts;
  int owned, atoms;

  GALE_INLINE Image operator[](int c) const { return c < atoms ? Image{c, 0} : ghosts[c - atoms]; }
  GALE_INLINE bool is_owned(const Image &image) const {
    return image.shift == 0 && image.atom < owned;
  }
};

struct CellStarts {
  using value_type = Count;
  Span<Count> occupancy;
  Span<int> start;

  GALE_INLINE void operator()(int cell, Count &before, bool final) const {
    const Count here = occupancy[cell];
    if (final) {
      occupancy[cell] = before;
      start[cell] = static_cast<int>(before & ~0U);
    }
    before += here;
  }
};

}  // namespace

// A power of two, so that scaling by it is exact.
void SiteTable::cover(double distance) {
  quantum_ = std::exp2(std::ceil(std::log2(distance)) - 31);
}

void SiteTable::sort(const Particles &atoms, const Buffer<Image> &ghosts, const Box &box,
                     const Bounds &bounds, double cutoff) {
  // Two listed atoms would have to fly 30 cutoffs apart between rebuilds to seem close again.
  cover(16 * cutoff);
  const int count = atoms.total + static_cast<int>(ghosts.size());
  grid_ = CellGrid(bounds, cutoff, count);
  const CellGrid grid = grid_;
  const int outside = grid.cells();  // the cell of ghosts that no owned atom can reach

  occupancy_.zeroed(outside + 1);
  cell_start_.resize(outside + 1);
  for (Buffer<int> *scratch : {&cell_of_, &slot_of_, &unordered_cell_}) scratch->resize(count);
  unordered_.resize(count);
  images_.resize(count);
  centers_.resize(atoms.owned);

  const Candidates candidates{ghosts.view(), atoms.owned, atoms.total};
  const Positions position{atoms.x.view(), box.edges};
  const auto occupancy = occupancy_.span();
  const auto start = cell_start_.span();
  const auto cell_of = cell_of_.span();
  const auto slot_of = slot_of_.span();
  const auto unordered = unordered_.span();
  const auto unordered_cell = unordered_cell_.span();
  const auto images = images_.span();
  const auto centers = centers_.span();

  launch(
      "gale::count_cells", count, KOKKOS_LAMBDA(int c) {
        const Image image = candidates[c];
        const bool owned = candidates.is_owned(image);
        const CellGrid::Place at = grid.place(position(image));
        const int cell = at.inside || owned ? grid.row(at.cell.y, at.cell.z) + at.cell.x : outside;
        const Count one = 1 + (static_cast<Count>(owned) << owned_shift);
        cell_of[c] = cell;
        slot_of[c] = static_cast<int>(Kokkos::atomic_fetch_add(&occupancy[cell], one) & ~0U);
      });
  scan("gale::scan_cells", outside + 1, CellStarts{occupancy, start});
  launch(
      "gale::fill_cells", count, KOKKOS_LAMBDA(int c) {
        const int slot = start[cell_of[c]] + slot_of[c];
        unordered[slot] = candidates[c];
        unordered_cell[slot] = cell_of[c];
      });
  launch(
      "gale::order_cells", count, KOKKOS_LAMBDA(int slot) {
        const Image image = unordered[slot];
        const int cell = unordered_cell[slot];
        if (cell == outside) {
          images[slot] = image;
          return;
        }
        int site = start[cell];
        int center = static_cast<int>(occupancy[cell] >> owned_shift);
        for (int other = start[cell]; other < start[cell + 1]; ++other) {
          const Image rival = unordered[other];
          if (rival < image) {
            ++site;
            if (candidates.is_owned(rival)) ++center;
          }
        }
        images[site] = image;
        if (candidates.is_owned(image)) centers[center] = site;
      });
}

void SiteTable::keep_order(const Particles &atoms, const Bounds &bounds) {
  const Vec3d extent = bounds.hi - bounds.lo;
  // Room for the atoms to spread far before the next rebuild, if there ever is one.
  cover(std::max(4 * std::max({extent.x, extent.y, extent.z}), 2048.0));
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

void SiteTable::renumber(Buffer<int> &old_index) {
  const int owned = static_cast<int>(centers_.size());
  old_index.resize(owned);
  new_index_.resize(owned);
  const auto images = images_.span();
  const auto centers = centers_.view();
  const auto old_of = old_index.span();
  const auto new_of = new_index_.span();
  launch(
      "gale::rank_atoms", owned, KOKKOS_LAMBDA(int i) {
        const int atom = images[centers[i]].atom;
        old_of[i] = atom;
        new_of[atom] = i;
      });
  launch(
      "gale::renumber_sites", count(),
      KOKKOS_LAMBDA(int site) { images[site].atom = new_of[images[site].atom]; });
}

void SiteTable::refresh(const Particles &atoms, const Box &box, bool for_search) {
  const bool mixed = precision_ == Precision::mixed;
  const bool fixed_point = mixed || for_search;
  const int charged = atoms.charge.size() > 0 && !for_search ? count() : 0;
  fixed_.resize(fixed_point ? count() : 0);
  exact_.resize(fixed_point ? 0 : count());
  short_charges_.resize(mixed ? charged : 0);
  charges_.resize(mixed ? 0 : charged);

  const Positions position{atoms.x.view(), box.edges};
  const auto images = images_.view();
  const auto type = atoms.type.view();
  const auto charge = atoms.charge.view();
  const auto fixed = fixed_.span();
  const auto exact = exact_.span();
  const auto short_charges = short_charges_.span();
  const auto charges = charges_.span();
  const double per_length = 1 / quantum_;
  launch(
      "gale::place_sites", count(), KOKKOS_LAMBDA(int site) {
        const Image image = images[site];
        const Vec3d x = position(image);
        if (fixed) {
          using Fixed = Site<float>;
          const Vec3d q = x * per_length;
          fixed[site] = {{Fixed::quantize(q.x), Fixed::quantize(q.y), Fixed::quantize(q.z)},
                         type[image.atom]};
        } else {
          exact[site] = {x, type[image.atom], 0};
        }
        if (short_charges) short_charges[site] = static_cast<float>(charge[image.atom]);
        if (charges) charges[site] = charge[image.atom];
      });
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
