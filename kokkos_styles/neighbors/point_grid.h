// Atoms in cells, in double and without ghosts, for searches around any place.
#pragma once

#include "core/prefix_sum.h"
#include "interface/trials.h"

namespace gale {

struct PointCells {
  Span<Point> points;
  Span<const Count> starts;
  int binned, count;  // the latest points are in no cell
  NearImages images;
  Vec3d corner, reaches;  // the latter in fractions of the box
  Vec3<int> cells;

  GALE_INLINE int cell_of(const Vec3d &x) const {
    const Vec3d s = images.inverse * (x - corner);
    const auto along = [&](int axis) { return range_of(s, axis, 0).first; };
    return (along(2) * cells.y + along(1)) * cells.x + along(0);
  }

  // Calls `meet(index)` once for each point that may have an image within reach. So many threads
  // share the work.
  template <class Meet>
  GALE_INLINE void around(const Vec3d &place, int thread, int threads, const Meet &meet) const {
    const Vec3d s = images.inverse * (place - corner);
    const Range a = range_of(s, 0, reaches.x);
    const Range b = range_of(s, 1, reaches.y);
    const Range c = range_of(s, 2, reaches.z);
    const int searched = a.count * b.count * c.count;
    for (int k = thread; k < searched + count - binned; k += threads) {
      int first = binned + k - searched;
      int end = first + 1;
      if (k < searched) {
        const int row = k / a.count;
        const int cell =
            (c.at(row / b.count, cells.z) * cells.y + b.at(row % b.count, cells.y)) * cells.x +
            a.at(k % a.count, cells.x);
        first = static_cast<int>(starts[cell]);
        end = static_cast<int>(starts[cell + 1]);
      }
      for (; first < end; ++first) meet(first);
    }
  }

 private:
  struct Range {
    int first, count;
    GALE_INLINE int at(int k, int all) const {
      return first + k < all ? first + k : first + k - all;
    }
  };

  GALE_INLINE Range range_of(const Vec3d &s, int axis, double reach) const {
    const double all = cells[axis];
    double first = std::floor((s[axis] - reach) * all);
    double last = std::floor((s[axis] + reach) * all);
    if (images.periodic[axis]) {
      const double passed = std::floor((first + 0.5) / all) * all;
      first -= passed;
      last -= passed;
    } else {
      last = smaller(last, all - 1);
    }
    first = clamp(first, 0.0, all - 1);
    return {static_cast<int>(first), static_cast<int>(clamp(last - first + 1, 1.0, all))};
  }
};

class PointGrid {
 public:
  // The points may lie outside the box.
  void load(const std::vector<Point> &points, const Box &box, double reach);
  // For so many more points, which the caller writes behind the present ones. Returns whether the
  // others have changed places.
  bool make_room(int more);
  void note_added(int more) { cells_.count += more; }

  const PointCells &cells() const { return cells_; }
  std::size_t room() const { return points_.size(); }

 private:
  void bin(int more);

  PointCells cells_{};
  Buffer<Point> points_{"points"}, unsorted_{"points"};
  Buffer<int> slots_{"places in cells"}, members_{"binned points"};
  PrefixSum occupancy_{"cell counts"};
};

}  // namespace gale
