// Cells over the owned atoms and one list cutoff around them.
//
// Cells are thin along x, where a run of them is contiguous in memory. Across, they are a cutoff
// wide if atoms have few neighbors, which then share more lines of the cache, and otherwise half.
// A grid that would have far more cells than atoms is folded onto itself, so that memory follows
// the atoms and not the volume. Distant atoms then share cells, and fail the distance test.
// The cells of a gap between the owned atoms are left out, as between the two ends of a domain that
// a periodic face cuts.
#pragma once

#include <algorithm>

#include "interface/math.h"

namespace gale {

// For each axis, a stretch that holds no owned atom.
struct Gaps {
  Vec3d from{}, to{};
};

struct Bounds {
  Vec3d lo, hi;
  Gaps gaps{};
};

struct CellGrid {
  int reach = 1, reach_x = 8;  // cells to a cutoff along y and z, and along x
  int lane_bits = 0;           // that the length of the rows asks for
  Vec3d origin{}, per_length{};
  Vec3d span{};  // in cells, before folding
  Vec3<int> size{1, 1, 1};
  Vec3d gap_start{}, gap{};  // in whole cells
  bool folded = false;
  Vec3d lowest{}, highest{};  // that owned atoms may be

  CellGrid() = default;
  CellGrid(Bounds owned, double cutoff, int atoms) {
    cover(owned, cutoff);
    // Of an atom, if they were spread evenly.
    const double neighbors =
        atoms * (4 * M_PI / 3 * reach * reach * reach_x) / (span.x * span.y * span.z);
    if (neighbors > 160) {
      reach = 2;
      reach_x = 4;
      lane_bits = neighbors < 400 ? 1 : neighbors < 900 ? 2 : 3;
    }
    // Round bounds give most rebuilds the same grid, and so kernels that can be replayed.
    const auto down = [grain = cutoff / 4](const Vec3d &v) {
      const auto of = [&](double x) { return std::min(x, std::floor(x / grain) * grain); };
      return Vec3d{of(v.x), of(v.y), of(v.z)};
    };
    lowest = owned.lo = down(owned.lo);
    highest = owned.hi = -down(-owned.hi);
    cover(owned, cutoff);

    double counts[3] = {std::ceil(span.x), std::ceil(span.y), std::ceil(span.z)};
    const double budget = std::min(16.0 * atoms + 32768, 1e9);
    while (counts[0] * counts[1] * counts[2] > budget) {
      double &longest = *std::max_element(counts, counts + 3);
      longest = std::ceil(std::min(longest, 1e9) / 2);
      folded = true;
    }
    size = Vec3d{counts[0], counts[1], counts[2]}.as<int>();
  }

  GALE_INLINE int cells() const { return size.x * size.y * size.z; }

  struct Place {
    Vec3<int> cell;
    Vec3<float> within;  // from 0 to 1
    bool inside;
  };

  GALE_INLINE Place place(const Vec3d &x) const {
    const Vec3d uncut = componentwise(x - origin, per_length);
    const auto past_gap = [](double cells, double start, double width) {
      if (cells < start) return cells;
      return cells < start + width ? -1 : cells - width;
    };
    const Vec3d at{past_gap(uncut.x, gap_start.x, gap.x), past_gap(uncut.y, gap_start.y, gap.y),
                   past_gap(uncut.z, gap_start.z, gap.z)};
    const Vec3d whole{std::floor(at.x), std::floor(at.y), std::floor(at.z)};
    return {{fold(whole.x, size.x), fold(whole.y, size.y), fold(whole.z, size.z)},
            (at - whole).as<float>(),
            at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < span.x && at.y < span.y && at.z < span.z};
  }

  // The first cell of a row along x. The row may be up to one grid outside.
  GALE_INLINE int row(int y, int z) const {
    return (wrap(z, size.z) * size.y + wrap(y, size.y)) * size.x;
  }

  static GALE_INLINE int wrap(int cell, int size) {
    return cell < 0 ? cell + size : cell >= size ? cell - size : cell;
  }

 private:
  void cover(const Bounds &owned, double cutoff) {
    // The cells are a little too large, so that rounding never hides a neighbor.
    const double length = cutoff * (1 + 1e-3);
    per_length = Vec3d{1.0 * reach_x, 1.0 * reach, 1.0 * reach} * (1 / length);
    const Vec3d rim{length * 1.01, length * 1.01, length * 1.01};
    origin = owned.lo - rim;
    span = componentwise(owned.hi + rim - origin, per_length);
    const auto cut = [&](int axis, double &start, double &cells) {
      const Gaps &gaps = owned.gaps;
      start = std::ceil((gaps.from[axis] + rim[axis] - origin[axis]) * per_length[axis]);
      const double end = std::floor((gaps.to[axis] - rim[axis] - origin[axis]) * per_length[axis]);
      cells = start > 0 && end < span[axis] ? std::max(end - start, 0.0) : 0;
    };
    cut(0, gap_start.x, gap.x);
    cut(1, gap_start.y, gap.y);
    cut(2, gap_start.z, gap.z);
    span = span - gap;
  }

  GALE_INLINE int fold(double cell, int count) const {
    if (folded) cell -= count * std::floor(cell / count);
    return static_cast<int>(clamp(cell, 0.0, count - 1.0));
  }
};

}  // namespace gale
