#include "base/point_grid.h"

#include <numeric>

namespace gale {

PointGrid::PointGrid(const Vec3d *points, int count, const Box &box, double reach)
    : corner_(box.lo),
      edges_(box.edges),
      inverse_(box.edges.inverse()),
      periodic_{box.periodic.x, box.periodic.y, box.periodic.z && !box.flat},
      reach_sq_(reach * reach),
      same_place_sq_(1e-12 * reach_sq_) {
  // Cells of half the reach, unless a box that is mostly empty would have too many.
  const Vec3d heights = box.heights();
  const auto cells_along = [&](int axis, double width) {
    return std::max(1.0, std::floor(heights[axis] / width));
  };
  double width = reach > 0 ? reach / 2 : heights.x;
  while (cells_along(0, width) * cells_along(1, width) * cells_along(2, width) > 8.0 * count + 64)
    width *= 1.25;
  for (int axis = 0; axis < 3; ++axis) {
    cells_[axis] = static_cast<int>(cells_along(axis, width));
    reaches_[axis] = reach / heights[axis];
  }

  std::vector<Point> wrapped(count);
  std::vector<int> cell_of(count);
  starts_.resize(std::size_t{1} * cells_[0] * cells_[1] * cells_[2] + 1);
  for (int i = 0; i < count; ++i) {
    const Vec3d at = fractions_of(points[i]);
    std::array<double, 3> laps{};
    for (int axis = 2; axis >= 0; --axis) {
      if (periodic_[axis] && !(at[axis] >= 0 && at[axis] < 1)) laps[axis] = std::floor(at[axis]);
      cell_of[i] = cell_of[i] * cells_[axis] + nearest_cell(at[axis] - laps[axis], axis);
    }
    wrapped[i] = {points[i] - edges_ * Vec3d{laps[0], laps[1], laps[2]}, i};
    ++starts_[cell_of[i]];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sorted_.resize(count);
  for (int i = count - 1; i >= 0; --i) sorted_[--starts_[cell_of[i]]] = wrapped[i];
}

int PointGrid::nearest_cell(double fraction, int axis) const {
  const double cell = fraction * cells_[axis];
  return cell > 0 ? static_cast<int>(std::min(cell, cells_[axis] - 1.0)) : 0;
}

PointGrid::Range PointGrid::range_of(const Vec3d &fractions, int axis) const {
  const auto cell = [&](double fraction) {
    return periodic_[axis] ? static_cast<int>(std::floor(fraction * cells_[axis]))
                           : nearest_cell(fraction, axis);
  };
  return {cell(fractions[axis] - reaches_[axis]), cell(fractions[axis] + reaches_[axis])};
}

// At the root of twice the count, the two grids take about as long to keep.
void GrowingGrid::add(const Vec3d &point) {
  points_.push_back(point);
  const int count = static_cast<int>(points_.size());
  if (count - settled_ < std::sqrt(2.0 * count)) {
    latest_.emplace(&points_[settled_], count - settled_, box_, reach_);
  } else {
    latest_.reset();
    early_ = PointGrid(points_.data(), settled_ = count, box_, reach_);
  }
}

}  // namespace gale
