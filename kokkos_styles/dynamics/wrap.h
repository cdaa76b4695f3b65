// Brings atoms back through periodic faces, makes their ghosts, and finds their bounds.
#pragma once

#include "core/reduction.h"
#include "interface/dynamics.h"
#include "neighbors/halo.h"

namespace gale {

// One face an axis, as Domain::pbc does. An atom that is still outside is left as it is, for LAMMPS
// to deal with.
struct Wrap {
  Span<Vec3d> x, v;
  Span<int> image, mask;
  Box box;
  Triangular to_fraction;
  Streaming streaming;
  bool wrap;
  Span<int> irregular;
  GhostMaker ghosts;
  // Without sums, an atom that is beyond these or whose ghosts do not fit is irregular too.
  Vec3d lowest{}, highest{};

  static constexpr int ghost_count = 6, results = 7;  // the bounds come first

  GALE_INLINE void operator()(int i, Sums<double, results> &most) const {
    Vec3d at = x[i];
    if (!std::isfinite(at.x + at.y + at.z)) {
      irregular[0] = 1;
      return;
    }
    if (wrap) {
      const Vec3d s = box.triclinic ? to_fraction * (at - box.lo) : at;
      const Vec3d lo = box.triclinic ? Vec3d{0, 0, 0} : box.lo;
      const Vec3d hi = box.triclinic ? Vec3d{1, 1, 1} : box.hi;
      bool lost = false;
      const auto crossings = [&](int axis) {
        if (!box.periodic[axis] && !(axis == 2 && box.flat)) return 0;
        const double period = hi[axis] - lo[axis];
        lost = lost || s[axis] + period < lo[axis] || s[axis] - period >= hi[axis];
        if (s[axis] < lo[axis]) return s[axis] + period < hi[axis] ? -1 : 0;
        return s[axis] >= hi[axis] ? 1 : 0;
      };
      const Vec3<int> crossed{crossings(0), crossings(1), crossings(2)};
      for (int axis = 0; axis < 3; ++axis) {
        lost = lost || (box.fixed_lo[axis] && s[axis] < lo[axis]) ||
               (box.fixed_hi[axis] && s[axis] >= hi[axis]);
      }
      if (lost) {
        irregular[0] = 1;
      } else if (crossed != Vec3<int>{0, 0, 0}) {
        at = cross_faces(i, at, crossed);
      }
    }
    most.set(0, -at);
    most.set(3, at);
    most[ghost_count] = ghosts(i, at);
  }

  GALE_INLINE void operator()(int i) const {
    Sums<double, results> own;
    (*this)(i, own);
    bool fits = own[ghost_count] <= ghosts.room;
    for (int axis = 0; axis < 3; ++axis)
      fits = fits && own[3 + axis] >= lowest[axis] && own[3 + axis] <= highest[axis];
    if (!fits) irregular[0] = 1;
  }

 private:
  GALE_INLINE Vec3d cross_faces(int i, const Vec3d &at, const Vec3<int> &crossed) const {
    const Vec3d jump = box.edges * crossed.as<double>();
    image[i] = add_images(image[i], crossed);
    if ((mask[i] & streaming.group_bit) != 0) v[i] = v[i] - streaming.rate * crossed.as<double>();
    return x[i] = at - jump;
  }
};

}  // namespace gale
