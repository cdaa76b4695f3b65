// What pair kernels read: owned atoms and ghosts together, sorted by cell, 16 or 32 bytes each.
#pragma once

#include <cstdint>
#include <optional>

#include "core/prefix_sum.h"
#include "core/reduction.h"
#include "interface/engine.h"
#include "neighbors/cell_grid.h"
#include "neighbors/halo.h"
#include "neighbors/particles.h"

namespace gale {

template <class Real>
struct Site;

template <>
struct alignas(16) Site<double> {
  Vec3d x;
  int type, unused;

  GALE_INLINE Vec3d minus(const Site &other, double /*quantum*/) const { return x - other.x; }
};

// Fixed point, modulo 2^32. The difference of two sites is exact as long as it fits, so the range
// has to cover the cutoff and not the box, and precision is the same everywhere.
template <>
struct alignas(16) Site<float> {
  Vec3<std::uint32_t> x;
  int type;

  GALE_INLINE Vec3<float> minus(const Site &other, float quantum) const {
    return (x - other.x).as<std::int32_t>().as<float>() * quantum;
  }

  static GALE_INLINE std::uint32_t quantize(double quanta) {
    // Adding 1.5 * 2^52 leaves the nearest integer in the low bits, with no case for NaN or range.
    const double turns = std::rint(quanta * 0x1p-32);
    const double shifted = mad(turns, -0x1p32, quanta) + 0x1.8p52;
    return static_cast<std::uint32_t>(same_bits<std::uint64_t>(shifted));
  }
};

// The low half of a cell's word counts the sites before it and the high half the owned ones, so
// that one scan serves both.
struct CellStarts {
  Span<const Count> before;

  GALE_INLINE int operator[](int cell) const { return static_cast<int>(before[cell] & ~0U); }
  GALE_INLINE int owned(int cell) const { return static_cast<int>(before[cell] >> 32); }
};

// Plain float from the middle of the system: cheaper, and as good for a pair that is far apart.
struct alignas(16) CoarseSite {
  Vec3<float> x;
  int type;
};

// The site of a ghost. Those of one atom follow each other.
struct alignas(8) GhostSite {
  static constexpr int last = 1 << 30;  // marks an atom's last, in `shift`

  int site, shift;
};

// A kernel's way to bring sites up to date with their atoms.
struct SiteWriter {
  Span<const SiteSource> images;
  Span<const int> type;
  Triangular edges;
  double per_length, dilation;
  Vec3d middle;
  Span<Site<float>> fixed;
  Span<Site<double>> exact;
  Span<CoarseSite> coarse;
  Span<const int> centers, first_ghost;
  Span<const GhostSite> ghosts;

  GALE_INLINE void write(int site, const Vec3d &x, int kind) const {
    using Fixed = Site<float>;
    if (fixed) {
      const Vec3d q = x * per_length;
      fixed[site] = {{Fixed::quantize(q.x), Fixed::quantize(q.y), Fixed::quantize(q.z)}, kind};
    } else {
      exact[site] = {x * dilation, kind, 0};
    }
    if (coarse) coarse[site] = {(x - middle).as<float>(), kind};
  }

  // Where an atom's sites are. They are known only after renumber() or keep_order().
  struct Trail {
    int type, site, ghost;
  };
  GALE_INLINE Trail trail(int atom, bool one_type) const {
    return {type[one_type ? 0 : atom], centers[atom], first_ghost ? first_ghost[atom] : -1};
  }
  GALE_INLINE void write_all(const Trail &trail, const Vec3d &x, const Triangular &periods) const {
    write(trail.site, x, trail.type);
    for_each_ghost(trail.ghost, [&](const GhostSite &ghost) {
      write(ghost.site, x + periods * SiteSource{0, ghost.shift}.edges_away(), trail.type);
    });
  }

  template <class Visit>
  GALE_INLINE void for_each_ghost(int first, const Visit &visit) const {
    for (bool more = first >= 0; more; ++first) {
      const GhostSite ghost = ghosts[first];
      visit(ghost);
      more = (ghost.shift & GhostSite::last) == 0;
    }
  }
};

class SiteTable {
 public:
  static constexpr int search_overrun = 24;  // sites that a search may read past the last

  // Chooses the sites that the calls below fill and give; the others keep their contents. Returns
  // whether the choice has changed, and refresh() has to follow.
  bool use(const Arithmetic &arithmetic);

  // Sorts the atoms and their periodic `ghosts`, in an order that does not depend on scheduling.
  // It leaves the sites ready for a search, which is always in fixed point.
  void sort(const Particles &atoms, const Ghosts &ghosts, const Box &box, const Bounds &bounds,
            double cutoff);
  // The same on the last grid. If the word `halt` is set by then, the atoms keep their order and
  // the sites are unfit for use.
  void sort_again(const Particles &atoms, const Ghosts &ghosts, const Box &box,
                  Span<const int> halt);
  // One site an atom, in the atoms' order, for sums over all pairs.
  void keep_order(const Particles &atoms, const Bounds &bounds);

  // Gives, for the owned atoms in cell order, their present indices, and refers to them from now on
  // by their rank in that order. The caller moves the atoms to match.
  const Buffer<int> &renumber(const Particles &atoms, const Ghosts &ghosts);

  // Takes the atoms' present positions, types and charges.
  void refresh(const Particles &atoms, const Box &box);
  bool search_serves_forces() const { return mixed(); }
  // For new positions alone, after a refresh() that serves the forces.
  SiteWriter writer(const Particles &atoms, const Box &box) const;
  // The same into a second set of sites, and the swap that makes those the ones in use.
  SiteWriter second_writer(const Particles &atoms, const Box &box);
  void swap_sets() { mixed() ? fixed_.swap(second_fixed_) : exact_.swap(second_exact_); }

  bool rows_are_atoms() const { return renumbered_; }
  int count() const { return static_cast<int>(images_.size()); }
  double quantum() const { return quantum_; }
  const CellGrid &grid() const { return grid_; }
  const Buffer<SiteSource> &images() const { return images_; }
  int owned() const { return static_cast<int>(old_index_.size()); }  // at the last sort
  // The owned atoms' sites, ascending, and after a sort those of the other atoms.
  const Buffer<int> &centers() const { return centers_; }
  Span<const CoarseSite> coarse() const { return coarse_.view(); }  // with keep_order(), in mixed
  // The sites from this one on are in no row, and need not be current.
  Span<const Count> first_unlisted() const { return {occupancy_.sums().data() + grid_.cells(), 1}; }
  CellStarts cell_start() const { return {occupancy_.sums().view()}; }

  template <class Real>
  Span<const Site<Real>> sites() const {
    if constexpr (std::is_same_v<Real, float>) {
      return fixed_.view();
    } else {
      return exact_.view();
    }
  }

  template <class Real>
  Span<const Real> charges() const {
    if constexpr (std::is_same_v<Real, float>) {
      return short_charges_.view();
    } else {
      return charges_.view();
    }
  }

 private:
  bool mixed() const { return precision_ == Precision::mixed; }
  bool fixed_point() const { return mixed() || searchable_; }
  void cover(double distance);
  void make_room(const Particles &atoms);
  Span<float> short_charges() const { return mixed() ? short_charges_.span() : Span<float>{}; }
  Span<double> long_charges() const { return fixed_point() ? Span<double>{} : charges_.span(); }

  Precision precision_ = Precision::all_double;
  double dilation_ = 1;
  bool searchable_ = false;  // from sort() to the next refresh()
  double quantum_ = 1;
  CellGrid grid_;
  bool renumbered_ = false;
  std::optional<Vec3d> middle_;  // set by keep_order()
  Buffer<CoarseSite> coarse_{"coarse sites"};
  Buffer<SiteSource> images_{"sites' atoms"};
  Buffer<int> centers_{"atoms' sites"};
  Buffer<int> first_ghost_{"atoms' first ghosts"};  // -1 for none
  Buffer<GhostSite> ghost_sites_{"ghosts' sites"};

  Buffer<Site<float>> fixed_{"fixed-point sites"}, second_fixed_{"fixed-point sites"};
  Buffer<Site<double>> exact_{"sites"}, second_exact_{"sites"};
  Buffer<float> short_charges_{"sites' charges"};
  Buffer<double> charges_{"sites' charges"};

  PrefixSum occupancy_{"cell counts"};  // its values are zero between sorts
  Buffer<int> cell_of_{"cells"}, slot_of_{"places in cells"};
  Buffer<int> old_index_{"old order"};
  Buffer<SiteSource> unordered_{"binned sites"};
  Buffer<int> unordered_from_{"binned candidates"};
};

// The bounds of the finite positions among the first `count`.
Bounds find_bounds(const Particles &atoms, int count, Reduction<6, true> &scratch);

}  // namespace gale
