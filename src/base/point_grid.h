// Finds the points, and their periodic images, that lie near a place.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "interface/system.h"

namespace gale {

class PointGrid {
 public:
  // The points may lie outside the box, and the box may be shorter than the reach.
  PointGrid(const Vec3d *points, int count, const Box &box, double reach);

  // Calls `meet(index, rsq)` for each image that is nearer than the reach, but for the one of the
  // point `own` that lies at the place.
  template <class Meet>
  void around(const Vec3d &place, int own, const Meet &meet) const {
    const Vec3d at = fractions_of(place);
    const Range across = range_of(at, 0);
    const Range along = range_of(at, 1);
    const Range up = range_of(at, 2);
    for (int z = up.first; z <= up.last; ++z) {
      for (int y = along.first; y <= along.last; ++y) {
        const int row = (within(z, 2) * cells_[1] + within(y, 1)) * cells_[0];
        for (int x = across.first; x <= across.last;) {
          const int first = within(x, 0);
          const int end = std::min(cells_[0], first + across.last + 1 - x);
          const Vec3d seen = place - edges_ * Vec3d{lap(x, 0), lap(y, 1), lap(z, 2)};
          for (int k = starts_[row + first]; k < starts_[row + end]; ++k) {
            const Vec3d d = sorted_[k].x - seen;
            const double rsq = d.x * d.x + d.y * d.y + d.z * d.z;
            if (rsq < reach_sq_ && (sorted_[k].index != own || rsq > same_place_sq_))
              meet(sorted_[k].index, rsq);
          }
          x += end - first;
        }
      }
    }
  }

 private:
  struct Point {
    Vec3d x;  // in the box, along its periodic axes
    int index;
  };
  struct Range {
    int first, last;  // cells, counted on through the periodic faces
  };

  Vec3d fractions_of(const Vec3d &x) const { return inverse_ * (x - corner_); }
  int nearest_cell(double fraction, int axis) const;
  Range range_of(const Vec3d &fractions, int axis) const;
  int within(int cell, int axis) const {
    if (cell >= 0 && cell < cells_[axis]) return cell;
    return (cell % cells_[axis] + cells_[axis]) % cells_[axis];
  }
  double lap(int cell, int axis) const {
    return static_cast<double>(cell - within(cell, axis)) / cells_[axis];
  }

  Vec3d corner_;
  Triangular edges_, inverse_;
  std::array<bool, 3> periodic_;
  std::array<int, 3> cells_{};
  std::array<double, 3> reaches_{};  // in fractions of the box
  double reach_sq_, same_place_sq_;
  std::vector<int> starts_;
  std::vector<Point> sorted_;
};

// The same for points that grow in number. The latest have a small grid of their own.
class GrowingGrid {
 public:
  GrowingGrid(const Vec3d *points, int count, const Box &box, double reach)
      : points_(points, points + count), box_(box), reach_(reach), settled_(count) {}

  void add(const Vec3d &point);
  const Vec3d &operator[](int index) const { return points_[index]; }

  template <class Meet>
  void around(const Vec3d &place, int own, const Meet &meet) const {
    early_.around(place, own, meet);
    if (!latest_) return;
    latest_->around(place, own - settled_, [&](int k, double rsq) { meet(settled_ + k, rsq); });
  }

 private:
  std::vector<Vec3d> points_;
  Box box_;
  double reach_;
  int settled_;  // the count of the early ones
  PointGrid early_{points_.data(), settled_, box_, reach_};
  std::optional<PointGrid> latest_;
};

}  // namespace gale
