#include "kspace/bricks.h"

#include <algorithm>

#include "kspace/stencil.h"

namespace gale {
namespace {

int start_of_axis(const Vec3<int> &n, int axis) {
  return (axis > 0 ? n.x : 0) + (axis > 1 ? n.y : 0);
}

// The outer layers stand for all that lies beyond a face that is not periodic.
std::vector<char> corners_within(const Territory::Map &map, const Vec3<bool> &periodic,
                                 const MeshSpec &mesh, double stretch) {
  const Vec3<int> n = mesh.points;
  std::vector<char> corners(n.x + n.y + n.z);
  for (int axis = 0; axis < 3; ++axis) {
    const double per_layer = n[axis] / (axis == 2 ? stretch : 1) / Territory::layers;
    const auto corner = [&](int layer) {
      return static_cast<int>(std::floor(layer * per_layer + 1 - 0.5 * mesh.order));
    };
    Territory::for_each_run(map, axis, [&](int first, int end) {
      const int from = first == 0 && !periodic[axis] ? mesh.lowest[axis] : corner(first);
      const int to = end == Territory::layers && !periodic[axis] ? mesh.highest[axis] : corner(end);
      for (int k = from; k <= to; ++k) corners[start_of_axis(n, axis) + wrap_point(k, n[axis])] = 1;
    });
  }
  return corners;
}

// Appends those that a stencil touches, in ascending order.
Stretch list_points(const char *corners, int size, int order, std::vector<int> &indices) {
  const auto first = static_cast<int>(indices.size());
  for (int k = 0; k < size; ++k) {
    bool touched = false;
    for (int back = 0; back < order; ++back)
      touched = touched || corners[wrap_point(k - back, size)] != 0;
    if (touched) indices.push_back(k);
  }
  return {first, static_cast<int>(indices.size()) - first};
}

}  // namespace

void Bricks::follow(const Territory &territory, const Peers &peers, const MeshSpec &mesh,
                    double stretch) {
  if (std::exchange(choice_, territory.choices()) == territory.choices()) return;
  std::vector<std::vector<char>> corners;
  for (const Territory::Map &map : territory.reaches())
    corners.push_back(corners_within(map, territory.periodic(), mesh, stretch));
  if (corners == corners_) return;
  corners_ = std::move(corners);
  n_ = mesh.points;
  const int engines = peers.count();
  first_plane_ = Stretch::start(peers.self(), engines, n_.z);

  std::vector<int> indices;
  std::vector<std::array<Stretch, 3>> bricks(engines);
  for (int engine = 0; engine < engines; ++engine) {
    for (int axis = 0; axis < 3; ++axis) {
      bricks[engine][axis] =
          list_points(&corners_[engine][start_of_axis(n_, axis)], n_[axis], mesh.order, indices);
    }
  }
  for (Side *side : {&own_, &visitors_}) {
    std::vector<BrickPoints::Piece> pieces;
    std::int64_t items = 0;
    side->counts.clear();
    for (int engine = 0; engine < engines; ++engine) {
      const auto [x, y, z] = bricks[side == &own_ ? peers.self() : engine];
      const Stretch slab = Stretch::of(side == &own_ ? engine : peers.self(), engines, n_.z);
      const auto planes = indices.begin() + z.first;
      const auto from = std::lower_bound(planes, planes + z.count, slab.first);
      const auto to = std::lower_bound(from, planes + z.count, slab.first + slab.count);
      const Vec3<int> size{x.count, y.count, static_cast<int>(to - from)};
      items += side->counts.emplace_back(size.x * size.y * size.z);
      if (items > INT32_MAX) throw std::runtime_error("the mesh is too large. Use a coarser one");
      pieces.push_back({static_cast<int>(items),
                        size,
                        {x.first, y.first, static_cast<int>(from - indices.begin())}});
    }
    side->items = static_cast<int>(items);
    side->pieces.upload(pieces);
  }
  indices_.upload(indices);
  on_device_.upload(corners_[peers.self()]);
}

}  // namespace gale
