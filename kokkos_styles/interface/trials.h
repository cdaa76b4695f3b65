// What it costs to give an atom another type, to add one or to remove one, from its neighbors
// alone.
#pragma once

#include <vector>

#include "interface/dynamics.h"

namespace gale {

struct alignas(16) Point {
  Vec3d x;
  int id;
  int type;  // 0 for an atom that has gone
};

// It is all zeros if there is none.
struct Edit {
  Vec3d x;
  int id;             // 0 for an atom that has none yet
  int before, after;  // the types; 0 for an atom that is not there
  int ignores_own_images;

  GALE_INLINE explicit operator bool() const { return before != 0 || after != 0; }
};

// Made together. A move is a removal and an addition.
struct Trial {
  Edit edits[2];
};

struct TrialCost {
  double energy;
  int inside_table;  // a pair is closer than its table's inner cutoff
};

// A pair style, or a sub-style.
struct TrialPart {
  PairSpec spec;
  std::vector<double> cutoff_sq;  // by pair_index(); 0 for another's pairs
};

// The periodic images within a reach. The box may be shorter than that.
struct NearImages {
  Triangular edges, inverse;
  Vec3<bool> periodic;
  Vec3<int> laps;  // beyond the nearest image
  double reach_sq;

  NearImages() = default;
  NearImages(const Box &box, double reach)
      : edges(box.edges),
        inverse(box.edges.inverse()),
        periodic{box.periodic.x, box.periodic.y, box.periodic.z && !box.flat},
        reach_sq(reach * reach) {
    const auto along = [&, heights = box.heights()](int axis) {
      return periodic[axis] ? static_cast<int>(reach / heights[axis] + 0.5) : 0;  // NOLINT: above 0
    };
    laps = {along(0), along(1), along(2)};
  }

  // Calls `meet(rsq)` for each image of a difference.
  template <class Meet>
  GALE_INLINE void each(const Vec3d &difference, const Meet &meet) const {
    const Vec3d s = inverse * difference;
    const Vec3d nearest =
        difference - edges * Vec3d{periodic.x ? std::rint(s.x) : 0, periodic.y ? std::rint(s.y) : 0,
                                   periodic.z ? std::rint(s.z) : 0};
    for (int c = -laps.z; c <= laps.z; ++c) {
      for (int b = -laps.y; b <= laps.y; ++b) {
        for (int a = -laps.x; a <= laps.x; ++a) {
          const Vec3d d = nearest + edges * Vec3<int>{a, b, c}.as<double>();
          if (dot(d, d) < reach_sq) meet(dot(d, d));
        }
      }
    }
  }

  GALE_INLINE bool any(const Vec3d &difference) const {
    bool found = false;
    each(difference, [&](double /*rsq*/) { found = true; });
    return found;
  }
};

// It works in double, on its own copy of all atoms.
class TrialEngine {
 public:
  virtual ~TrialEngine() = default;

  virtual void set_parts(const std::vector<TrialPart> &parts) = 0;
  // It finds the electron densities itself, unless it is given them. The IDs then count from 1, and
  // no atom may be added.
  virtual void load(const std::vector<Point> &atoms, const Box &box,
                    const std::vector<double> &densities) = 0;
  // For those given. They are NaN unless a commit has touched them.
  virtual std::vector<double> new_densities() = 0;
  // Of each alone, in one launch a part. Waits for the device.
  virtual std::vector<TrialCost> costs(const std::vector<Trial> &trials) = 0;
  // None of these may change the cost of another.
  virtual void commit(const std::vector<Trial> &trials) = 0;
};

}  // namespace gale
