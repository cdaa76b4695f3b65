// The periodic ghosts of a resident system, of its own atoms and of its guests.
#pragma once

#include <optional>

#include "core/reduction.h"
#include "neighbors/particles.h"

namespace gale {

// An atom's ghosts follow each other. The order of the atoms varies, and touches no result.
struct Ghosts {
  Span<SiteSource> sources;
  Span<const int> first;  // by atom; -1 for none
  Span<int> made;         // their count, which the sort sets back to 0
  int count = 0;
  // The rest is padding. It changes seldom, so that the kernels over all sites can be replayed.
  int room = 0;
};

// A kernel's way to make the ghosts of an atom, as far as they fit.
struct GhostMaker {
  Span<SiteSource> sources;
  Span<int> first, made;  // empty to make none
  int room;
  Triangular to_fraction;
  Vec3d lo, margin;  // the margin is in box edges, and negative where the box is not periodic

  // The largest result of any atom is the count of all ghosts.
  GALE_INLINE double operator()(int atom, const Vec3d &x) const {
    if (!first) return 0;
    const Vec3d fraction = to_fraction * (x - lo);
    const Range a = shifts(fraction.x, margin.x);
    const Range b = shifts(fraction.y, margin.y);
    const Range c = shifts(fraction.z, margin.z);
    const int own = a.count() * b.count() * c.count() - 1;
    first[atom] = -1;
    if (own == 0) return 0;
    int slot = take_places(made[0], own);
    const std::int64_t end = std::int64_t{slot} + own;
    if (slot < 0 || end > room) return slot < 0 ? 0x1p31 : static_cast<double>(end);
    first[atom] = slot;
    for (int k = c.first; k <= c.last; ++k) {
      for (int j = b.first; j <= b.last; ++j) {
        for (int i = a.first; i <= a.last; ++i) {
          if (i != 0 || j != 0 || k != 0) sources[slot++] = {atom, SiteSource::pack(i, j, k)};
        }
      }
    }
    return static_cast<double>(end);
  }

 private:
  struct Range {
    int first, last;
    GALE_INLINE int count() const { return last - first + 1; }
  };

  static GALE_INLINE Range shifts(double fraction, double margin) {
    if (margin < 0) return {0, 0};
    const double most = max_images + 1;
    return {static_cast<int>(clamp(std::ceil(-margin - fraction), -most, 0.0)),
            static_cast<int>(clamp(std::floor(1 + margin - fraction), 0.0, most))};
  }
};

class Halo {
 public:
  // Every periodic image that lies within `reach` of the box.
  Ghosts make(const Particles &atoms, const Box &box, double reach);

  // Lets the kernel that wraps the atoms do the work of the next make(), with the last one's reach.
  // The caller then gives the count, and leaves the atoms alone. With no box this only forgets.
  GhostMaker anticipate(const Particles &atoms, const std::optional<Box> &box);
  void note_count(double count) { count_ = count; }
  // In place of that make(), with as much room as the last one had.
  Ghosts take_as_made();

 private:
  static Vec3d margins(const Box &box, double reach);
  GhostMaker maker(const Particles &atoms, const Box &box);
  bool is_anticipated(const Box &box, double reach) const;

  double reach_ = -1, count_ = 0;
  std::optional<Box> anticipated_;
  bool counts_from_zero_ = false;
  Buffer<int> made_{"count of ghosts"}, first_{"atoms' first ghosts"};
  Buffer<SiteSource> sources_{"ghosts"};
  Reduction<1, true> total_;
};

}  // namespace gale
