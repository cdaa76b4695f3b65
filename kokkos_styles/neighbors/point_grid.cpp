#include "neighbors/point_grid.h"

namespace gale {
namespace {

// Every search goes through the points that have been added since the last sort.
constexpr int most_unbinned = on_gpu ? 512 : 32;

// The order within a cell is that of the indices, whatever the threads' was.
struct BinPoints {
  enum Stage : std::uint8_t { count, list, place };

  Stage stage;
  PointCells grid;
  Span<const Point> unsorted;
  Span<Count> occupancy;
  Span<int> slots, members;

  GALE_INLINE void operator()(int i) const {
    const int cell = grid.cell_of(unsorted[i].x);
    if (stage == count) {
      slots[i] = static_cast<int>(Kokkos::atomic_fetch_add(&occupancy[cell], Count{1}));
      return;
    }
    const auto first = static_cast<int>(grid.starts[cell]);
    if (stage == list) {
      members[first + slots[i]] = i;
      return;
    }
    int earlier = 0;
    for (int k = first; k < static_cast<int>(grid.starts[cell + 1]); ++k)
      earlier += members[k] < i ? 1 : 0;
    grid.points[first + earlier] = unsorted[i];
  }
};

}  // namespace

void PointGrid::load(const std::vector<Point> &points, const Box &box, double reach) {
  // Cells of half the reach, unless a box that is mostly empty would have too many.
  const Vec3d heights = box.heights();
  const auto cells_of = [&](double width) {
    const auto along = [&](int axis) { return larger(1.0, std::floor(heights[axis] / width)); };
    return Vec3d{along(0), along(1), along(2)};
  };
  const double most_cells = 8.0 * static_cast<double>(points.size()) + 64;
  double width = reach > 0 ? reach / 2 : heights.x;
  while (cells_of(width).x * cells_of(width).y * cells_of(width).z > most_cells) width *= 1.25;

  cells_.images = {box, reach};
  cells_.corner = box.lo;
  cells_.reaches = {reach / heights.x, reach / heights.y, reach / heights.z};
  cells_.cells = cells_of(width).as<int>();
  cells_.count = static_cast<int>(points.size());
  unsorted_.upload(points);
  bin(0);
}

bool PointGrid::make_room(int more) {
  if (cells_.count + more <= static_cast<int>(room())) return false;
  points_.swap(unsorted_);
  bin(more);
  return true;
}

void PointGrid::bin(int more) {
  const int count = cells_.binned = cells_.count;
  const int cells = cells_.cells.x * cells_.cells.y * cells_.cells.z;
  points_.resize(count + larger(more, most_unbinned));
  slots_.resize(count);
  members_.resize(count);
  occupancy_.values().zeroed(cells + 1);
  occupancy_.make_room(cells + 1);
  cells_.points = points_.span();
  cells_.starts = occupancy_.sums().view();
  for (const auto stage : {BinPoints::count, BinPoints::list, BinPoints::place}) {
    if (stage == BinPoints::list) occupancy_.accumulate();
    launch("gale::bin_points", count,
           BinPoints{stage, cells_, unsorted_.view(), occupancy_.values().span(), slots_.span(),
                     members_.span()});
  }
}

}  // namespace gale
