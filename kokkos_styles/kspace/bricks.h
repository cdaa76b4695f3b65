// The points of a mesh that each engine's charges can touch, and whose slabs they are in.
//
// An engine's brick is a set of indices along each axis, which need not be in one piece. It is made
// from the engine's territory, so it lasts until the next rebuild. A slab is a range of planes.
#pragma once

#include <vector>

#include "domains/territory.h"
#include "interface/kspace.h"

namespace gale {

// The indices along an axis that fall to one engine.
struct Stretch {
  int first, count;

  static GALE_INLINE int start(int engine, int engines, int size) {
    return static_cast<int>(std::int64_t{size} * engine / engines);
  }
  static GALE_INLINE Stretch of(int engine, int engines, int size) {
    const int first = start(engine, engines, size);
    return {first, start(engine + 1, engines, size) - first};
  }
  static GALE_INLINE Stretch around(int index, int engines, int size) {
    return of(static_cast<int>((std::int64_t{index + 1} * engines - 1) / size), engines, size);
  }
};

// The points of some pieces of bricks in a row, as messages have them.
struct BrickPoints {
  struct Piece {
    int end;            // of its items
    Vec3<int> size;     // along each axis
    Vec3<int> indices;  // where each axis's begin
  };

  Span<const Piece> pieces;
  Span<const int> indices;
  Vec3<int> n;
  int first_plane;  // of the array that the points are in

  GALE_INLINE int operator[](int item) const {
    int k = 0;
    while (item >= pieces[k].end) ++k;
    const Piece piece = pieces[k];
    const int own = item - piece.end + piece.size.x * piece.size.y * piece.size.z;
    const int row = own / piece.size.x;
    const Vec3<int> at =
        piece.indices + Vec3<int>{own - row * piece.size.x, row % piece.size.y, row / piece.size.y};
    return ((indices[at.z] - first_plane) * n.y + indices[at.y]) * n.x + indices[at.x];
  }
};

class Bricks {
 public:
  // A piece for each engine.
  struct Side {
    std::vector<int> counts;
    int items = 0;
    Buffer<BrickPoints::Piece> pieces{"bricks of the mesh"};
  };

  // `stretch` is that of KSpaceSpec.
  void follow(const Territory &territory, const Peers &peers, const MeshSpec &mesh, double stretch);

  const Side &own() const { return own_; }            // this engine's brick, by slab
  const Side &visitors() const { return visitors_; }  // all bricks, within this engine's slab
  BrickPoints own_points() const { return {own_.pieces.view(), indices_.view(), n_, 0}; }
  BrickPoints visitors_points() const {
    return {visitors_.pieces.view(), indices_.view(), n_, first_plane_};
  }
  Span<const char> corners() const { return on_device_.view(); }  // as Transforms::prepare()

 private:
  Vec3<int> n_{};
  int first_plane_ = 0;
  std::int64_t choice_ = -1;
  std::vector<std::vector<char>> corners_;  // by engine
  Buffer<char> on_device_{"bricks of the mesh"};
  Buffer<int> indices_{"bricks of the mesh"};
  Side own_, visitors_;
};

}  // namespace gale
